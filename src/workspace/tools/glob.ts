/** Globs with `*`, `**`, `?`, `[a-z]` and `{a,b}`. No regular expression is built, so none can run away. */
import { Refusal } from '../refusal';

const MAX_ALTERNATIVES = 32;

/** A glob without a slash matches at any depth, and one that names a folder matches all that is in it. */
export function globMatcher(glob: string | undefined): (name: string) => boolean {
  const trimmed = glob?.trim().normalize().replaceAll('\\', '/');
  if (!trimmed) return () => true;
  const patterns = expandBraces(trimmed).map((pattern) => {
    const segments = pattern.split('/').filter((segment) => segment !== '' && segment !== '.');
    if (segments.includes('..')) throw new Refusal('A glob cannot reach outside the workspace.');
    const anywhere = pattern.slice(0, -1).includes('/') ? [] : ['**'];
    const below = /[*?]/.test(segments.at(-1) ?? '') ? [] : ['**'];
    return [...anywhere, ...segments, ...below].map(segmentStep);
  });
  return (name) => patterns.some((steps) => matchesAll(steps, name.split('/')));
}

function expandBraces(glob: string): string[] {
  const finished: string[] = [];
  const waiting = [glob];
  for (let next = waiting.pop(); next !== undefined; next = waiting.pop()) {
    const group = /\{[^{}]*\}/.exec(next);
    if (!group) {
      finished.push(next);
      continue;
    }
    const [before, after] = [next.slice(0, group.index), next.slice(group.index + group[0].length)];
    for (const option of group[0].slice(1, -1).split(',')) waiting.push(before + option + after);
    if (finished.length + waiting.length > MAX_ALTERNATIVES) {
      throw new Refusal(`A glob can have at most ${MAX_ALTERNATIVES} alternatives.`);
    }
  }
  return finished;
}

/** A test for one item, or a wildcard for any number of them. */
type Step = ((item: string) => boolean) | 'any';

function segmentStep(segment: string): Step {
  if (segment === '**') return 'any';
  const steps = (segment.match(/\[[^\]]+\]|./gsu) ?? []).map(characterStep);
  // Some frameworks put brackets in names, as in "[id]".
  return (name) => name === segment || matchesAll(steps, [...name]);
}

function characterStep(token: string): Step {
  if (token === '*') return 'any';
  if (token === '?') return () => true;
  if (!token.startsWith('[') || token.length === 1) return (character) => character === token;
  const negated = /^\[[!^]/.test(token);
  const ranges = [...token.slice(negated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/gsu)];
  return (character) =>
    ranges.some(([, low = '', high = low]) => low <= character && character <= high) !== negated;
}

/** On a mismatch only the latest wildcard takes one more item, which is enough and bounds the work. */
function matchesAll(steps: Step[], items: string[]): boolean {
  let retry: { step: number; item: number } | undefined;
  let step = 0;
  let item = 0;
  while (item < items.length) {
    const current = steps[step];
    if (current === 'any') {
      step++;
      retry = { step, item };
    } else if (current?.(items[item] ?? '')) {
      step++;
      item++;
    } else if (retry) {
      retry.item++;
      ({ step, item } = retry);
    } else {
      return false;
    }
  }
  return steps.slice(step).every((rest) => rest === 'any');
}
