/**
 * What happened in a conversation, day by day, from what was recorded. A timeline stores only a day's id, and
 * its text is made from the conversation for each request. So it holds no copy of what is erased later.
 */
import { describeMilestone } from './milestone-wording';
import type { Conversation } from '../conversation/conversation';
import type { EntryOf } from '../conversation/entries';
import { dateOfExchange, type Exchange, isInContext } from '../conversation/exchange';
import { maskedText } from '../conversation/masked';
import { pathsOf, standingProposals } from '../conversation/proposals';
import { writesOf } from './writes';
import { maskSecrets } from '../secrets/secrets';
import { excerpt } from '../text';

const DAY_ID = /^day (\S+) (\d+)$/;
const MOST_LISTED = 8;
const QUOTE_LENGTH = 160;
const OPEN_SECTION = /^#+ (?:Open|Next)\b.*\n((?:(?!#).*\n?)*)/gim;

export interface Day {
  exchanges: Exchange[];
  events: EntryOf<'milestone' | 'tests-failed'>[];
}

/** `until` is the time of the look-up, after which the day's text must not grow. */
export function dayId(date: string, until: number): string {
  return `day ${date} ${until}`;
}

export function dateOfDayId(id: string): string | undefined {
  return DAY_ID.exec(id)?.[1];
}

/** By date, as YYYY-MM-DD. What a fork has copied belongs to its original. */
export function daysOf(conversation: Conversation, until = Infinity): Map<string, Day> {
  const days = new Map<string, Day>();
  const dayAt = (date: string): Day =>
    days.get(date) ?? (days.set(date, { exchanges: [], events: [] }).get(date) as Day);
  const { entries, forkedFrom } = conversation;
  let last: Exchange | undefined;
  for (const entry of entries.slice(forkedFrom ? entries.indexOf(forkedFrom.entry) : 0)) {
    if (entry.at >= until) continue;
    const exchange = conversation.exchange(entry.id);
    last = exchange ?? last;
    if (exchange && isInContext(exchange)) dayAt(dateOfExchange(exchange)).exchanges.push(exchange);
    if (entry.type !== 'milestone' && entry.type !== 'tests-failed') continue;
    const isSameDay = last && localDate(last.message.at) === localDate(entry.at);
    dayAt(last && isSameDay ? dateOfExchange(last) : localDate(entry.at)).events.push(entry);
  }
  days.delete('');
  return days;
}

/** Masked. Undefined if `id` names no day of this conversation. */
export function dayText(conversation: Conversation, id: string): string | undefined {
  const [, date = '', until] = DAY_ID.exec(id) ?? [];
  const days = until ? daysOf(conversation, Number(until)) : undefined;
  const day = days?.get(date);
  if (!days || !day) return undefined;
  const [first, last] = [day.exchanges[0], day.exchanges.at(-1)];
  const said = (exchange: Exchange): string =>
    JSON.stringify(excerpt(maskedText(exchange, exchange.message.text), QUOTE_LENGTH));
  const changed = day.exchanges.flatMap(writesOf).map(({ path }) => path);
  const isLastDay = [...days.keys()].every((other) => other <= date);
  return [
    first && `Turn ${first.turn}, the user: ${said(first)}`,
    last && last !== first && `Turn ${last.turn}, the day's last: ${said(last)}`,
    listed('Changed', changed),
    ...day.events.slice(-MOST_LISTED).map(describeEvent),
    isLastDay && listed('Open', openIn(conversation, [...days.values()]), '; '),
  ]
    .flatMap((line) => (line ? `  ${line}` : []))
    .join('\n');
}

/** The commit's short hash, if the milestone is one that the editor saw. */
export function commitOf({ id }: Pick<EntryOf<'milestone'>, 'id'>): string | undefined {
  return /^commit-([\da-f]{40,64})$/.exec(id)?.[1];
}

export function describeEvent(entry: Day['events'][number]): string {
  if (entry.type === 'tests-failed')
    return maskSecrets(`Tests failed: ${excerpt(entry.tests, QUOTE_LENGTH)}`);
  const hash = commitOf(entry)?.slice(0, 7);
  return excerpt(maskSecrets(describeMilestone(entry)), QUOTE_LENGTH) + (hash ? ` (${hash})` : '');
}

function openIn({ handoff }: Conversation, days: Day[]): string[] {
  const failing = new Set<string>();
  for (const event of days.flatMap(({ events }) => events)) {
    if (event.type === 'tests-failed') failing.add(event.tests);
    else if (event.kind === 'tests') failing.delete(event.label);
  }
  const waiting = days
    .flatMap(({ exchanges }) => exchanges.flatMap(standingProposals))
    .filter(({ state }) => state === 'proposed');
  const inBrief = [...(handoff?.text ?? '').matchAll(OPEN_SECTION)].flatMap(([, lines = '']) =>
    lines.split('\n'),
  );
  return [
    ...[...failing].map((tests) => `${maskSecrets(excerpt(tests, QUOTE_LENGTH))} still fails`),
    ...pathsOf(waiting).map((path) => `an edit to ${path} is not applied`),
    ...inBrief
      .filter((line) => line.trim())
      .map(
        (line) =>
          `by the brief it began with, ${JSON.stringify(excerpt(line.replace(/^\s*[-*] /, ''), QUOTE_LENGTH))}`,
      ),
  ];
}

function listed(label: string, items: string[], separator = ', '): string | undefined {
  const distinct = [...new Set(items)];
  const more = distinct.length > MOST_LISTED ? `, and ${distinct.length - MOST_LISTED} more` : '';
  return distinct.length > 0
    ? `${label}: ${distinct.slice(0, MOST_LISTED).join(separator)}${more}`
    : undefined;
}

function localDate(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().replace(/T.*/, '');
}
