/** One workspace's history: journals on the disk, and a bounded copy in workspaceState. */
import type {
  ConversationRecord,
  Draft,
  OpenConversation,
  OtherWorkspace,
  Store,
  Summary,
} from '../chat/ports/store';
import type { Entry } from '../core/conversation/entries';
import { causeOfFileError } from '../core/file-error';
import { adopt, idAfter } from './adopt';
import { Catalogue, filledJournals, isEmpty, newestFirst, summarise } from './catalogue';
import { Drafts } from './drafts';
import { eraseWithCopies } from './family';
import { Journal } from './journal';
import { nameOf, namesWithFiles } from './layout';
import { type Change, NEWER_FORMAT, type Replica } from './replica';
import { glimpseOf, rememberedIn } from './remembered';
import { Replicas } from './replicas';
import { ShownConversation } from './shown-conversation';
import { buildState, isOutgrown } from './state-builder';
import { readState, type State, STATE_KEY } from './state-format';
import { totalBytes } from './state-room';
import { type Memento, StateWriter } from './state-writer';
import { describeWorkspace, folderOf, otherWorkspaces, readWorkspace, type Workspace } from './workspaces';

const TITLES_IN_STATE = 50;
const NEWER_STATE =
  "A newer version of Cairn wrote this workspace's state. It is left as it is, so drafts are not stored.";

interface StoreOptions {
  /** The path of the extension's global storage. */
  root: string;
  workspace: Workspace;
  memento: Memento;
}

/** Touches no file until it is used. */
export function createStore(options: StoreOptions): Store {
  return new JournalStore(options);
}

class JournalStore implements Store {
  private readonly folder: string;
  private readonly replicas: Replicas;
  private readonly catalogue: Catalogue;
  private readonly drafts: Drafts;
  private readonly writer: StateWriter;
  private readonly isStateNewer: boolean;
  private readonly shown = new Set<ShownConversation>();
  /** The current conversation stays in memory after it is closed, since the state is built from it. */
  private current?: { id: string; release?: () => void };
  private isDescribed = false;

  constructor(private readonly options: StoreOptions) {
    const { state, isNewer } = readState(options.memento.get(STATE_KEY));
    this.isStateNewer = isNewer;
    this.current = state.current && { id: state.current.id };
    this.folder = folderOf(options.root, options.workspace);
    this.catalogue = new Catalogue(this.folder, state.titles);
    this.drafts = new Drafts(this.folder, state.drafts);
    this.writer = new StateWriter(options.memento, () => this.buildState());
    this.replicas = new Replicas(this.folder, rememberedIn(state), {
      onChange: (replica, change) => this.changed(replica, change),
      onWritten: (created) => this.describe(created),
    });
  }

  async currentId(): Promise<string | undefined> {
    await this.drafts.dropErased();
    if (this.current) {
      const { id } = this.current;
      if ((await this.presenceOf(id)) !== 'cleared') return id;
      this.writer.writeSoon();
      return undefined;
    }
    const files = await filledJournals(this.folder).catch(() => []);
    const name = files.sort((a, b) => b.modifiedAt - a.modifiedAt)[0]?.name;
    if (name === undefined) return undefined;
    const id = (await new Journal(this.folder, name).peek().catch(() => undefined))?.id;
    return id !== undefined && nameOf(id) === name ? id : name;
  }

  glimpse(): ConversationRecord | undefined {
    return glimpseOf(readState(this.options.memento.get(STATE_KEY)).state);
  }

  async open(
    id: string,
    options: { persist: () => boolean; onChange: () => void },
  ): Promise<OpenConversation> {
    const { replica, release } = this.replicas.retain(id);
    this.makeCurrent(id);
    await replica.sync();
    const shown: ShownConversation = new ShownConversation(id, replica, {
      ...options,
      folder: this.folder,
      problems: this.isStateNewer ? [NEWER_STATE] : [],
      isOutgrown: () => this.isStateNewer || isOutgrown(this.replicas.all()),
      onOtherReplaced: () => this.writer.writeSoon(),
      onClose: () => {
        this.shown.delete(shown);
        release();
      },
    });
    this.shown.add(shown);
    this.writer.writeSoon();
    return shown;
  }

  draft(id: string): Draft | undefined {
    return this.drafts.get(id);
  }

  setDraft(id: string, draft: Draft, { memoryOnly }: { memoryOnly: boolean }): void {
    this.drafts.set(id, draft, memoryOnly);
    this.writer.writeWhenTypingPauses();
  }

  async unusedWithDraft(): Promise<string | undefined> {
    for (const id of this.drafts.ids()) if ((await this.presenceOf(id)) === 'absent') return id;
    return undefined;
  }

  async locate(id: string): Promise<string | undefined> {
    const presence = await this.presenceOf(id);
    if (presence === 'cleared') return this.locate(idAfter(id));
    return presence === 'present' ? id : undefined;
  }

  list(): Promise<Summary[]> {
    return explaining('The history could not be listed', async () => {
      await this.syncAll();
      const summaries = new Map<string, Summary>();
      for (const { id, title, activeAt, exchanges, bytes, unlisted } of await this.catalogue.rows()) {
        if (!unlisted) summaries.set(nameOf(id), { id, title, activeAt, exchanges, bytes });
      }
      for (const { journal, conversation, unsaved, memoryOnly } of this.replicas.all()) {
        if (isEmpty(conversation)) continue;
        const bytes = journal.size + totalBytes(memoryOnly ? conversation.entries : unsaved);
        summaries.set(journal.name, summarise(journal.id, conversation, bytes));
      }
      await this.catalogue.saveIfBehind();
      return [...summaries.values()].sort(newestFirst);
    });
  }

  read(id: string): Promise<Entry[] | undefined> {
    return explaining('The conversation could not be read', () =>
      this.replicas.use(id, async (replica) => {
        await replica.sync();
        if (replica.status === 'newer-format') throw new Error(NEWER_FORMAT);
        if (replica.fault && replica.isNew) throw new Error(replica.fault);
        return replica.status === 'cleared' || replica.isNew ? undefined : [...replica.conversation.entries];
      }),
    );
  }

  append(id: string, entries: Entry[]): Promise<void> {
    return explaining('The conversation could not be changed', () =>
      this.replicas.use(id, async (replica) => {
        await replica.sync(entries);
        if (replica.status === 'newer-format') throw new Error(NEWER_FORMAT);
      }),
    );
  }

  erase(id: string, messageIds: string[]): Promise<void> {
    return this.erasing(async () => {
      await eraseWithCopies(this.replicas, id, messageIds);
      this.drafts.dropHandoff(id);
    });
  }

  clear(ids: string[] | 'all', { keep }: { keep: boolean }): Promise<ConversationRecord[]> {
    return this.erasing(async () => {
      const records: ConversationRecord[] = [];
      for (const id of ids === 'all' ? await this.allNames() : ids) {
        await this.replicas.use(id, async (replica) => {
          await replica.sync();
          if (ids === 'all' && replica.status === 'newer-format') return;
          const entries = await replica.clear();
          if (keep && entries.length > 0) records.push({ id: replica.journal.id, entries });
          this.drafts.drop(id);
        });
      }
      if (ids === 'all') this.drafts.dropAll();
      return records;
    });
  }

  adopt(record: ConversationRecord, { persist }: { persist: boolean }): ReturnType<Store['adopt']> {
    return explaining('The conversation could not be stored', () => adopt(this.replicas, record, persist));
  }

  otherWorkspaces(): Promise<OtherWorkspace[]> {
    const { root, workspace } = this.options;
    return explaining('Other workspaces could not be listed', () => otherWorkspaces(root, workspace));
  }

  readWorkspace(key: string): AsyncIterable<ConversationRecord> {
    return readWorkspace(this.options.root, key);
  }

  flush(): Promise<void> {
    return explaining("The editor's storage could not be written", () => this.writer.write());
  }

  private async presenceOf(id: string): Promise<'present' | 'cleared' | 'absent'> {
    const presence = await new Journal(this.folder, id).presence().catch(() => 'absent' as const);
    const replica = this.replicas.find(id);
    if (presence !== 'absent' || !replica || replica.isNew) return presence;
    return replica.status === 'cleared' ? 'cleared' : 'present';
  }

  private makeCurrent(id: string): void {
    const { release } = this.replicas.retain(id);
    this.current?.release?.();
    this.current = { id, release };
  }

  private changed(replica: Replica, change: Change): void {
    for (const shown of this.shown) if (shown.replica === replica) shown.announceChange();
    if (change === 'lasting') this.writer.writeSoon();
  }

  private async describe(journalCreated: boolean): Promise<void> {
    if (this.isDescribed && !journalCreated) return;
    this.isDescribed = true;
    // Without a description the history is still found, only not by its name.
    await describeWorkspace(this.folder, this.options.workspace).catch(() => undefined);
  }

  private async syncAll(): Promise<void> {
    if (this.current) this.makeCurrent(this.current.id);
    await this.replicas.syncAll();
    for (const replica of this.replicas.all()) {
      await replica.inTurn(async () => {
        if (replica.unsaved.length > 0 || replica.memoryOnly || replica.fault) return;
        await this.catalogue.note(replica.journal, replica.conversation).catch(() => undefined);
      });
    }
  }

  /** Every part is first checked against the files, so that nothing erased elsewhere is written back. */
  private async buildState(): Promise<State | undefined> {
    await this.syncAll();
    await this.drafts.dropErased();
    const titles = await this.catalogue.newest(TITLES_IN_STATE).catch(() => []);
    if (this.isStateNewer) return undefined;
    const currentId = this.current?.id;
    const current = currentId === undefined ? undefined : this.replicas.find(currentId);
    return buildState({
      currentId,
      current,
      replicas: this.replicas.all(),
      drafts: this.drafts.storable(),
      titles,
    });
  }

  private async allNames(): Promise<Set<string>> {
    await this.syncAll();
    const inMemory = this.replicas.all().filter((replica) => !replica.isNew);
    return new Set([...inMemory.map(({ journal }) => journal.name), ...(await namesWithFiles(this.folder))]);
  }

  /** The index and the state are scrubbed even if `task` gets only part of the way. */
  private erasing<T>(task: () => Promise<T>): Promise<T> {
    return explaining('The history could not be erased', async () => {
      try {
        return await task();
      } finally {
        await Promise.all([this.catalogue.scrub(), this.writer.write()]);
      }
    });
  }
}

async function explaining<T>(failure: string, task: () => Promise<T>): Promise<T> {
  try {
    return await task();
  } catch (error) {
    throw new Error(`${failure}: ${causeOfFileError(error)}.`, { cause: error });
  }
}
