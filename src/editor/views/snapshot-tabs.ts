/** The tabs that show a snapshot. Apart from the snapshots themselves, since activation needs it. */
import * as vscode from 'vscode';

export const SNAPSHOT_SCHEME = 'cairn-snapshot';

/** The API has no class for it yet. */
export function isMultiDiff(input: unknown): input is { textDiffs: vscode.TabInputTextDiff[] } {
  return typeof input === 'object' && input !== null && 'textDiffs' in input;
}

export function urisOf({ input }: vscode.Tab): vscode.Uri[] {
  if (input instanceof vscode.TabInputTextDiff) return [input.original, input.modified];
  if (isMultiDiff(input)) return input.textDiffs.flatMap(({ original, modified }) => [original, modified]);
  const hasUri =
    input instanceof vscode.TabInputText ||
    input instanceof vscode.TabInputCustom ||
    input instanceof vscode.TabInputNotebook;
  return hasUri ? [input.uri] : [];
}

/** A snapshot lives in memory, so a tab that a reload brings back has nothing to show. */
export function closeRestoredSnapshots(): void {
  const { tabGroups } = vscode.window;
  const restored = tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .filter((tab) => urisOf(tab).some(({ scheme }) => scheme === SNAPSHOT_SCHEME));
  if (restored.length > 0) void tabGroups.close(restored, true);
}

export function isSnapshotActive(): boolean {
  const tabs = vscode.window.tabGroups.all.flatMap(({ activeTab }) => activeTab ?? []);
  return tabs.flatMap(urisOf).some(({ scheme }) => scheme === SNAPSHOT_SCHEME);
}
