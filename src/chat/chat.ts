/** Puts one window's chat together. Only the editor's adapters and the tests see the whole of it. */
import { endpointOf } from '../core/endpoint';
import type { Envelope } from '../protocol/updates';
import { Erasure } from './history/erasure';
import { Access } from './memory/access';
import { indexWhenIdle } from './memory/indexing';
import { Notes } from './memory/notes';
import type { Connections } from './models/connections';
import type { Editor } from './ports/editor';
import type { Store } from './ports/store';
import type { System } from './ports/system';
import type { Workspace } from './ports/workspace';
import { Milestones } from './session/milestones';
import { Sessions } from './session/sessions';
import { Views } from './view/views';

export interface Ports {
  store: Store;
  workspace: Workspace;
  editor: Editor;
  system: System;
  connections: Connections;
}

export interface Chat extends Ports {
  sessions: Sessions;
  views: Views;
  access: Access;
  notes: Notes;
  erasure: Erasure;
  milestones: Milestones;
  /** For an exception that nobody awaits: tells the user, and logs where it came from. */
  report: (error: unknown) => void;
  dispose: () => Promise<void>;
}

export function createChat(ports: Ports, postToSideBar: (envelope: Envelope) => void): Chat {
  const { store, editor, system, connections } = ports;
  const report = (error: unknown): void => {
    const known = error instanceof Error ? error : new Error(String(error));
    // The log gets the stack without the message, which may quote the user.
    const frames = (known.stack ?? '').split('\n').filter((line) => /^\s+at .*:\d+:\d+\)?$/.test(line));
    system.log([known.name, ...frames].join('\n'));
    editor.showError(known.message);
  };
  connections.remembered.noteEarlierServers(endpointOf(editor.settings())).catch(report);
  const stopIndexing = indexWhenIdle(store);
  const access = new Access(store.access, editor, () => {
    for (const session of sessions.all()) session.refreshSources().then(() => session.changed(), report);
  });
  const notes = new Notes(store.notes, editor, system, () =>
    sessions.all().forEach((each) => each.changed()),
  );
  const sessions: Sessions = new Sessions({ ...ports, access, notes, report });
  const views = new Views(
    { sessions, store, editor, connections, notes, report, newId: () => system.newId() },
    postToSideBar,
  );
  return {
    ...ports,
    sessions,
    views,
    access,
    notes,
    report,
    erasure: new Erasure({ store, editor, system, sessions, views, notes }),
    milestones: new Milestones(sessions, store, () => views.lastUsed.current()),
    dispose: async () => {
      stopIndexing();
      await Promise.all(views.all().map((view) => view.close()));
      await sessions.dispose();
      await store.flush();
    },
  };
}
