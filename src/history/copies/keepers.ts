/** The conversations that keep some of another's text when that one is cleared. */
import { nameOf } from '../../disk/layout';
import type { Journals } from '../journals';
import { pinsFrom, readOpenings } from './openings';

export interface Keeper {
  title: string;
  /** Its brief was written from the other. */
  hasBrief: boolean;
  isFork: boolean;
  /** How many pins and messages it has a copy of. */
  copies: number;
}

/** Those that are `cleared` together keep nothing of one another. */
export async function findKeepers(journals: Journals, names: string[], cleared: string[]): Promise<Keeper[]> {
  const read = async (name: string): ReturnType<Journals['read']> =>
    journals.read(name).catch(() => undefined);
  const own = new Set<string>();
  // A copy by a fork or a move holds the first message, or else says where it came from.
  const words = [...cleared, 'forked-from'];
  const origins = new Set<string>();
  let isAnyFork = false;
  for (const name of cleared) {
    const { entries = [], exchanges = [], handoff, forkedFrom } = (await read(name))?.conversation ?? {};
    for (const { type, id } of entries) if (type === 'message' || type === 'carried') own.add(id);
    words.push(...exchanges.slice(0, 1).map(({ id }) => id));
    if (handoff) origins.add(nameOf(handoff.from));
    isAnyFork ||= forkedFrom !== undefined;
  }
  const others = names.filter((name) => !cleared.includes(name));
  const { openings } = await readOpenings(journals, others, words);
  const pins = pinsFrom(own, openings);
  const keepers: Keeper[] = [];
  for (const opening of openings) {
    const mayKeep =
      opening.isMatch || origins.has(opening.name) || opening.pins.some(({ id }) => pins.has(id));
    const conversation = mayKeep ? (await read(opening.name))?.conversation : undefined;
    if (!conversation) continue;
    const { title, entries, exchanges, handoff, forkedFrom } = conversation;
    const hasBrief = !!handoff?.text && cleared.includes(nameOf(handoff.from));
    const copies = entries.filter(({ id }) => own.has(id) || pins.has(id)).length;
    const isFork = (isAnyFork || !!forkedFrom) && exchanges.some(({ id }) => own.has(id));
    if (hasBrief || copies > 0) keepers.push({ title, hasBrief, isFork, copies });
  }
  return keepers;
}
