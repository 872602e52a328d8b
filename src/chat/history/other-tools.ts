/** This workspace's chats in other tools. Each file is read twice, so that only one is in memory at a time. */
import type { ImportSummary } from '../../history/import/summary';
import type { ChatFile, SearchRoots } from '../../history/import/files/find-chat-files';
import type { Importer } from '../ports/importer';
import { type ProgressOptions, readChats } from './read-chats';
import type { ConversationRecord, Store } from '../ports/store';
import type { Readings } from './import-report';
import { quotedTitle } from './report';

export interface FoundChat extends ImportSummary {
  file: ChatFile;
}

/** A chat that is in several files comes from the one that has the most of it. */
export async function findChats(
  importer: Importer,
  roots: SearchRoots,
  { now, signal, advance }: ProgressOptions & { now: number },
): Promise<{ chats: FoundChat[]; problems: string[] }> {
  const files = await importer.findChatFiles(roots, { signal });
  const total = files.reduce((sum, { size }) => sum + size, 0);
  const chats = new Map<string, FoundChat>();
  const problems: string[] = [];
  let done = 0;
  for (const file of files) {
    const result = await readChats(
      importer,
      { file: file.path, modifiedAt: file.modifiedAt, now, only: [] },
      {
        signal,
        advance: (share) => advance?.((done + share * file.size) / total),
      },
    );
    done += file.size;
    if (!result.ok && !result.isEmpty) problems.push(problemWith(file, result.problem));
    for (const chat of result.ok ? result.conversations : [])
      if (chat.typed > (chats.get(chat.id)?.typed ?? -1))
        chats.set(chat.id, { ...chat, source: chat.source ?? file.source, file });
  }
  return { chats: [...chats.values()], problems };
}

/** Oldest first. What was skipped or could not be read is added to `readings`. */
export async function* recordsOf(
  importer: Importer,
  chats: readonly FoundChat[],
  { now, signal }: ProgressOptions & { now: number },
  readings: Readings,
): AsyncIterable<ConversationRecord> {
  const files = new Set(chats.toSorted((a, b) => a.at - b.at).map(({ file }) => file));
  for (const file of files) {
    const ticked = chats.filter((chat) => chat.file === file);
    const order = { file: file.path, modifiedAt: file.modifiedAt, now, only: ticked.map(({ id }) => id) };
    const result = await readChats(importer, order, { signal });
    if (!result.ok) {
      readings.problems.push(problemWith(file, result.problem));
      continue;
    }
    const { records, skipped, repairs, changes } = result;
    const name = `${file.source}, ${quotedTitle(ticked[0]?.title ?? '')}`;
    readings.read.push({ name, skipped, repairs, changes });
    yield* records;
  }
}

/** The ids of those that the user has deleted here. They come back only if ticked by hand. */
export async function deletedAmong(
  store: Pick<Store, 'wasDeleted'>,
  chats: ImportSummary[],
): Promise<Set<string>> {
  const deleted = new Set<string>();
  for (const { id } of chats) if (await store.wasDeleted(id)) deleted.add(id);
  return deleted;
}

function problemWith({ path }: ChatFile, problem: string): string {
  return `${path} was not imported. ${problem}`;
}
