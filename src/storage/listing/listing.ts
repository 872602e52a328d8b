/** Lists a workspace's conversations: the index, with what this window has in memory laid over it. */
import type { Summary } from '../../chat/ports/store';
import { idAfter } from '../adopt';
import { Journal } from '../journal/journal';
import type { Replicas } from '../journal/replicas';
import { nameOf } from '../../disk/layout';
import { totalBytes } from '../state-cache/byte-budget';
import { type Catalogue, unclearedJournals, newestFirst, summarise } from './catalogue';

const MOST_UNDOS_FOLLOWED = 10;

export async function listConversations(replicas: Replicas, index: Catalogue): Promise<Summary[]> {
  const rows = new Map((await index.rows()).map((row) => [nameOf(row.id), row]));
  const listed = new Map<string, Summary & { modifiedAt?: number }>(
    [...rows].filter(([, row]) => !row.unlisted),
  );
  for (const { journal, conversation, unsaved, memoryOnlyEntries } of replicas.all()) {
    if (conversation.isEmpty) continue;
    const summary = summarise(
      journal.id,
      conversation,
      journal.size + totalBytes([...unsaved, ...memoryOnlyEntries]),
    );
    listed.set(journal.name, { ...summary, modifiedAt: rows.get(journal.name)?.modifiedAt });
  }
  await index.saveIfBehind();
  return withOriginsFound([...listed.values()].sort(newestFirst));
}

/** Undo gives a conversation a new id, and a link to it still has the old one. */
function withOriginsFound(summaries: Summary[]): Summary[] {
  const ids = new Set(summaries.map(({ id }) => id));
  return summaries.map((summary) => {
    const { origin } = summary;
    if (!origin || ids.has(origin.id)) return summary;
    for (let id = origin.id, undone = 0; undone < MOST_UNDOS_FOLLOWED; undone++) {
      id = idAfter(id);
      if (ids.has(id)) return { ...summary, origin: { ...origin, id } };
    }
    return summary;
  });
}

/** The conversation whose journal changed last. Only that journal's header is read. */
export async function lastWrittenId(folder: string): Promise<string | undefined> {
  const files = await unclearedJournals(folder).catch(() => []);
  const name = files.map((file) => ({ ...file, activeAt: file.modifiedAt })).sort(newestFirst)[0]?.name;
  if (name === undefined) return undefined;
  const id = (await new Journal(folder, name).readHeader().catch(() => undefined))?.id;
  return id !== undefined && nameOf(id) === name ? id : name;
}
