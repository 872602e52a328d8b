/** Import History, and Recover History from Another Workspace. */
import { createHash } from 'node:crypto';
import { setImmediate as breathe } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Chat } from '../../chat/chat';
import type { Report } from '../../chat/history/report';
import {
  describeArrival,
  removableCopies,
  removeOldCopies,
  importRecords,
} from '../../chat/history/transfer';
import type { OldCopy, Store } from '../../chat/ports/store';
import { causeOfFileError } from '../../core/file-error';
import { formatCount, plural } from '../../core/text';
import { type ImportResult, MAX_IMPORT_BYTES, readImport } from '../../core/import/read-import';
import type { View } from '../../chat/view/view';
import type { Webviews } from '../views/webviews';
import { showError, showInfo, withCancellableProgress, withoutIcons } from '../notifications';
import { showReport } from './show-report';

type Needs = Pick<Chat, 'store' | 'editor' | 'report'>;

const MEGABYTE = 1024 * 1024;
/** How long reading may keep the extension host to itself. */
const TURN_MS = 16;

export async function importHistory(view: View, webviews: Webviews, needs: Needs): Promise<void> {
  const [file] = (await vscode.window.showOpenDialog({ title: 'Import History', openLabel: 'Import' })) ?? [];
  if (!file) return;
  const name = file.path.split('/').at(-1);
  await withCancellableProgress(`Importing ${name}`, async (signal, advance) => {
    const result = await read(file, signal, advance);
    if (!result) return;
    if (!result.ok) return showError(`${name} was not imported. ${result.problem}`);
    const arrival = await importRecords(needs, view, result.records, signal);
    const changes = arrival.added > 0 ? result.changes : [];
    const report = describeArrival('Imported', arrival, signal);
    void showReport({ ...report, text: [report.text, ...changes].join(' ') });
    await webviews.reveal(view);
  });
}

export async function recoverHistory(view: View, webviews: Webviews, needs: Needs): Promise<void> {
  const { store } = needs;
  const workspaces = await store.otherWorkspaces();
  if (workspaces.length === 0) return showInfo('No other workspace has a history.');
  const items = workspaces.map(({ key, name, location, missing, conversations }) => ({
    key,
    label: withoutIcons(name),
    description: `${missing ? 'missing · ' : ''}${plural(conversations, 'conversation')}`,
    detail: withoutIcons(location),
  }));
  const chosen = await vscode.window.showQuickPick(items, {
    title: 'Recover History from Another Workspace',
    placeHolder: 'Its conversations are copied here',
    matchOnDetail: true,
  });
  if (!chosen) return;
  await withCancellableProgress('Recovering history', async (signal) => {
    const report = describeArrival(
      'Recovered',
      await importRecords(needs, view, store.readWorkspace(chosen.key), signal),
      signal,
    );
    offerRemoval(store, report, await removableCopies(store, chosen.key)).catch(needs.report);
  });
  await webviews.reveal(view);
}

async function offerRemoval(store: Store, report: Report, copies: OldCopy[]): Promise<void> {
  const text = `${report.text} The other workspace keeps its copy.`;
  if (await showReport({ ...report, text }, copies.length > 0 ? 'Remove the Old Copy' : undefined))
    await showReport(await removeOldCopies(store, copies));
}

/** Undefined if the user cancels. */
async function read(
  file: vscode.Uri,
  signal: AbortSignal,
  advance: (share: number) => void,
): Promise<ImportResult | undefined> {
  let bytes: Uint8Array;
  try {
    const { size } = await vscode.workspace.fs.stat(file);
    if (size > MAX_IMPORT_BYTES) {
      return {
        ok: false,
        problem: `It is ${formatCount(Math.ceil(size / MEGABYTE))} MB, and the limit is ${MAX_IMPORT_BYTES / MEGABYTE} MB.`,
      };
    }
    bytes = await vscode.workspace.fs.readFile(file);
  } catch (error) {
    return { ok: false, problem: `It could not be read: ${causeOfFileError(error)}.` };
  }
  const reading = readImport(bytes, {
    now: Date.now(),
    digest: (text) => createHash('sha256').update(text).digest('hex'),
  });
  let turnEnd = 0;
  while (!signal.aborted) {
    const step = reading.next();
    if (step.done) return step.value;
    if (performance.now() < turnEnd) continue;
    advance(step.value);
    await breathe();
    turnEnd = performance.now() + TURN_MS;
  }
  return undefined;
}
