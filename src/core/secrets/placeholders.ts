/** Telling a real value from one that only stands for it. */

export const MASK = '[masked]';

const STAND_INS = [
  /\[masked|\*{3}|\.{3}|…|•|x{5}|0{8}/i,
  /example|placeholder|redacted|dummy|change[-_]?(?:me|this|it)|replace[-_]?(?:me|with|this)/i,
  /(?:^|[^a-z\d])(?:your|fake|todo|insert)[-_]|[-_]here$|^your/i,
  /abcdefgh|1234567890|0123456789/i,
  // Variables and templates of shells, CI systems and format strings.
  /\$[{(]|\{\{|#\{|^\$[a-z_]+$|^\$[A-Z_][A-Z\d_]*$|^\$\w+(?::|->|\.|\[)|^%\w+%$|^%[s(]|^[<{[].*[>}\]]$/,
];

export function isPlaceholder(value: string): boolean {
  return STAND_INS.some((pattern) => pattern.test(value));
}

/** Whether a value changes between letters and digits, or between cases, more often than a name does. */
export function looksRandom(value: string): boolean {
  const digitRuns = value.match(/\d+/g)?.length ?? 0;
  const caseChanges = value.match(/[a-z][A-Z]/g)?.length ?? 0;
  const inWords = value.match(/[A-Z]?[a-z]{4,}|[A-Z]{4,}(?![^_])/g)?.join('').length ?? 0;
  if (!/[a-z]/i.test(value)) return false;
  if (digitRuns >= 4) return true;
  return (digitRuns >= 2 || caseChanges >= value.length / 6) && inWords < value.length * 0.6;
}
