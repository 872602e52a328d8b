/** The terms under which the different forms of a word count as one. */

const INNER_BOUNDARY = /[-_./\\:@]+|(?<=[a-z])(?=[A-Z])/;

const FUNCTION_WORDS = new Set(
  `a about above after again against all also am an and another any anything are aren't as at be because been
  before being below between both but by can can't cannot could couldn't did didn't do does doesn't doing don't
  down during each either else even ever every few for from further had has have haven't having he her here
  here's him his how however i i'd i'll i'm i've if in into is isn't it it'll it's its itself just let let's
  many may me might more most much must my neither no nor not now of off on once only onto or other our ours
  out over own please same shall she should shouldn't since so some something still such than that that's the
  their them then there there's these they they're this those though through to too under until up upon us very
  was wasn't we we'd we'll we're we've were what what's when where whether which while who whom whose why will
  with within without won't would wouldn't yet you you'd you'll you're you've your yours
  actually always get gets got like make makes need needs never really thing things use used uses using want wants`.split(
    /\s+/,
  ),
);

/** Lower case, with a plain apostrophe. */
export function plainForm(word: string): string {
  return word.toLowerCase().replaceAll('’', "'");
}

export function isFunctionWord(plain: string): boolean {
  return FUNCTION_WORDS.has(plain);
}

/** Light English stemming: "caches", "cached" and "caching" meet in "cach". */
export function stem(plain: string): string {
  const word = plain.replace(/'s$/, '');
  if (word.length < 4 || /[^a-z]/.test(word)) return word;
  return word
    .replace(/(?<=..)ie[sd]$/, 'y')
    .replace(/(?<=[^su])s$/, '')
    .replace(/(?<=[aeiouy].*[a-z]|^[a-z]{3})(?:ing|(?<!e)ed|ly)$|(?<=.{4})(?:ment|ion)$/, '')
    .replace(/(?<=..)e$/, '')
    .replace(/(?<=..)([^aeiou])\1$/, '$1');
}

/** "src/parseRow.ts" holds "src", "parse", "Row" and "ts". A simple word holds nothing. */
export function innerWords(word: string): string[] {
  const pieces = word.split(INNER_BOUNDARY).filter(Boolean);
  return pieces.length > 1 ? pieces : [];
}

/** An identifier is anything that must be spelt exactly: a path, a symbol, a version, an address. */
export type Shape = 'word' | 'name' | 'number' | 'identifier';

/** What a word's spelling alone says. A name shows only by its capital inside a sentence. */
export function shapeOf(word: string): Shape {
  if (/^(?:e\.g|i\.e|and\/or|_+)$/i.test(word)) return 'word';
  if (/^\d[\d.:-]*[A-Za-z]{0,3}$/.test(word)) return 'number';
  return /[\d_./\\:@]|[a-z][A-Z]|[A-Z]{2}[a-z]{2}/.test(word) ? 'identifier' : 'word';
}
