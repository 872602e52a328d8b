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
  if (digitRuns >= 4 || /^(?=.*\d)[a-f\d]{24,}$/i.test(value)) return true;
  const inWords = value.match(/[A-Z]?[a-z]{3,}|(?<![^_])[A-Z]{3,}(?![^_])/g)?.join('').length ?? 0;
  if (inWords >= value.length * 0.8) return false;
  if (digitRuns >= 2) return true;
  const isMixed = count(/[a-z][A-Z]/g) >= 3 && count(/[A-Z\d]/g) >= value.length / 4;
  return isMixed && spokenLength(value) < value.length * 0.6;
}

/** How much of a value is words that can be spoken, as most of a name is even with an acronym in it. */
function spokenLength(value: string): number {
  const words = value.match(/[A-Z]?[a-z]{2,}|(?<![A-Z])[A-Z][a-z]/g) ?? [];
  const unspeakable = /^[^aeiou]+$|q[^u]|[^aeiouy]{4}|^[hjlmnrvxz][^aeiouy]|[^aeiouy][jxz]|[jvz][^aeiouy]/i;
  return words.filter((word) => !unspeakable.test(word)).join('').length;
}
