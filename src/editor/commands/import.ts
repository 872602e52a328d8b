/** Import History, and Import from Other Tools. */
import { homedir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Chat } from '../../chat/chat';
import { recordTicks } from '../../chat/history/follow-chats';
import { type ImportReport, type Readings, withReadings } from '../../chat/history/import-report';
import { deletedAmong, findChats, recordsOf } from '../../chat/history/other-tools';
import { UNTITLED } from '../../chat/history/report';
import { describeArrival, importRecords, withNotes } from '../../chat/history/transfer';
import { readChats } from '../../chat/history/read-chats';
import type { Importer } from '../../chat/ports/importer';
import type { Store } from '../../chat/ports/store';
import type { SearchRoots } from '../../history/import/files/find-chat-files';
import type { View } from '../../chat/view/view';
import { causeOfFileError } from '../../core/file-error';
import { drained } from '../../history/import/drained';
import type { ImportResult } from '../../history/import/read-import';
import type { ImportSummary } from '../../history/import/summary';
import { plural } from '../../core/text';
import { localTime } from '../local-time';
import { inert, withCancellableProgress, withoutIcons } from '../notifications';
import type { Webviews } from '../views/webviews';
import { showReport } from './show-report';

export interface Importing {
  importer: Importer;
  /** The editor's `User` folder. */
  userFolder: string;
}

/** About as many characters as a notification shows on one line. */
const ONE_LINE = 55;
const ON_LOCAL_MACHINE =
  'Copilot keeps its chats on your own machine: run "Chat: Export Chat" and choose that file.';
const FOLLOW = 'follow';

type Needs = Pick<Chat, 'store' | 'editor' | 'system' | 'views' | 'sessions' | 'notes'>;

export async function importHistory(
  view: View,
  webviews: Webviews,
  { importer }: Importing,
  needs: Needs,
): Promise<void> {
  const [file] = (await vscode.window.showOpenDialog({ title: 'Import History', openLabel: 'Import' })) ?? [];
  if (!file) return;
  const name = file.path.split('/').at(-1) ?? '';
  const result = await unlessCancelled(`Reading ${name}`, async (signal, advance): Promise<ImportResult> => {
    try {
      const { mtime: modifiedAt } = await vscode.workspace.fs.stat(file);
      const source = file.scheme === 'file' ? file.fsPath : await vscode.workspace.fs.readFile(file);
      return readChats(importer, { file: source, modifiedAt, now: needs.system.now() }, { signal, advance });
    } catch (error) {
      return { ok: false, problem: `It could not be read: ${causeOfFileError(error)}.` };
    }
  });
  if (!result) return;
  if (!result.ok) {
    const text = inert(`${name} was not imported. ${result.problem}`);
    return void vscode.window.showErrorMessage(text, 'Choose Another File').then(chooseFileIf);
  }
  const { conversations, skipped, repairs, changes, notes } = result;
  // Cairn's own export is a backup, which comes back whole.
  const isChoice = conversations.length > 1 && result.isFromOtherTool;
  const chosen = isChoice
    ? await tick('Import History', conversations, needs.store)
    : new Set(conversations.map(({ id }) => id));
  if (!chosen) return;
  await withCancellableProgress(`Importing ${name}`, async (signal, advance) => {
    // Each leaves memory once it is stored.
    const records = drained(result.records.splice(0).filter(({ id }) => chosen.has(id)));
    const arrival = await importRecords(needs, view, records, signal, (done) => advance(done / chosen.size));
    const whole = signal.aborted ? arrival : await withNotes(arrival, needs.notes, notes);
    const readings = { read: [{ name, skipped, repairs, changes }], problems: [] };
    void showWithDetails(withReadings(describeArrival('Imported', whole, signal), readings));
  });
  await webviews.reveal(view);
}

export async function importFromTools(
  view: View,
  webviews: Webviews,
  { importer, userFolder }: Importing,
  needs: Needs,
): Promise<void> {
  // Other tools know a folder that has been renamed by its old path.
  const earlier = (await needs.store.otherWorkspaces('lookalikes').catch(() => [])).filter(
    ({ missing }) => missing,
  );
  const roots = rootsOf(
    userFolder,
    earlier.map(({ location }) => location),
  );
  const found = await unlessCancelled("Looking for this workspace's chats", (signal, advance) =>
    findChats(importer, roots, { now: needs.system.now(), signal, advance }),
  );
  if (!found) return;
  const { chats, problems } = found;
  const readings: Readings = { read: [], problems };
  if (chats.length === 0) {
    const isOverSsh = vscode.env.remoteName?.startsWith('ssh');
    const none = {
      count: 0,
      text: `No chats of other tools were found for this workspace.${isOverSsh ? ` ${ON_LOCAL_MACHINE}` : ''}`,
      isComplete: true,
    };
    if (problems.length > 0) return void showWithDetails(withReadings(none, readings));
    return void showReport(none, 'Choose a File').then(chooseFileIf);
  }
  const chosen = await tick('Import from Other Tools', chats, needs.store);
  if (!chosen) return;
  await withCancellableProgress('Importing', async (signal, advance) => {
    const ticked = chats.filter(({ id }) => chosen.has(id));
    const records = recordsOf(importer, ticked, { now: needs.system.now(), signal }, readings);
    const arrival = await importRecords(needs, view, records, signal, (done) =>
      advance(done / ticked.length),
    );
    void showWithDetails(withReadings(describeArrival('Imported', arrival, signal), readings));
    if (!signal.aborted) void offerToFollow(needs.editor);
  });
  await webviews.reveal(view);
}

async function offerToFollow(editor: Needs['editor']): Promise<void> {
  const settings = editor.settings();
  if (settings['import.follow'] || !settings['history.persist'] || editor.wasDismissed(FOLLOW)) return;
  // The editor hides a notification that is the fourth within a second.
  await sleep(1000);
  const answer = await vscode.window.showInformationMessage(
    "Keep other tools' chats up to date? Cairn then imports new chats and turns as they come, in each workspace that you open.",
    'Keep Up to Date',
    'No',
  );
  if (answer === 'No') await editor.dismiss(FOLLOW);
  else if (answer) await editor.updateSettings({ 'import.follow': true });
}

/** The editor cuts a notification to one line, unless it has a button. */
async function showWithDetails(report: ImportReport): Promise<void> {
  const { text, details } = report;
  const isOneLine = details.length === 0 && text.length <= ONE_LINE;
  if (!(await showReport(report, isOneLine ? undefined : details.length > 0 ? 'Details' : 'OK'))) return;
  if (details.length === 0) return;
  await vscode.window.showInformationMessage('What was skipped or repaired', {
    modal: true,
    detail: details.join('\n\n'),
  });
}

function chooseFileIf(isPressed: unknown): void {
  if (isPressed) void vscode.commands.executeCommand('cairn.import');
}

/** Undefined if the user cancels, or ticks none. */
async function tick(
  title: string,
  conversations: ImportSummary[],
  store: Store,
): Promise<Set<string> | undefined> {
  const deleted = await deletedAmong(store, conversations);
  const items = conversations
    .toSorted((a, b) => b.at - a.at)
    .map(({ id, title: name, at, typed, source }) => ({
      id,
      label: withoutIcons(name || UNTITLED),
      description: [deleted.has(id) && 'Deleted in Cairn', source, localTime(at), plural(typed, 'message')]
        .filter(Boolean)
        .join(' · '),
      picked: !deleted.has(id),
    }));
  const ticked = await vscode.window.showQuickPick(items, {
    title,
    placeHolder: 'Tick the conversations to import',
    canPickMany: true,
    matchOnDescription: true,
    ignoreFocusOut: true,
  });
  const ids = new Set(ticked?.map(({ id }) => id));
  if (ticked) await recordTicks(store, conversations, ids).catch(() => undefined);
  return ids.size > 0 ? ids : undefined;
}

function unlessCancelled<Result>(
  title: string,
  work: (signal: AbortSignal, advance: (share: number) => void) => Promise<Result>,
): Thenable<Result | undefined> {
  return withCancellableProgress(title, (signal, advance) =>
    work(signal, advance).catch((error: unknown) => {
      if (signal.aborted) return undefined;
      throw error;
    }),
  );
}

export function rootsOf(userFolder: string, earlierFolders: string[] = []): SearchRoots {
  const { workspaceFolders = [], workspaceFile } = vscode.workspace;
  return {
    home: homedir(),
    userFolder,
    variables: process.env,
    folders: [
      ...workspaceFolders.flatMap(({ uri }) => (uri.scheme === 'file' ? uri.fsPath : [])),
      ...earlierFolders,
    ],
    workspaceFile: workspaceFile?.fsPath,
  };
}
