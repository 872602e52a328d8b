/** One workspace's history: journals on the disk, and a bounded copy in workspaceState. */
import type {
  Adopted,
  ClearedConversation,
  Clearing,
  ConversationRecord,
  Draft,
  NotOnDisk,
  OpenConversation,
  OpenOptions,
  OtherWorkspace,
  Store,
  Summary,
} from '../chat/ports/store';
import type { Entry } from '../core/conversation/entries';
import { causeOfFileError } from '../core/file-error';
import { adopt, idAfter } from './adopt';
import { Catalogue, filledJournals, newestFirst, summarise } from './index/catalogue';
import { clearEach } from './erasing/clearing';
import { sweep } from './disk';
import { Drafts } from './drafts/drafts';
import { eraseWithCopies } from './erasing/erase-across-handoffs';
import { Journal } from './journal/journal';
import { nameOf, namesWithDrafts } from './layout';
import { OldCopies } from './erasing/old-copies';
import { type Change, NEWER_FORMAT, type Replica } from './journal/replica';
import { cachedTailOf, rememberedIn } from './state-cache/remembered';
import { Replicas } from './journal/replicas';
import { WatchedConversation } from './journal/watched-conversation';
import { buildState, exceedsStateLimit } from './state-cache/state-builder';
import { readState, type State, STATE_KEY } from './state-cache/state-format';
import { totalBytes } from './state-cache/byte-budget';
import { type Memento, StateWriter } from './state-cache/state-writer';
import {
  describeWorkspace,
  folderOf,
  otherWorkspaces,
  readWorkspace,
  type WorkspaceIdentity,
} from './workspaces';

const TITLES_IN_STATE = 50;
const NEWER_STATE = "A newer version of Cairn wrote this workspace's state. It is left as it is.";

interface StoreOptions {
  /** The path of the extension's global storage. */
  root: string;
  workspace: WorkspaceIdentity;
  memento: Memento;
}

/** Touches no file until it is used. */
export function createStore(options: StoreOptions): Store {
  return new JournalStore(options);
}

class JournalStore implements Store {
  readonly oldCopies: OldCopies;
  readonly hasLostUnsaved: boolean;
  private readonly folder: string;
  private readonly replicas: Replicas;
  private readonly catalogue: Catalogue;
  private readonly drafts: Drafts;
  private readonly writer: StateWriter;
  private readonly isStateNewer: boolean;
  private readonly shown = new Set<WatchedConversation>();
  /** The current conversation stays in memory after it is closed, since the state is built from it. */
  private current?: { id: string; release?: () => void };
  private isDescribed = false;
  private announced = '';

  constructor(private readonly options: StoreOptions) {
    const { state, isNewer } = readState(options.memento.get(STATE_KEY));
    this.isStateNewer = isNewer;
    this.hasLostUnsaved = state.unsavedCut ?? false;
    this.current = state.current && { id: state.current.id };
    this.folder = folderOf(options.root, options.workspace);
    this.catalogue = new Catalogue(this.folder, state.titles);
    this.drafts = new Drafts(this.folder, state.drafts);
    this.writer = new StateWriter(options.memento, () => this.buildState());
    this.replicas = new Replicas(this.folder, rememberedIn(state), {
      onChange: (replica, change) => this.changed(replica, change),
      onWritten: (created) => this.describe(created),
    });
    this.oldCopies = new OldCopies(options.root, options.workspace, this.replicas);
  }

  async currentId(): Promise<string | undefined> {
    await this.drafts.dropErased();
    if (this.current) {
      const { id } = this.current;
      if ((await this.presenceOf(id).catch(() => undefined)) !== 'cleared') return id;
      this.writer.writeSoon();
      return undefined;
    }
    const files = await filledJournals(this.folder).catch(() => []);
    const name = files.map((file) => ({ ...file, activeAt: file.modifiedAt })).sort(newestFirst)[0]?.name;
    if (name === undefined) return undefined;
    const id = (await new Journal(this.folder, name).peek().catch(() => undefined))?.id;
    return id !== undefined && nameOf(id) === name ? id : name;
  }

  setCurrent(id: string): void {
    this.makeCurrent(id);
    this.writer.writeSoon();
  }

  cachedTail(): ConversationRecord | undefined {
    return cachedTailOf(readState(this.options.memento.get(STATE_KEY)).state);
  }

  async open(id: string, options: OpenOptions): Promise<OpenConversation> {
    const { replica, release } = this.replicas.retain(id);
    await Promise.all([replica.sync(), this.drafts.load(id)]);
    const shown: WatchedConversation = new WatchedConversation(id, replica, {
      ...options,
      folder: this.folder,
      problems: this.isStateNewer ? [NEWER_STATE] : [],
      exceedsStateLimit: () => this.exceedsStateLimit(),
      onOtherReplaced: () => {
        this.writer.writeSoon();
        options.onOtherReplaced?.();
      },
      onClose: () => {
        this.shown.delete(shown);
        release();
      },
    });
    this.shown.add(shown);
    return shown;
  }

  draft(id: string): Draft | undefined {
    return this.drafts.get(id);
  }

  setDraft(id: string, draft: Draft, { memoryOnly }: { memoryOnly: boolean }): void {
    this.drafts.set(id, draft, memoryOnly);
    this.writer.writeWhenTypingPauses();
  }

  async unusedWithDraft(except: string[] = []): Promise<string | undefined> {
    await this.drafts.loadAll();
    const ids = this.drafts.ids().filter((id) => !except.includes(id));
    const listed = ids.length === 0 ? [] : await this.list().catch(() => undefined);
    return listed && ids.find((id) => !listed.some((summary) => summary.id === id));
  }

  async locate(id: string): Promise<string | undefined> {
    const presence = await explaining('The conversation could not be read', () => this.presenceOf(id));
    if (presence === 'cleared') return this.locate(idAfter(id));
    if (presence === 'absent') await this.drafts.load(id);
    return presence === 'present' || this.drafts.get(id) ? id : undefined;
  }

  list(): Promise<Summary[]> {
    return explaining('The history could not be listed', async () => {
      await this.syncAll();
      const rows = new Map((await this.catalogue.rows()).map((row) => [nameOf(row.id), row]));
      const listed = new Map<string, Summary & { modifiedAt?: number }>(
        [...rows].filter(([, row]) => !row.unlisted),
      );
      for (const { journal, conversation, unsaved, withheld } of this.replicas.all()) {
        if (conversation.isEmpty) continue;
        const summary = summarise(
          journal.id,
          conversation,
          journal.size + totalBytes([...unsaved, ...withheld]),
        );
        listed.set(journal.name, { ...summary, modifiedAt: rows.get(journal.name)?.modifiedAt });
      }
      await this.catalogue.saveIfBehind();
      return [...listed.values()]
        .sort(newestFirst)
        .map(({ id, title, activeAt, exchanges, bytes }) => ({ id, title, activeAt, exchanges, bytes }));
    });
  }

  notOnDisk(): NotOnDisk[] {
    return this.replicas.all().flatMap(({ journal: { id }, conversation, unsaved, fault, memoryOnly }) => {
      const cause = unsaved.length > 0 ? fault : undefined;
      return memoryOnly || cause ? [{ id, title: conversation.title, cause, memoryOnly }] : [];
    });
  }

  exceedsStateLimit(): boolean {
    return this.isStateNewer || exceedsStateLimit(this.replicas.all());
  }

  save(id: string): Promise<void> {
    return this.replicas.use(id, (replica) => replica.saveWithheld());
  }

  read(id: string): Promise<Entry[] | undefined> {
    return explaining('The conversation could not be read', () =>
      this.replicas.use(id, async (replica) => {
        await replica.sync();
        if (replica.fault && replica.isNew) throw new Error(replica.fault);
        return replica.status === 'cleared' || replica.isNew ? undefined : [...replica.conversation.entries];
      }),
    );
  }

  append(id: string, entries: Entry[], { persist } = { persist: true }): Promise<void> {
    return explaining('The conversation could not be changed', () =>
      this.replicas.use(id, async (replica) => {
        await replica.sync(entries, () => persist);
        if (replica.status === 'newer-format') throw new Error(NEWER_FORMAT);
      }),
    );
  }

  async erase(id: string, messageIds: string[]): Promise<string[]> {
    try {
      const leftovers = await explaining('It could not be deleted', () =>
        eraseWithCopies(this.replicas, id, messageIds),
      );
      await this.drafts.loadAll();
      this.drafts.dropHandoff(id);
      return [...leftovers, ...(await this.scrub())];
    } catch (error) {
      await this.scrub();
      throw error;
    }
  }

  async clear(ids: string[] | 'all'): Promise<Clearing> {
    const all = async (): Promise<Set<string>> =>
      new Set([
        ...(await this.replicas.names()),
        ...this.drafts.ids().map(nameOf),
        ...(await namesWithDrafts(this.folder)),
      ]);
    // A remembered conversation gets its real id here, which a file's name may not give.
    await this.syncAll();
    const targets = ids === 'all' ? await explaining('Nothing was cleared', all) : ids;
    const clearing = await clearEach(this.replicas, this.drafts, targets);
    clearing.leftovers.push(...(await this.scrub()));
    return clearing;
  }

  adopt(record: ConversationRecord, { persist }: { persist: boolean }): Promise<Adopted> {
    return adopt(this.replicas, record, persist ? 0 : record.entries.length).catch(rethrowCause);
  }

  async restore(cleared: ClearedConversation): Promise<Adopted> {
    const adopted = await adopt(this.replicas, cleared, cleared.withheld).catch(rethrowCause);
    if (cleared.draft) this.drafts.restore(adopted.id, cleared.draft, cleared.isDraftMemoryOnly);
    this.writer.writeSoon();
    return adopted;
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
    const presence = await new Journal(this.folder, id).presence();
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
    // Every panel warns of what is not on the disk, whichever conversation it shows.
    const notOnDisk = change === 'lasting' ? JSON.stringify(this.notOnDisk()) : this.announced;
    for (const shown of this.shown) {
      if (shown.replica === replica || notOnDisk !== this.announced) shown.announceChange();
    }
    this.announced = notOnDisk;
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
      await replica.exclusively(async () => {
        if (replica.unsaved.length > 0 || replica.memoryOnly || replica.fault) return;
        await this.catalogue.note(replica.journal, replica.conversation).catch(() => undefined);
      });
    }
  }

  /** Every part is first checked against the files, so that nothing erased elsewhere is written back. */
  private async buildState(): Promise<State | undefined> {
    await this.syncAll();
    if (this.shown.size > 0 && this.notOnDisk().some(({ cause }) => cause)) this.writer.writeAgainLater();
    await this.drafts.dropErased();
    await this.drafts.save();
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

  /** Takes erased text out of the index and the state, and gives sentences on where that failed. */
  private async scrub(): Promise<string[]> {
    const ofState = sweep("the editor's storage for this workspace", () => this.writer.write());
    const leftovers = await Promise.all([this.catalogue.scrub(), ofState]);
    return [...leftovers.flat(), ...(await this.drafts.saveOrRemove())];
  }
}

function rethrowCause(error: unknown): never {
  throw new Error(causeOfFileError(error), { cause: error });
}

async function explaining<T>(failure: string, task: () => Promise<T>): Promise<T> {
  try {
    return await task();
  } catch (error) {
    throw new Error(`${failure}: ${causeOfFileError(error)}.`, { cause: error });
  }
}
