/** Everything outside the chat that it works with. */
import type { Connection } from './models/connection';
import type { Editor } from './ports/editor';
import type { Store } from './ports/store';
import type { System } from './ports/system';
import type { Workspace } from './ports/workspace';
import type { RequestInputsReader } from './models/request-inputs';

export interface Ports {
  store: Store;
  workspace: Workspace;
  editor: Editor;
  system: System;
}

export interface Services extends Ports {
  connection: Connection;
  inputsReader: RequestInputsReader;
  /** Says that something which the panel shows may have changed. Cheap, so call it freely. */
  changed: () => void;
  /** For an exception that nobody awaits: tells the user, and logs where it came from. */
  report: (error: unknown) => void;
}
