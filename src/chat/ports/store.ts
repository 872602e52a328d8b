/** What the chat needs of storage: one workspace's conversations, shared safely between windows. */
import type { FollowingStore } from './importer';
import type { Conversation } from '../../core/conversation/conversation';
import type { Attachment, Entry } from '../../core/conversation/entries';
import type { HandoffState } from '../../core/handoff/draft';
import type { AskHistory } from '../../history/questions';
import type { ConversationReader, HistoryAccess, NoteStore } from './memory';

/** A whole conversation, as it is exported, imported, recovered or kept for Undo. */
export interface ConversationRecord {
  id: string;
  entries: Entry[];
  /** No export holds it. A draft that has no conversation yet comes without entries. */
  draft?: Draft & { at?: number };
}

export interface Summary {
  id: string;
  title: string;
  /** The conversation's `activeAt`. */
  activeAt: number;
  exchanges: number;
  bytes: number;
  milestones: number;
  lastMilestone?: string;
  /** The other tool that it was imported from. */
  source?: string;
  /** The conversation that it came from. */
  origin?: { id: string; by: 'handoff' | 'fork' };
  starred?: boolean;
  /** When an import last brought messages to it. */
  arrivedAt?: number;
}

/** What the user has written and not yet sent. */
export interface Draft {
  text: string;
  attachments: Attachment[];
  /** The brief of a handoff that has been drafted and not yet started. */
  handoff?: string;
  handoffState?: HandoffState;
}

/** The active file that the user does not want sent, as fingerprints of its name and its selection. */
export interface DroppedFile {
  get(): string[] | undefined;
  set(marks: string[] | undefined): void;
}

export type Saving =
  | { kind: 'saved' }
  /** The journal cannot be written. `outgrown`: workspaceState cannot hold all that is unsaved either. */
  | { kind: 'unsaved'; cause: string; exceedsStateLimit: boolean }
  /** Saving is off, or it was and what came then has not been saved since. */
  | { kind: 'memory-only' }
  /** A newer Cairn wrote something that must be understood. It can be read, and nothing is appended. */
  | { kind: 'newer-format' }
  /** It was cleared, here or in another window. It shows as empty, and nothing is appended. */
  | { kind: 'cleared' };

/** A conversation that a session has open. Its methods run one at a time, in the order of the calls. */
export interface OpenConversation {
  readonly id: string;
  /** Grows in place. It is a new object after an erasure, or when the journal's order differed. */
  readonly conversation: Conversation;
  readonly saving: Saving;
  /** Sentences for the user on what could not be read, or came back only in part. */
  readonly problems: readonly string[];
  /** Takes in what the journal has gained, then adds the entries. Never rejects: see `saving`. */
  append(entries: Entry[]): Promise<void>;
  /** Takes in what the journal has gained, and saves what is unsaved if it now can. Never rejects. */
  refresh(): Promise<void>;
  /**
   * Claims the right to run one exchange, and gives the function that ends the claim; undefined while
   * another live window has it. Granted when the disk cannot be written, so that the chat goes on.
   */
  lockForReply(): Promise<(() => Promise<void>) | undefined>;
  isLockedElsewhere(): Promise<boolean>;
  /** Stops watching. What is unsaved or memory-only stays in the store, and can be opened again. */
  close(): Promise<void>;
}

export interface OpenOptions {
  persist: () => boolean;
  /** Called after every change to it, this window's or another's. */
  onChange: () => void;
  /** Another conversation was created, rewritten or cleared. */
  onOtherReplaced?: () => void;
}

export interface OtherWorkspace {
  key: string;
  name: string;
  location: string;
  /** Its folder or workspace file is gone. */
  missing: boolean;
  /** It is one of this workspace's folders, or it is missing and seems to be this workspace under an earlier name. */
  lookalike: boolean;
  conversations: number;
  drafts: number;
}

/** A conversation of which the journal lacks a part. */
export interface NotOnDisk {
  id: string;
  title: string;
  /** Why it could not be written. */
  cause?: string;
  /** It has entries that came while saving was off. */
  memoryOnly: boolean;
}

export interface AdoptOptions {
  persist: boolean;
  /** For an import or a recovery: the time from which `keepDays` counts. */
  arrivedAt?: number;
  /** One that the user has deleted stays deleted. */
  unlessDeleted?: boolean;
  /** Stops it between two exchanges. What is stored by then stays. */
  signal?: AbortSignal;
  /** Is told the share that is stored. */
  advance?: (share: number) => void;
  /** Nothing is added to a conversation in the middle of a reply. */
  isReplying?: (id: string) => boolean;
}

export interface Adopted {
  /** The id that it has here. */
  id: string;
  /** False if this workspace already had all of its entries. */
  added: boolean;
  /** It was here already, and gained what it lacked. */
  grown?: boolean;
  /** Why it is not on the disk yet. */
  unsaved?: string;
}

export interface ClearedConversation extends ConversationRecord {
  /** How many of its last entries came while saving was off. */
  withheld: number;
  isDraftMemoryOnly: boolean;
}

export interface ErasedParts {
  ids: string[];
  briefLines: string[];
}

export interface ErasureExtras {
  briefLines?: string[];
  changeDraft?: (draft: Draft) => Draft;
}

export interface Clearing {
  cleared: ClearedConversation[];
  /** The cause for each conversation that stays whole. */
  refusals: string[];
  /** Sentences on erased text that could not be removed. */
  leftovers: string[];
}

/** A conversation in another workspace's history that is also in this one. */
export interface OldCopy {
  key: string;
  location: string;
  id: string;
}

export interface OldCopies {
  /** The copies of these conversations; with `message`, only those that hold it. */
  of(ids: string[] | 'all', message?: string): Promise<OldCopy[]>;
  /** Erases the copy, or only `parts` from each conversation of its workspace. Never rejects: gives sentences on what stays. */
  erase(copy: OldCopy, parts?: ErasedParts): Promise<string[]>;
  /** Whether this workspace has all of it on the disk. */
  isRedundant(copy: OldCopy): Promise<boolean>;
  /** Removes the notes and the drafts of that workspace which have arrived here. Rejects if it cannot. */
  removeNotesAndDrafts(key: string): Promise<void>;
}

/** What the user must know about the history folder. */
export interface FolderNotice {
  id: string;
  text: string;
  /** Dismissing it holds for good. */
  once?: boolean;
}

/** A method that cannot do its work rejects with an Error whose message names the cause for the user. */
export interface Store {
  readonly oldCopies: OldCopies;
  readonly reader: ConversationReader;
  /** It also sees what only this window holds. */
  readonly askHistory: AskHistory;
  readonly access: HistoryAccess;
  readonly following: FollowingStore;
  readonly notes: NoteStore;
  /** Another workspace's notes, for Recover. */
  notesOf(key: string): NoteStore;
  /** At start-up, workspaceState said that it could not hold all that was unsaved. */
  readonly hasLostUnsaved: boolean;
  /** Never rejects. */
  folderNotices(): Promise<FolderNotice[]>;
  /** The conversation to show at start-up: the state's, or the newest journal if the state was lost. */
  currentId(): Promise<string | undefined>;
  /** Makes it the one that workspaceState holds, and that `currentId` gives at the next start. */
  setCurrent(id: string): void;
  /** The newest part of that conversation, from workspaceState alone, for the first paint. */
  cachedTail(): (ConversationRecord & { title?: string }) | undefined;
  /**
   * An unknown id gives an empty conversation, which
   * is stored from its first entry on. Nothing is stored while `persist()` is false. Never rejects.
   */
  open(id: string, options: OpenOptions): Promise<OpenConversation>;
  draft(id: string): Draft | undefined;
  /** By the key of its conversation. */
  allDrafts(): Promise<Map<string, Draft>>;
  droppedFile(id: string): DroppedFile;
  /** Written when typing pauses, with its secrets masked. A memory-only draft leaves the stored one as it is. */
  setDraft(id: string, draft: Draft, options: { memoryOnly: boolean }): void;
  /** The newest conversation that has a draft and nothing else. No list shows it. */
  unusedWithDraft(except: string[]): Promise<string | undefined>;
  /** The id that a conversation has now: an earlier release's Undo gave it a new one. Undefined if it is gone. */
  locate(id: string): Promise<string | undefined>;
  /** It was here, and was cleared or deleted. Never rejects. */
  wasDeleted(id: string): Promise<boolean>;
  /** Newest first; unsaved and memory-only ones included, empty and cleared ones not. */
  list(): Promise<Summary[]>;
  /** The newest that are known without a look at every file. It may miss some. Never rejects. */
  latest(): Promise<Summary[]>;
  /** `listener` is called when `list` may have changed. Gives the function that stops that. */
  onChange(listener: () => void): () => void;
  /** Undefined if it is unknown or cleared. */
  read(id: string): Promise<Entry[] | undefined>;
  notOnDisk(): NotOnDisk[];
  /** Whether workspaceState cannot hold all that is unsaved either. */
  exceedsStateLimit(): boolean;
  /** Saves what came while saving was off. Never rejects: see `notOnDisk`. */
  save(id: string): Promise<void>;
  /** Adds to any conversation, open or not. */
  append(id: string, entries: Entry[], options: { persist: boolean }): Promise<void>;
  /**
   * Erases these entries of one conversation, a message with its exchange, from every file and the state. Its drafted
   * brief goes too, unless `changeDraft` keeps it. If it rejects, the entries are still there.
   * Gives sentences on erased text that could not be removed.
   */
  erase(id: string, entryIds: string[], also?: ErasureExtras): Promise<string[]>;
  /**
   * Erases whole conversations, with their drafts and files. 'all' also takes those that `list` leaves out.
   * If it rejects, nothing was erased.
   */
  clear(ids: string[] | 'all'): Promise<Clearing>;
  /**
   * Stores a conversation from elsewhere, or adds what it has gained there. It gets a new id if its own is
   * in use for other words, or was cleared and saving is off.
   * Rejects with the cause alone, as a clause.
   */
  adopt(record: ConversationRecord, options: AdoptOptions): Promise<Adopted>;
  /** What is read or stored of the conversation stays in memory until the result is called, once. */
  keepInMemory(id: string): () => void;
  /** Like `adopt`, with the draft. What had never been on the disk does not get there. */
  restore(cleared: ClearedConversation): Promise<Adopted>;
  /** The other workspaces that have history, lookalikes and missing ones first. */
  otherWorkspaces(only?: 'lookalikes'): Promise<OtherWorkspace[]>;
  /** That workspace's conversations, oldest first. Its files are only read. */
  readWorkspace(key: string): AsyncIterable<ConversationRecord>;
  /** Writes now what waits to be written. */
  flush(): Promise<void>;
}
