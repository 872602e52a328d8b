/** What the chat needs of storage: one workspace's conversations, shared safely between windows. */
import type { Conversation } from '../../core/conversation/conversation';
import type { Attachment, Entry } from '../../core/conversation/entries';

/** A whole conversation, as it is exported, imported, recovered or kept for Undo. */
export interface ConversationRecord {
  id: string;
  entries: Entry[];
}

export interface Summary {
  id: string;
  title: string;
  /** The conversation's `activeAt`. */
  activeAt: number;
  exchanges: number;
  bytes: number;
}

/** What the user has written and not yet sent. */
export interface Draft {
  text: string;
  attachments: Attachment[];
  /** The brief of a handoff that has been drafted and not yet started. */
  handoff?: string;
}

export type Saving =
  | { kind: 'saved' }
  /** The journal cannot be written. `outgrown`: workspaceState cannot hold all that is unsaved either. */
  | { kind: 'unsaved'; cause: string; outgrown: boolean }
  | { kind: 'memory-only' }
  /** A newer Cairn wrote it. It shows as empty, and nothing is appended. */
  | { kind: 'newer-format' }
  /** It was cleared, here or in another window. It shows as empty, and nothing is appended. */
  | { kind: 'cleared' };

/** The conversation that this window shows. Its methods run one at a time, in the order of the calls. */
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
  hold(): Promise<(() => Promise<void>) | undefined>;
  isHeldElsewhere(): Promise<boolean>;
  /** Stops watching. What is unsaved or memory-only stays in the store, and can be opened again. */
  close(): Promise<void>;
}

export interface OtherWorkspace {
  key: string;
  name: string;
  location: string;
  /** Its folder or workspace file is gone. */
  missing: boolean;
  /** It has the name or the repository of this one. */
  lookalike: boolean;
  conversations: number;
}

/** A method that cannot do its work rejects with an Error whose message names the cause for the user. */
export interface Store {
  /** The conversation to show at start-up: the state's, or the newest journal if the state was lost. */
  currentId(): Promise<string | undefined>;
  /** The newest part of that conversation, from workspaceState alone, for the first paint. */
  glimpse(): ConversationRecord | undefined;
  /**
   * Opens a conversation and makes it the current one. An unknown id gives an empty conversation, which
   * is stored from its first entry on, unless `persist()` is false then. `onChange` is called after every
   * change to it, this window's or another's. Never rejects.
   */
  open(id: string, options: { persist: () => boolean; onChange: () => void }): Promise<OpenConversation>;
  draft(id: string): Draft | undefined;
  /** Written when typing pauses. A memory-only draft also removes the stored one. */
  setDraft(id: string, draft: Draft, options: { memoryOnly: boolean }): void;
  /** The newest conversation that has a draft and nothing else. No list shows it. */
  unusedWithDraft(): Promise<string | undefined>;
  /** The id that a conversation has now, since Undo gives it a new one. Undefined if it is gone. */
  locate(id: string): Promise<string | undefined>;
  /** Newest first; unsaved and memory-only ones included, empty and cleared ones not. */
  list(): Promise<Summary[]>;
  /** Undefined if it is unknown or cleared. Rejects if it has a newer format. */
  read(id: string): Promise<Entry[] | undefined>;
  /** Adds to any conversation, open or not. */
  append(id: string, entries: Entry[]): Promise<void>;
  /** Erases these messages' exchanges, and the copies that handoffs made, from every file and the state. */
  erase(id: string, messageIds: string[]): Promise<void>;
  /**
   * Erases whole conversations, with their drafts and files, and gives what they held when `keep` is set.
   * 'all' also takes those that `list` leaves out, except for newer formats.
   */
  clear(ids: string[] | 'all', options: { keep: boolean }): Promise<ConversationRecord[]>;
  /**
   * Stores a conversation from elsewhere, and gives the id that it has here. `added` is false if this
   * workspace already has all of its entries. A cleared id, or one in use with other entries, gets a new id.
   */
  adopt(record: ConversationRecord, options: { persist: boolean }): Promise<{ id: string; added: boolean }>;
  /** The other workspaces that have history, missing ones first. */
  otherWorkspaces(): Promise<OtherWorkspace[]>;
  /** That workspace's conversations, oldest first. Its files are only read. */
  readWorkspace(key: string): AsyncIterable<ConversationRecord>;
  /** Writes now what waits to be written. */
  flush(): Promise<void>;
}
