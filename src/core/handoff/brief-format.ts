/** A brief as sections of items: writing it within its size, and reading one back, whoever wrote it. */
import { Cue } from '../trim/importance/cues';
import { splitPassages } from '../trim/importance/passages';
import { cuesIn } from '../trim/importance/reading';
import { excerpt } from '../text';

export type Section = 'goal' | 'rules' | 'facts' | 'done' | 'open' | 'tried' | 'files';
export type Brief = Record<Section, string[]>;

export const HEADINGS: Record<Section, string> = {
  goal: 'Goal at the start',
  rules: 'Rules',
  facts: 'Decisions and facts',
  done: 'Done',
  open: 'Open',
  tried: 'Tried without success',
  files: 'Files',
};

/** The first that matches names a heading's section. */
const HEADING_WORDS: readonly (readonly [Section, RegExp])[] = [
  ['tried', /\b(?:tried|attempts?|failed)\b/i],
  ['open', /\b(?:open|next|remain(?:s|ing)|to ?do|pending|outstanding|not done)\b/i],
  ['goal', /\b(?:goals?|objectives?|aim|purpose|task)\b/i],
  ['rules', /\b(?:rules?|requirements?|constraints?|preferences?)\b/i],
  ['facts', /\b(?:decisions?|facts?|context|background|notes?)\b/i],
  ['done', /\b(?:done|completed?|finished|progress)\b/i],
  ['files', /\bfiles?\b/i],
];
const PASSING: ReadonlySet<Section> = new Set(['open', 'files']);

const LIST_MARK = /^(?:[-*+•]|\d{1,3}[.)])\s+/;
const MARKED_HEADING = /^(?:#{1,6}\s+([^:]{1,60})(?::|$)|\*\*([^*]{1,60})\*\*(?::|$|(?<=:\*\*)))/;
const PLAIN_HEADING = /^([\p{L}' ]{3,32})(?::|$)/u;
const ITEM_LENGTH = 400;
/** What "- " and the line's end add to an item. */
const ITEM_OVERHEAD = 3;

export function writeBrief(brief: Brief): string {
  return (Object.keys(HEADINGS) as Section[])
    .filter((section) => brief[section].length > 0)
    .map((section) => [`## ${HEADINGS[section]}`, ...brief[section].map((item) => `- ${item}`)].join('\n'))
    .join('\n\n')
    .toWellFormed();
}

/** Text as one item. */
export function item(text: string, maxLength = ITEM_LENGTH): string {
  return excerpt(text, maxLength);
}

export function lengthOf(items: readonly string[]): number {
  return items.reduce((sum, each) => sum + each.length + ITEM_OVERHEAD, 0);
}

/** The items that fit, each once, taking them in the order given. */
export function fitting(items: readonly string[], maxLength: number): string[] {
  let room = maxLength;
  return [...new Set(items)].filter((each) => {
    if (!each || lengthOf([each]) > room) return false;
    room -= lengthOf([each]);
    return true;
  });
}

/** What stands under no known heading is the goal if it comes first, and else a rule or a fact. */
export function readBrief(text: string): Brief {
  const brief: Brief = { goal: [], rules: [], facts: [], done: [], open: [], tried: [], files: [] };
  const loose: string[] = [];
  let section: Section | undefined;
  let inList = false;
  for (const line of text.split('\n').map((each) => each.trim())) {
    const heading = headingOf(line);
    if (heading) section = heading.section;
    const content = heading ? heading.rest : line;
    const isListed = LIST_MARK.test(content);
    // Prose after a list is the user's addition, and no part of the list's section.
    if (content && inList && !heading && !isListed) section = undefined;
    if (content || heading) inList = isListed;
    for (const each of itemsOf(content.replace(LIST_MARK, ''))) {
      if (!section) loose.push(each);
      else brief[isStrayRule(each, section) ? 'rules' : section].push(each);
    }
  }
  if (brief.goal.length === 0) brief.goal = loose.splice(0, 1);
  for (const each of loose) brief[soundsLikeRule(cuesIn(each)) ? 'rules' : 'facts'].push(each);
  return brief;
}

export function soundsLikeRule(cues: number): boolean {
  return (cues & (Cue.rule | Cue.falseRule)) === Cue.rule;
}

/** A rule that the user added to a passing section. An item with a label belongs where it stands. */
function isStrayRule(text: string, section: Section): boolean {
  return PASSING.has(section) && !text.includes(': ') && soundsLikeRule(cuesIn(text));
}

function headingOf(line: string): { section: Section | undefined; rest: string } | undefined {
  const marked = MARKED_HEADING.exec(line);
  const match = marked ?? PLAIN_HEADING.exec(line);
  if (!match) return undefined;
  const title = match[1] ?? match[2] ?? '';
  const section = HEADING_WORDS.find(([, words]) => words.test(title))?.[0];
  const rest = line.slice(match[0].length).trim();
  const isBare = !marked && !match[0].endsWith(':');
  if (isBare && title.split(' ').length > 3) return undefined;
  if (section) return { section, rest };
  // "**Stack:** Svelte" is an item with a label, where "## Stack" starts a section.
  return marked && (!rest || line.startsWith('#')) ? { section, rest } : undefined;
}

function itemsOf(line: string): string[] {
  if (line.length <= ITEM_LENGTH) return line ? [line] : [];
  return splitPassages(line).map(({ start, end }) => line.slice(start, end));
}
