/** One workspace's history: journals on the disk, and a bounded copy in workspaceState. */
import type {
  Adopted,
  AdoptOptions,
  ClearedConversation,
  Clearing,
  ConversationRecord,
  Draft,
  DroppedFile,
  ErasureExtras,
  FolderNotice,
  NotOnDisk,
  OpenConversation,
  OpenOptions,
  OtherWorkspace,
  Store,
  Summary,
} from '../chat/ports/store';
import type { ConversationReader, HistoryAccess, NoteStore } from '../chat/ports/memory';
import type { Entry } from '../core/conversation/entries';
import type { Job } from '../core/job';
import type { IndexingProgress } from '../history/index/indexes';
import type { AskHistory, HistoryQuestion } from '../history/questions';
import type { FollowingStore } from '../chat/ports/importer';
import { accessIn } from './access-file';
import { followingIn } from './following-file';
import { adopt, idAfter } from './adopt';
import { Drafts } from './drafts/drafts';
import { Eraser } from './erasing/eraser';
import { OldCopyEraser } from './erasing/old-copies';
import { explaining, rethrowCause } from './explaining';
import { Catalogue } from './listing/catalogue';
import { lastWrittenId, listConversations } from './listing/listing';
import { missingNotices } from './listing/missing';
import { hasArrived, recordArrival } from './moving/receipts';
import { notesIn } from './notes-file';
import { createReader } from './reader';
import { Journal } from './journal/journal';
import { type Change, NEWER_FORMAT, type Replica } from './journal/replica';
import { Replicas } from './journal/replicas';
import { WatchedConversation } from './journal/watched-conversation';
import { cachedTailOf, cachedConversationsIn } from './state-cache/cached-conversations';
import { droppedFileIn } from './state-cache/dropped-files';
import { exceedsStateLimit } from './state-cache/state-builder';
import { StateCache } from './state-cache/state-cache';
import { readState, STATE_KEY } from './state-cache/state-format';
import type { Memento } from './state-cache/state-writer';
import {
  describeWorkspace,
  folderOf,
  folderOfKey,
  keyOf,
  countedWorkspaces,
  readWorkspace,
  type WorkspaceIdentity,
} from './workspaces';

const LATEST = 30;
const NEWER_STATE = "A newer version of Cairn wrote this workspace's state. It is left as it is.";

interface StoreOptions {
  /** The history folder, and what was found on the way to it. */
  root: string;
  notices?: FolderNotice[];
  workspace: WorkspaceIdentity;
  memento: Memento;
  historyJob: Job<HistoryQuestion, unknown, IndexingProgress>;
}

export function createStore(options: StoreOptions): Store {
  return new JournalStore(options);
}

class JournalStore implements Store {
  readonly oldCopies: OldCopyEraser;
  readonly reader: ConversationReader;
  readonly access: HistoryAccess;
  readonly following: FollowingStore;
  readonly notes: NoteStore;
  readonly hasLostUnsaved: boolean;
  private readonly folder: string;
  private readonly replicas: Replicas;
  private readonly index: Catalogue;
  private readonly drafts: Drafts;
  private readonly state: StateCache;
  private readonly eraser: Eraser;
  private readonly isStateNewer: boolean;
  private readonly shown = new Set<WatchedConversation>();
  private readonly listeners = new Set<() => void>();
  private readonly missing: Promise<FolderNotice[]>;
  private earlierDrafts: Promise<void> | undefined;
  private isDescribed = false;
  private announced = '';

  constructor(private readonly options: StoreOptions) {
    const { state, isNewer } = this.readState();
    this.isStateNewer = isNewer;
    this.hasLostUnsaved = state.unsavedCut ?? false;
    this.folder = folderOf(options.root, options.workspace);
    this.missing = missingNotices(this.folder, state);
    this.index = new Catalogue(this.folder, state.titles);
    this.drafts = new Drafts(this.folder, state.drafts);
    this.replicas = new Replicas(this.folder, cachedConversationsIn(state), {
      onChange: (replica, change) => this.changed(replica, change),
      onWritten: (created) => this.describe(created),
    });
    this.state = new StateCache({
      memento: options.memento,
      workspace: keyOf(options.workspace),
      replicas: this.replicas,
      index: this.index,
      drafts: this.drafts,
      currentId: state.current?.id,
      isNewer,
      onDraftWritten: () => this.describe(false),
      needsRetry: () => this.shown.size > 0 && this.notOnDisk().some(({ cause }) => cause),
    });
    this.eraser = new Eraser(this.replicas, this.drafts, this.index, this.state);
    this.reader = createReader(this.folder, this.replicas);
    this.access = accessIn(this.folder);
    this.following = followingIn(this.folder);
    this.notes = notesIn(this.folder, () => this.describe(false));
    this.oldCopies = new OldCopyEraser(options.root, options.workspace, this.replicas);
  }

  readonly askHistory = ((name, input, options) =>
    this.options.historyJob(
      { folder: this.folder, unsaved: this.replicas.notOnDisk(), name, input },
      options,
    )) as AskHistory;

  async folderNotices(): Promise<FolderNotice[]> {
    return [...(this.options.notices ?? []), ...(await this.missing)];
  }

  async currentId(): Promise<string | undefined> {
    await this.drafts.dropErased();
    const id = this.state.currentId;
    if (id === undefined) return lastWrittenId(this.folder);
    if ((await this.presenceOf(id).catch(() => undefined)) !== 'cleared') return id;
    this.state.writer.writeSoon();
    return undefined;
  }

  setCurrent(id: string): void {
    this.state.setCurrent(id);
    this.state.writer.writeSoon();
  }

  cachedTail(): ReturnType<Store['cachedTail']> {
    return cachedTailOf(this.readState().state);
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
        this.state.writer.writeSoon();
        options.onOtherReplaced?.();
        this.announceToListeners();
      },
      onOtherGrown: () => this.announceToListeners(),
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

  async allDrafts(): Promise<Map<string, Draft>> {
    await this.drafts.loadAll();
    return this.drafts.all();
  }

  droppedFile(id: string): DroppedFile {
    return droppedFileIn(this.options.memento, id);
  }

  setDraft(id: string, draft: Draft, { memoryOnly }: { memoryOnly: boolean }): void {
    this.drafts.set(id, draft, memoryOnly);
    this.state.writer.writeWhenTypingPauses();
  }

  async unusedWithDraft(except: string[] = []): Promise<string | undefined> {
    // New Conversation waits for this, so the disk is asked only about a draft that may be one.
    await (this.earlierDrafts ??= this.drafts.loadAll());
    const candidates = (): string[] =>
      this.drafts.ids().filter((id) => !except.includes(id) && !this.index.wasListed(id));
    for (const id of candidates()) await this.drafts.load(id);
    const ids = candidates();
    const listed = ids.length === 0 ? [] : await this.list().catch(() => undefined);
    return listed && ids.find((id) => !listed.some((summary) => summary.id === id));
  }

  async locate(id: string): Promise<string | undefined> {
    const presence = await explaining('The conversation could not be read', () => this.presenceOf(id));
    if (presence === 'cleared') return this.locate(idAfter(id));
    if (presence === 'absent') await this.drafts.load(id);
    return presence === 'present' || this.drafts.get(id) ? id : undefined;
  }

  async wasDeleted(id: string): Promise<boolean> {
    return (
      (await this.presenceOf(id).catch(() => undefined)) === 'cleared' &&
      !(await this.locate(id).catch(() => id))
    );
  }

  list(): Promise<Summary[]> {
    return explaining('The history could not be listed', async () => {
      await this.state.syncAll();
      return listConversations(this.replicas, this.index);
    });
  }

  latest(): Promise<Summary[]> {
    return this.index.newest(LATEST).catch(() => []);
  }

  onChange(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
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
    return this.replicas.use(id, (replica) => replica.saveMemoryOnly());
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

  erase(id: string, entryIds: string[], also: ErasureExtras = {}): Promise<string[]> {
    return this.eraser.erase(id, entryIds, also);
  }

  clear(ids: string[] | 'all'): Promise<Clearing> {
    return this.eraser.clear(ids);
  }

  async adopt(record: ConversationRecord, { persist, ...options }: AdoptOptions): Promise<Adopted> {
    const { entries, draft } = record;
    const adopted = await adopt(this.replicas, record, persist ? 0 : entries.length, options).catch(
      rethrowCause,
    );
    // A draft comes along only once: it may have been sent or emptied here since.
    await this.drafts.load(adopted.id);
    const version = { id: record.id, at: draft?.at };
    if (!draft || (await hasArrived(this.folder, version))) return adopted;
    if (this.drafts.get(adopted.id)?.text !== draft.text || !draft.text)
      this.drafts.restore(adopted.id, draft, !persist);
    this.state.writer.writeSoon();
    if (await this.drafts.isOnDisk(adopted.id)) await recordArrival(this.folder, [version]);
    return adopted.added ? adopted : { ...adopted, added: true, grown: entries.length > 0 };
  }

  keepInMemory(id: string): () => void {
    return this.replicas.retain(id).release;
  }

  async restore(cleared: ClearedConversation): Promise<Adopted> {
    const adopted = await this.replicas
      .use(cleared.id, async (replica) => {
        await replica.revive();
        return adopt(this.replicas, cleared, cleared.withheld);
      })
      .catch(rethrowCause);
    if (cleared.draft) this.drafts.restore(adopted.id, cleared.draft, cleared.isDraftMemoryOnly);
    this.state.writer.writeSoon();
    return adopted;
  }

  otherWorkspaces(only?: 'lookalikes'): Promise<OtherWorkspace[]> {
    const { root, workspace } = this.options;
    return explaining('Other workspaces could not be listed', () => countedWorkspaces(root, workspace, only));
  }

  readWorkspace(key: string): AsyncIterable<ConversationRecord> {
    return readWorkspace(this.options.root, key);
  }

  notesOf(key: string): NoteStore {
    return notesIn(folderOfKey(this.options.root, key));
  }

  flush(): Promise<void> {
    return explaining("The editor's storage could not be written", () => this.state.writer.write());
  }

  private async presenceOf(id: string): Promise<'present' | 'cleared' | 'absent'> {
    const presence = await new Journal(this.folder, id).presence();
    const replica = this.replicas.find(id);
    if (presence !== 'absent' || !replica || replica.isNew) return presence;
    return replica.status === 'cleared' ? 'cleared' : 'present';
  }

  private changed(replica: Replica, change: Change): void {
    // Every panel warns of what is not on the disk, whichever conversation it shows.
    const notOnDisk = change === 'lasting' ? JSON.stringify(this.notOnDisk()) : this.announced;
    for (const shown of this.shown) {
      if (shown.replica === replica || notOnDisk !== this.announced) shown.announceChange();
    }
    this.announced = notOnDisk;
    if (change !== 'lasting') return;
    this.state.writer.writeSoon();
    this.announceToListeners();
  }

  private announceToListeners(): void {
    for (const listener of this.listeners) queueMicrotask(listener);
  }

  /** Save Workspace As hands the state to the new workspace, but not the journals of which it is an excerpt. */
  private readState(): ReturnType<typeof readState> {
    const read = readState(this.options.memento.get(STATE_KEY));
    const own = keyOf(this.options.workspace);
    if ((read.state.workspace ?? own) === own) return read;
    const drafts = read.state.drafts.filter(({ hasFile }) => !hasFile);
    return { ...read, state: { ...read.state, current: undefined, titles: [], drafts } };
  }

  private async describe(journalCreated: boolean): Promise<void> {
    if (this.isDescribed && !journalCreated) return;
    this.isDescribed = true;
    // Without a description the history is still found, only not by its name.
    await describeWorkspace(this.folder, this.options.workspace).catch(() => undefined);
  }
}
