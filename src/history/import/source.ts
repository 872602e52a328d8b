/** What Cairn has to know of another tool: how its files look, how to read them, and where they are. */
import type { JsonObject } from './json-values';
import type { RepairLog } from './report';
import type { Transcript } from './transcript';

export interface ImportSource {
  /** The tool's name as users know it. Conversation ids are made from it, so it must not change. */
  name: string;
  /** Its records have a role, as those of a plain list do. Other sources are not offered such a file. */
  storesPlainMessages?: boolean;
  /** Its file may be an object with "messages", as a plain list may. Other sources are not offered such a file. */
  wrapsMessages?: boolean;
  recognises(sample: Sample): boolean;
  read(file: SourceFile): void;
  /** Absent for a tool that keeps no files on the user's machine. */
  places?(roots: Roots): ChatFolder[];
}

/** The start of a file. The last record may be incomplete. */
export interface Sample {
  text: string;
  records: JsonObject[];
}

export interface SourceFile {
  /** Empty unless the file is on this machine's disk. */
  readonly path: string;
  readonly sample: Sample;
  readonly report: RepairLog;
  /** The file's value, or each member if it is a list. */
  records(): JsonObject[];
  /** For a log, which has a record on each line and is never all in memory. Damaged lines are counted. */
  forEachLogRecord(visit: (record: JsonObject) => void, otherLog?: Uint8Array): void;
  text(): string;
  forEachLine(visit: (line: string) => void): void;
  /** Adds a conversation to the import. `key` tells it from the tool's others, and stays the same as it grows. */
  add(key: string, transcript: Transcript): void;
}

export interface Roots {
  home: string;
  /** The editor's `User` folder. */
  userFolder: string;
  /** Environment variables, some of which move a tool's folder. */
  variables: Readonly<Record<string, string | undefined>>;
  /** The workspace's folders, as paths. */
  folders: readonly string[];
}

export interface ChatFolder {
  root: string;
  /** From the root to the chat files: a relative path, or a pattern for one name, at each step. */
  steps: (string | RegExp)[];
  /** The first that names a folder decides. A place inside the workspace needs none. */
  ties?: Tie[];
  /** Finds a chat's id in a file's name. Of the files with one id, only the last by name is current. */
  chatId?: RegExp;
}

/** Gives the path or URI of a chat file's workspace, or an empty string if it cannot tell. */
export type Tie =
  | { fromStart: (text: string) => string }
  /** `index` is the path of a JSON or text file from the chat's folder. `names` is the chat's path from its end. */
  | {
      index: string | ((chatName: string) => string);
      fromIndex: (index: unknown, names: string[]) => string;
    };
