/** The page's intents on the history, and what Show History does in the same way. */
import { matchesIn } from '../../../core/conversation/find';
import type { HitPlace } from '../../../history/search/find';
import { attachChat } from '../../session/attach-chat';
import type { Editor } from '../../ports/editor';
import type { Store } from '../../ports/store';
import type { System } from '../../ports/system';
import { type NewEntry, stamp } from '../../recording/recorder';
import type { Handlers } from './intents';
import type { View } from '../view';
import type { Erasure } from '../../history/erasure';
import { HistoryScreen, type HistoryScreenNeeds } from '../history/history-screen';

const NOT_SAVED = 'This lasts only until the window closes, since cairn.history.persist is off.';

interface ChangeNeeds {
  store: Pick<Store, 'append' | 'locate'>;
  editor: Pick<Editor, 'settings'>;
  system: System;
}

export interface HistoryIntentNeeds extends HistoryScreenNeeds {
  store: Store;
  editor: Pick<Editor, 'settings' | 'run'>;
  system: System;
  erasure: Erasure;
}

export function historyHandlers(
  view: View,
  needs: HistoryIntentNeeds,
): Pick<Handlers, Extract<keyof Handlers, `history-${string}`>> {
  const { store, editor, erasure } = needs;
  const screen = new HistoryScreen(view, needs);
  /** This screen's last Delete, which its Undo brings back whatever has been cleared since. */
  let deleted: number | undefined;

  async function remove(ids: string[]): Promise<void> {
    const report = await erasure.deleteUndoably(ids);
    if (!report) return;
    deleted = report.undo;
    await screen.tellOutcome(() => ({ text: report.text, canUndo: erasure.canUndo(report.undo) }));
  }

  const changed = (): Promise<void> =>
    editor.settings()['history.persist']
      ? screen.refresh()
      : screen.tellOutcome(() => ({ text: NOT_SAVED, canUndo: false }));

  return {
    'history-search': ({ query, limit }) => screen.show(query, limit),
    'history-close': () => screen.close(),
    'history-recent': () => screen.showRecent(),
    'history-open': ({ id, place }) => openAt(view, id, place),
    'history-rename': ({ id, title }) => rename(id, title, needs).then(changed),
    'history-star': async ({ ids, on }) => {
      for (const id of ids) await change(id, { type: 'star', on }, needs);
      await changed();
    },
    'history-act': ({ ids, act }, session) => {
      if (act === 'export') return editor.run('export', ids);
      if (act === 'delete') return remove(ids);
      // A message that is sent straight after it must wait for it.
      return session.composer.inOrder(async () => {
        for (const id of ids) await attachChat(session, id, store);
      });
    },
    'history-undo': async () => {
      if (deleted === undefined) return;
      const { text } = await erasure.undoClear(deleted);
      await screen.tellOutcome(() => ({ text, canUndo: false }));
    },
  };
}

export async function openAt(view: View, id: string, place?: HitPlace): Promise<void> {
  await view.open(id);
  const { conversation } = await view.current();
  if (!place || !conversation.entry(place.item)) return;
  // Find does not look into attachments.
  const matches = place.text ? [...matchesIn(conversation, place.text)] : [];
  if (matches.some((match) => match.id === place.item)) view.presenter.find(place.text, 0, place.item);
  else view.presenter.reveal(place.item);
}

/** An empty title gives back the one that Cairn makes. */
export function rename(id: string, title: string, needs: ChangeNeeds): Promise<void> {
  return change(id, { type: 'title', text: title.trim().toWellFormed() }, needs);
}

async function change(id: string, entry: NewEntry, { store, editor, system }: ChangeNeeds): Promise<void> {
  const present = await store.locate(id);
  const persist = editor.settings()['history.persist'];
  if (present) await store.append(present, [stamp(entry, system)], { persist });
}
