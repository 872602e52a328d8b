/** Keeps workspaceState in step with the files, and knows which conversation it holds. */
import type { Drafts } from '../drafts/drafts';
import type { Catalogue } from '../listing/catalogue';
import type { Replicas } from '../journal/replicas';
import { buildState } from './state-builder';
import type { State } from './state-format';
import { type Memento, StateWriter } from './state-writer';

const TITLES_IN_STATE = 50;

interface StateCacheOptions {
  memento: Memento;
  workspace: string;
  replicas: Replicas;
  index: Catalogue;
  drafts: Drafts;
  currentId: string | undefined;
  /** A newer Cairn wrote the state, so it is left as it is. */
  isNewer: boolean;
  /** Whether a save has failed and should be tried again. */
  needsRetry: () => boolean;
  onDraftWritten: () => Promise<void>;
}

export class StateCache {
  readonly writer: StateWriter;
  /** The current conversation stays in memory after it is closed, since the state is built from it. */
  private current?: { id: string; release?: () => void };

  constructor(private readonly options: StateCacheOptions) {
    this.writer = new StateWriter(options.memento, () => this.build());
    if (options.currentId !== undefined) this.current = { id: options.currentId };
  }

  get currentId(): string | undefined {
    return this.current?.id;
  }

  setCurrent(id: string): void {
    const { release } = this.options.replicas.retain(id);
    this.current?.release?.();
    this.current = { id, release };
  }

  /** Brings every conversation in memory or in the state, and its row of the index, in step with its journal. */
  async syncAll(): Promise<void> {
    const { replicas, index } = this.options;
    if (this.current) this.setCurrent(this.current.id);
    await replicas.syncAll();
    for (const replica of replicas.all()) {
      await replica.exclusively(async () => {
        if (replica.unsaved.length > 0 || replica.memoryOnly || replica.fault) return;
        await index.updateRow(replica.journal, replica.conversation).catch(() => undefined);
      });
    }
  }

  /** Every part is first checked against the files, so that nothing erased elsewhere is written back. */
  private async build(): Promise<State | undefined> {
    const { replicas, index, drafts, isNewer, needsRetry } = this.options;
    await this.syncAll();
    if (needsRetry()) this.writer.writeAgainLater();
    await drafts.dropErased();
    if (await drafts.save()) await this.options.onDraftWritten();
    const titles = await index.newest(TITLES_IN_STATE).catch(() => []);
    if (isNewer) return undefined;
    const { currentId } = this;
    const current = currentId === undefined ? undefined : replicas.find(currentId);
    const state = buildState({
      currentId,
      current,
      replicas: replicas.all(),
      drafts: drafts.storable(),
      titles,
    });
    return { ...state, workspace: this.options.workspace };
  }
}
