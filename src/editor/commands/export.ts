/** Export History. */
import { homedir } from 'node:os';
import * as v from 'valibot';
import * as vscode from 'vscode';
import type { Notes } from '../../chat/memory/notes';
import type { Store } from '../../chat/ports/store';
import { recordsToExport } from '../../chat/history/transfer';
import { causeOfFileError } from '../../core/file-error';
import { plural } from '../../core/text';
import { jsonExport } from '../../core/export/json-export';
import { markdownExport } from '../../core/export/markdown-export';
import { localTime } from '../local-time';
import { showError, showInfo, showWarning, withCancellableProgress } from '../notifications';
import { replaceFile } from '../replace-file';
import { pickScope } from './scope';

const FORMATS = [
  { label: 'Markdown', description: 'to read and share', ending: 'md' },
  { label: 'JSON', description: 'lossless, for Import History', ending: 'json' },
];

/** The conversations that the history screen has named in the command's argument. */
export function chosenIn(argument: unknown): string[] | undefined {
  return v.is(v.object({ conversations: v.array(v.string()) }), argument)
    ? argument.conversations
    : undefined;
}

export async function exportHistory(
  store: Store,
  allNotes: Notes,
  shownId: string,
  today: string,
  /** Those that were chosen in the history screen, newest first. */
  chosen?: string[],
): Promise<void> {
  const title = 'Export History';
  const scope = chosen ?? (await pickScope(title));
  const ids = chosen?.toReversed() ?? [shownId];
  const format = scope && (await vscode.window.showQuickPick(FORMATS, { title }));
  if (!scope || !format) return;
  const { records, unread } = await recordsToExport(store, scope === 'all' ? undefined : ids);
  if (unread.length > 0)
    showWarning(`${plural(unread.length, 'conversation')} cannot be exported. ${unread[0]}`);
  const notes =
    format.ending === 'json'
      ? (await allNotes.refresh()).filter((note) => scope === 'all' || ids.includes(note.conversation ?? ''))
      : [];
  if (records.length + notes.length === 0) return showInfo('There is nothing to export yet.');

  // Not in the workspace, where it could be committed, or read by a model.
  const folder = vscode.Uri.file(homedir());
  const target = await vscode.window.showSaveDialog({
    title,
    defaultUri: vscode.Uri.joinPath(folder, `cairn-${today}.${format.ending}`),
    filters: { [format.label]: [format.ending] },
  });
  if (!target) return;

  const chunks =
    format.ending === 'json'
      ? jsonExport(records, notes)
      : markdownExport(records, { formatTime: localTime });
  await withCancellableProgress('Exporting', async (signal) => {
    try {
      if (target.scheme === 'file') await replaceFile(target.fsPath, chunks, signal);
      else await vscode.workspace.fs.writeFile(target, Buffer.from([...chunks].join('')));
      showInfo(`Exported ${plural(records.length, 'conversation')} to ${target.fsPath}.`);
    } catch (error) {
      if (!signal.aborted) showError(`Could not write ${target.fsPath}: ${causeOfFileError(error)}.`);
    }
  });
}
