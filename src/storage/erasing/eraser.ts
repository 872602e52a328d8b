/** Delete and Clear, in every place that holds text: journals, drafts, the index and workspaceState. */
import type { Clearing, ErasureExtras } from '../../chat/ports/store';
import { causeOfFileError } from '../../core/file-error';
import { removeOrReport } from '../../disk/file-operations';
import type { Drafts } from '../drafts/drafts';
import { explaining } from '../explaining';
import type { Catalogue } from '../listing/catalogue';
import type { Replicas } from '../journal/replicas';
import { nameOf, namesWithDrafts } from '../../disk/layout';
import { removeUnfinishedNotes } from '../notes-file';
import type { StateCache } from '../state-cache/state-cache';

export class Eraser {
  constructor(
    private readonly replicas: Replicas,
    private readonly drafts: Drafts,
    private readonly index: Catalogue,
    private readonly state: StateCache,
  ) {}

  async erase(
    id: string,
    entryIds: string[],
    { briefLines = [], changeDraft }: ErasureExtras,
  ): Promise<string[]> {
    try {
      await this.drafts.load(id);
      const draft = this.drafts.get(id);
      const leftovers =
        entryIds.length + briefLines.length === 0
          ? []
          : await explaining('It could not be deleted', () =>
              this.replicas.use(id, (replica) => replica.erase(entryIds, briefLines)),
            );
      this.drafts.dropHandoff(id);
      if (draft && changeDraft) leftovers.push(...(await this.drafts.eraseFrom(id, draft, changeDraft)));
      return [...leftovers, ...(await this.removeErasedText())];
    } catch (error) {
      await this.removeErasedText();
      throw error;
    }
  }

  /** One by one, so that a conversation which cannot be cleared costs the others nothing. */
  async clear(ids: string[] | 'all'): Promise<Clearing> {
    // A conversation from the state gets its real id here, which a file's name may not give.
    await this.state.syncAll();
    const targets = ids === 'all' ? await explaining('Nothing was cleared', () => this.allNames()) : ids;
    const clearing: Clearing = { cleared: [], refusals: [], leftovers: [] };
    for (const id of targets) await this.clearOne(id, clearing);
    clearing.leftovers.push(...(await this.removeErasedText()));
    return clearing;
  }

  private async allNames(): Promise<Set<string>> {
    const { replicas, drafts } = this;
    return new Set([
      ...(await replicas.names()),
      ...drafts.ids().map(nameOf),
      ...(await namesWithDrafts(replicas.folder)),
    ]);
  }

  private clearOne(id: string, clearing: Clearing): Promise<void> {
    const { replicas, drafts } = this;
    return replicas.use(id, async (replica) => {
      // Read first: once the tombstone is there, a write of the state drops the draft.
      await drafts.load(id);
      const [draft, isDraftMemoryOnly] = [drafts.get(id), drafts.isMemoryOnly(id)];
      try {
        const { leftovers, ...content } = await replica.clear();
        drafts.drop(id);
        clearing.leftovers.push(...leftovers);
        if (content.entries.length > 0 || draft)
          clearing.cleared.push({ id: replica.journal.id, ...content, draft, isDraftMemoryOnly });
      } catch (error) {
        if (replica.status !== 'cleared') clearing.refusals.push(causeOfFileError(error));
      }
    });
  }

  /** Takes erased text out of the index, the state and the drafts, and gives sentences on where that failed. */
  private async removeErasedText(): Promise<string[]> {
    const ofState = removeOrReport("the editor's storage for this workspace", () =>
      this.state.writer.write(),
    );
    const leftovers = await Promise.all([
      this.index.removeErasedText(),
      ofState,
      removeUnfinishedNotes(this.replicas.folder),
    ]);
    return [...leftovers.flat(), ...(await this.drafts.saveOrRemove())];
  }
}
