/** Finds another tool's chat that has just stopped at that tool's usage limit. */
import { USAGE_LIMIT_NOTE } from '../../../core/recall/shared';
import { UNTITLED } from '../../history/report';
import type { Store, Summary } from '../../ports/store';

const RECENT_MS = 24 * 3_600_000;
const MOST_READ = 3;

/** `summaries` are newest first. One that has been picked up is not offered again. */
export async function chatAtLimit(
  summaries: Summary[],
  { reader }: Pick<Store, 'reader'>,
  now: number,
): Promise<{ id: string; title: string; source: string } | undefined> {
  const isOpen = ({ id, source, activeAt }: Summary): boolean =>
    !!source &&
    now - activeAt < RECENT_MS &&
    !summaries.some((other) => other.origin?.id === id && other.activeAt >= activeAt);
  for (const { id, title, source = '' } of summaries.filter(isOpen).slice(0, MOST_READ)) {
    const entries = (await reader.read(id).catch(() => undefined))?.conversation.entries;
    const last = entries?.findLast(({ type }) => type === 'message' || type === 'reply' || type === 'note');
    if (last?.type === 'note' && last.text === USAGE_LIMIT_NOTE)
      return { id, title: title || UNTITLED, source };
  }
  return undefined;
}
