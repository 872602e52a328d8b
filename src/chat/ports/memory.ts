/** What look-ups and notes need of storage. Nothing here opens a conversation. */
import type { Conversation } from '../../core/conversation/conversation';
import type { Note } from '../../core/recall/notes';

export interface ConversationReader {
  /** The keys of the workspace's conversations. No file is opened. */
  keys(): Promise<string[]>;
  /** Undefined if it is unknown. */
  versionOf(id: string): Promise<string | undefined>;
  /** A key serves as an id, and two ids of one conversation have one key. */
  keyOf(id: string): string;
  /** Without its images. Undefined if it is unknown or cleared; rejects if it cannot be read. */
  read(id: string): Promise<{ conversation: Conversation; isDamaged: boolean } | undefined>;
}

/** Always allow: the user's leave for every conversation of the workspace to look up the others. */
export interface HistoryAccess {
  /** When it was given. Undefined if it was not, or cannot be read. */
  grantedAt(): Promise<number | undefined>;
  /** Undefined takes it back. */
  set(grantedAt: number | undefined): Promise<void>;
}

/** A method that cannot do its work rejects with an Error whose message names the cause for the user. */
export interface NoteStore {
  read(): Promise<Note[]>;
  /** Applies `change` to the notes as they are on the disk now, and gives the result. */
  change(change: (notes: Note[]) => Note[]): Promise<Note[]>;
}
