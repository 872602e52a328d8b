/** This workspace's chats in other tools. Each file is read twice, so that only one is in memory at a time. */
import type { ImportSummary } from '../../core/import/summary';
import { plural } from '../../core/text';
import type { ChatFile, Importer, ReadOptions, SearchRoots } from '../ports/importer';
import type { ConversationRecord } from '../ports/store';

export interface FoundChat extends ImportSummary {
  file: ChatFile;
}

/** A notification has room for no more. */
const MOST_SENTENCES = 4;

/** A chat that is in several files comes from the one that has the most of it. */
export async function findChats(
  importer: Importer,
  roots: SearchRoots,
  { advance, ...options }: ReadOptions,
): Promise<{ chats: FoundChat[]; problems: string[] }> {
  const files = await importer.findChatFiles(roots, options.signal);
  const total = files.reduce((sum, { size }) => sum + size, 0);
  const chats = new Map<string, FoundChat>();
  const problems: string[] = [];
  let done = 0;
  for (const file of files) {
    const result = await importer.readChatFile(file, {
      ...options,
      advance: (share) => advance?.((done + share * file.size) / total),
    });
    done += file.size;
    if (!result.ok && !result.isEmpty) problems.push(problemWith(file, result.problem));
    for (const chat of result.ok ? result.conversations : [])
      if (chat.typed > (chats.get(chat.id)?.typed ?? -1))
        chats.set(chat.id, { ...chat, source: chat.source ?? file.source, file });
  }
  const more = problems.splice(MOST_SENTENCES).length;
  if (more > 0) problems.push(`${plural(more, 'more file')} could not be read.`);
  return { chats: [...chats.values()], problems };
}

/** Oldest first. What was skipped or could not be read is added to `remarks`. */
export async function* recordsOf(
  importer: Importer,
  chats: readonly FoundChat[],
  options: ReadOptions,
  remarks: { changes: string[]; problems: string[] },
): AsyncIterable<ConversationRecord> {
  const files = new Set(chats.toSorted((a, b) => a.at - b.at).map(({ file }) => file));
  let unlisted = 0;
  for (const file of files) {
    const result = await importer.readChatFile(file, options);
    if (!result.ok) {
      remarks.problems.push(problemWith(file, result.problem));
      continue;
    }
    if (remarks.changes.length < MOST_SENTENCES)
      remarks.changes.push(...result.changes.map((each) => `${file.source}: ${each}`));
    else if (result.changes.length > 0) unlisted++;
    const ids = new Set(chats.flatMap((chat) => (chat.file === file ? chat.id : [])));
    yield* result.records.filter(({ id }) => ids.has(id));
  }
  if (unlisted > 0)
    remarks.changes.push(`Parts of ${plural(unlisted, 'more file')} were skipped or repaired.`);
}

function problemWith({ path }: ChatFile, problem: string): string {
  return `${path} was not imported. ${problem}`;
}
