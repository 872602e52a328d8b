/** Finds and erases the copies that Recover History or an import has left in other workspaces' histories. */
import type { ErasedParts, OldCopy } from '../../chat/ports/store';
import type { Conversation } from '../../core/conversation/conversation';
import { causeOfFileError } from '../../core/file-error';
import type { Note } from '../../core/recall/notes';
import { holdsAll, idAfter } from '../adopt';
import { removeOrReport } from '../../disk/file-operations';
import { DraftFile } from '../drafts/draft-file';
import { Catalogue, unclearedJournals } from '../listing/catalogue';
import { nameOf, namesWithDrafts } from '../../disk/layout';
import { hasArrived } from '../moving/receipts';
import { notesIn } from '../notes-file';
import { Replicas } from '../journal/replicas';
import { folderOfKey, otherWorkspaces, type WorkspaceIdentity } from '../workspaces';

export class OldCopyEraser {
  constructor(
    private readonly root: string,
    private readonly workspace: WorkspaceIdentity,
    private readonly here: Replicas,
  ) {}

  /** A copy has an id that leads to one of `ids`, and shares an entry with it: `message`, if that is given. */
  async of(ids: string[] | 'all', message?: string): Promise<OldCopy[]> {
    const names = new Set(await this.here.names());
    const wanted = ids === 'all' ? names : new Set(ids.map(nameOf));
    const copies: OldCopy[] = [];
    for (const { key, location } of await otherWorkspaces(this.root, this.workspace)) {
      const folder = folderOfKey(this.root, key);
      for (const { name } of await unclearedJournals(folder)) {
        if (!names.has(name)) continue;
        const theirs = await replicasIn(folder).use(name, async (replica) => {
          await replica.load();
          return { id: replica.journal.id, conversation: replica.conversation };
        });
        for (let id = theirs.id; names.has(nameOf(id)); id = idAfter(id)) {
          const ours = wanted.has(nameOf(id)) ? (await find(this.here, id))?.conversation : undefined;
          const shared = theirs.conversation.entries.filter((entry) => ours?.entry(entry.id));
          if (!shared.some((entry) => message === undefined || entry.id === message)) continue;
          copies.push({ key, location, id: theirs.id });
          break;
        }
      }
    }
    return copies;
  }

  async erase({ key, location, id }: OldCopy, parts?: ErasedParts): Promise<string[]> {
    const folder = folderOfKey(this.root, key);
    const replicas = replicasIn(folder);
    const erasing = parts
      ? eraseFromAll(replicas, parts).finally(() => removeNotesOf(folder, parts.ids))
      : replicas.use(id, async (replica) => {
          const { leftovers } = await replica.clear();
          const draft = new DraftFile(folder, replica.journal.name);
          return [...leftovers, ...(await removeOrReport(draft.path, () => draft.remove()))];
        });
    const stays = await erasing.catch((error: unknown) => [
      `A copy stays in the history of ${location}: ${causeOfFileError(error)}.`,
    ]);
    return [...stays, ...(await new Catalogue(folder).removeErasedText())];
  }

  /** Whether the copy was read without damage, and this workspace's journal holds all of it. */
  async isRedundant({ key, id }: OldCopy): Promise<boolean> {
    const { conversation, problems } = await replicasIn(folderOfKey(this.root, key)).use(
      id,
      async (replica) => {
        await replica.load();
        return replica;
      },
    );
    const draft = await new DraftFile(folderOfKey(this.root, key), nameOf(id)).read();
    if (problems.length > 0 || (draft && !(await hasArrived(this.here.folder, draft)))) return false;
    const onDisk = replicasIn(this.here.folder);
    for (let ours = await find(onDisk, id); ours; ours = await find(onDisk, idAfter(ours.id))) {
      if (holdsAll(ours.conversation, conversation.entries)) return true;
    }
    return false;
  }

  async removeNotesAndDrafts(key: string): Promise<void> {
    const folder = folderOfKey(this.root, key);
    for (const name of await namesWithDrafts(folder)) {
      const file = new DraftFile(folder, name);
      const draft = await file.read();
      if (draft && (await hasArrived(this.here.folder, draft))) await file.remove();
    }
    const held = new Set((await notesIn(this.here.folder).read()).map(({ text }) => text));
    await notesIn(folder).change((notes) => notes.filter(({ text }) => !held.has(text)));
  }
}

/** Follows an earlier release's Undo to the id that a conversation has now. Rejects if it cannot be read. */
async function find(
  replicas: Replicas,
  id: string,
): Promise<{ id: string; conversation: Conversation } | undefined> {
  const { status, isNew, conversation } = await replicas.use(id, async (replica) => {
    await replica.load();
    return replica;
  });
  if (status === 'cleared') return find(replicas, idAfter(id));
  return isNew ? undefined : { id, conversation };
}

async function eraseFromAll(replicas: Replicas, { ids, briefLines }: ErasedParts): Promise<string[]> {
  const leftovers: string[] = [];
  for (const name of await replicas.names()) {
    await replicas.use(name, async (replica) => {
      await replica.load();
      const { entries, handoff } = replica.conversation;
      const held = entries.filter(
        (entry) => ids.includes(entry.id) || (entry.type === 'carried' && ids.includes(entry.origin)),
      );
      if (held.length > 0 || handoff?.text.split('\n').some((line) => briefLines.includes(line)))
        leftovers.push(
          ...(await replica.erase(
            held.map(({ id }) => id),
            briefLines,
          )),
        );
    });
  }
  return leftovers;
}

async function removeNotesOf(folder: string, messageIds: string[]): Promise<void> {
  const store = notesIn(folder);
  const stays = ({ message = '' }: Note): boolean => !messageIds.includes(message);
  if (!(await store.read()).every(stays)) await store.change((notes) => notes.filter(stays));
}

function replicasIn(folder: string): Replicas {
  return new Replicas(folder, new Map(), { onChange: () => {}, onWritten: () => Promise.resolve() });
}
