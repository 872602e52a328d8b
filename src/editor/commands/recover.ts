/** Recover History from Another Workspace. */
import * as vscode from 'vscode';
import type { Chat } from '../../chat/chat';
import type { Report } from '../../chat/history/report';
import {
  contentsOf,
  describeArrival,
  importRecords,
  removableCopies,
  removeOldCopies,
  withNotes,
} from '../../chat/history/transfer';
import type { OldCopy, Store } from '../../chat/ports/store';
import type { View } from '../../chat/view/view';
import type { Webviews } from '../views/webviews';
import { showInfo, withCancellableProgress, withoutIcons } from '../notifications';
import { showReport } from './show-report';

type Needs = Pick<Chat, 'store' | 'editor' | 'system' | 'views' | 'sessions' | 'notes' | 'report'>;

export async function recoverHistory(view: View, webviews: Webviews, needs: Needs): Promise<void> {
  const { store } = needs;
  const workspaces = await store.otherWorkspaces();
  if (workspaces.length === 0) return showInfo('No other workspace has a history.');
  const items = workspaces.map(({ key, name, location, missing, ...counts }) => ({
    key,
    label: withoutIcons(name),
    description: `${missing ? 'missing · ' : ''}${contentsOf(counts)}`,
    detail: withoutIcons(location),
  }));
  const chosen = await vscode.window.showQuickPick(items, {
    title: 'Recover History from Another Workspace',
    placeHolder: 'Its conversations are copied here',
    matchOnDetail: true,
  });
  if (!chosen) return;
  await withCancellableProgress('Recovering history', async (signal) => {
    const arrival = await importRecords(needs, view, store.readWorkspace(chosen.key), signal);
    const whole = signal.aborted
      ? arrival
      : await withNotes(arrival, needs.notes, store.notesOf(chosen.key).read());
    const report = describeArrival('Recovered', whole, signal);
    offerRemoval(store, report, await removableCopies(store, chosen.key)).catch(needs.report);
  });
  await webviews.reveal(view);
}

async function offerRemoval(store: Store, report: Report, copies: OldCopy[]): Promise<void> {
  const text = `${report.text} The other workspace keeps its copy.`;
  if (await showReport({ ...report, text }, copies.length > 0 ? 'Remove the Old Copy' : undefined))
    await showReport(await removeOldCopies(store, copies));
}
