/** Telling a real value from one that only stands for it. */

export const MASK = '[masked]';

const STAND_INS = [
  /\[masked|\*{3}|\.{3}|…|•|x{5}|0{8}/i,
  /example|placeholder|redacted|dummy|change[-_]?(?:me|this|it)|replace[-_]?(?:me|with|this)/i,
  /(?:^|[^a-z\d])(?:your|fake|todo|insert)[-_]|[-_]here$|^your/i,
  // Variables and templates of shells, CI systems and format strings.
  /\$[{(]|\{\{|#\{|^\$[a-z_]+$|^\$[A-Z_][A-Z\d_]*$|^\$\w+(?::|->|\.|\[)|^%\w+%$|^%[s(]|^[<{[].*[>}\]]$/,
];

export function isPlaceholder(value: string): boolean {
  return STAND_INS.some((pattern) => pattern.test(value));
}

/** Whether a value has digits or capitals scattered through it, as a name does not. */
export function looksRandom(value: string): boolean {
  const count = (pattern: RegExp): number => value.match(pattern)?.length ?? 0;
  const digitRuns = count(/\d+/g);
  if (!/[a-z]/i.test(value)) return false;
  if (digitRuns >= 4) return true;
  const inWords = value.match(/[A-Z]?[a-z]{3,}|(?<![^_])[A-Z]{3,}(?![^_])/g)?.join('').length ?? 0;
  if (inWords >= value.length * 0.8) return false;
  return digitRuns >= 2 || (count(/[a-z][A-Z]/g) >= 3 && count(/[A-Z\d]/g) >= value.length / 3);
}
