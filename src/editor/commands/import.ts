/** Import History, and Import from Other Tools. */
import { homedir } from 'node:os';
import * as vscode from 'vscode';
import type { Chat } from '../../chat/chat';
import { findChats, recordsOf } from '../../chat/history/other-tools';
import { UNTITLED } from '../../chat/history/report';
import { type Arrival, describeArrival, importRecords, withNotes } from '../../chat/history/transfer';
import type { Importer, SearchRoots } from '../../chat/ports/importer';
import type { View } from '../../chat/view/view';
import { causeOfFileError } from '../../core/file-error';
import type { ImportResult } from '../../core/import/read-import';
import type { ImportSummary } from '../../core/import/summary';
import { plural } from '../../core/text';
import { localTime } from '../local-time';
import { showError, withCancellableProgress, withoutIcons } from '../notifications';
import type { Webviews } from '../views/webviews';
import { showReport } from './show-report';

export interface Importing {
  load: () => Promise<Importer>;
  /** The editor's `User` folder. */
  userFolder: string;
}

type Needs = Pick<Chat, 'store' | 'editor' | 'system' | 'views' | 'notes'>;

export async function importHistory(
  view: View,
  webviews: Webviews,
  { load }: Importing,
  needs: Needs,
): Promise<void> {
  const [file] = (await vscode.window.showOpenDialog({ title: 'Import History', openLabel: 'Import' })) ?? [];
  if (!file) return;
  const name = file.path.split('/').at(-1);
  const result = await unlessCancelled(`Reading ${name}`, async (signal, advance): Promise<ImportResult> => {
    let stats: vscode.FileStat;
    try {
      stats = await vscode.workspace.fs.stat(file);
    } catch (error) {
      return { ok: false, problem: `It could not be read: ${causeOfFileError(error)}.` };
    }
    const source = { path: file.fsPath, size: stats.size, modifiedAt: stats.mtime };
    const elsewhere = file.scheme !== 'file' && { load: () => vscode.workspace.fs.readFile(file) };
    return (await load()).readChatFile(
      { ...source, ...elsewhere },
      { now: needs.system.now(), signal, advance },
    );
  });
  if (!result) return;
  if (!result.ok) return showError(`${name} was not imported. ${result.problem}`);
  const { conversations, changes, notes } = result;
  // Cairn's own export is a backup, which comes back whole.
  const isChoice = conversations.length > 1 && result.isFromOtherTool;
  const chosen = isChoice
    ? await tick('Import History', conversations)
    : new Set(conversations.map(({ id }) => id));
  if (!chosen) return;
  await withCancellableProgress(`Importing ${name}`, async (signal, advance) => {
    const records = result.records.filter(({ id }) => chosen.has(id));
    const arrival = await importRecords(needs, view, records, signal, (done) =>
      advance(done / records.length),
    );
    report(signal.aborted ? arrival : await withNotes(arrival, needs.notes, notes), changes, signal);
  });
  await webviews.reveal(view);
}

export async function importFromTools(
  view: View,
  webviews: Webviews,
  importing: Importing,
  needs: Needs,
): Promise<void> {
  const importer = await importing.load();
  const found = await unlessCancelled("Looking for this workspace's chats", (signal, advance) =>
    findChats(importer, rootsOf(importing.userFolder), { now: needs.system.now(), signal, advance }),
  );
  if (!found) return;
  const { chats, problems } = found;
  if (chats.length === 0) {
    const text =
      'No chats of other tools were found for this workspace. Import History takes a file that you choose.';
    return void showReport({
      count: 0,
      text: [text, ...problems].join(' '),
      isComplete: problems.length === 0,
    });
  }
  const chosen = await tick('Import from Other Tools', chats);
  if (!chosen) return;
  await withCancellableProgress('Importing', async (signal, advance) => {
    const remarks = { changes: [], problems };
    const ticked = chats.filter(({ id }) => chosen.has(id));
    const records = recordsOf(importer, ticked, { now: needs.system.now(), signal }, remarks);
    const arrival = await importRecords(needs, view, records, signal, (done) =>
      advance(done / ticked.length),
    );
    report({ ...arrival, problems: [...(arrival.problems ?? []), ...problems] }, remarks.changes, signal);
  });
  await webviews.reveal(view);
}

function report(arrival: Arrival, changes: string[], signal: AbortSignal): void {
  const described = describeArrival('Imported', arrival, signal);
  void showReport({
    ...described,
    text: [described.text, ...(described.count > 0 ? changes : [])].join(' '),
  });
}

/** Undefined if the user cancels, or ticks none. */
async function tick(title: string, conversations: ImportSummary[]): Promise<Set<string> | undefined> {
  const items = conversations
    .toSorted((a, b) => b.at - a.at)
    .map(({ id, title: name, at, typed, source }) => ({
      id,
      label: withoutIcons(name || UNTITLED),
      description: [source, localTime(at), plural(typed, 'message')].join(' · '),
      picked: true,
    }));
  const ticked = await vscode.window.showQuickPick(items, {
    title,
    placeHolder: 'Tick the conversations to import',
    canPickMany: true,
    matchOnDescription: true,
    ignoreFocusOut: true,
  });
  return ticked?.length ? new Set(ticked.map(({ id }) => id)) : undefined;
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

function rootsOf(userFolder: string): SearchRoots {
  const { workspaceFolders = [], workspaceFile } = vscode.workspace;
  return {
    home: homedir(),
    userFolder,
    variables: process.env,
    folders: workspaceFolders.flatMap(({ uri }) => (uri.scheme === 'file' ? uri.fsPath : [])),
    workspaceFile: workspaceFile?.fsPath,
  };
}
