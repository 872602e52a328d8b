/** Clear History, Undo Clear, and the expiry of idle conversations. */
import * as vscode from 'vscode';
import type { Report } from '../../chat/history/report';
import type { Erasure } from '../../chat/history/erasure';
import { pickScope } from './scope';
import { showReport } from './show-report';

export async function clearHistory(erasure: Erasure, shownId: string): Promise<void> {
  const scope = await pickScope('Clear History');
  if (scope) void offerUndo(await erasure.confirmAndClear(scope === 'all' ? undefined : shownId));
}

export async function undoClear(erasure: Erasure): Promise<void> {
  void showReport(await erasure.undoClear());
}

export async function expireHistory(erasure: Erasure): Promise<void> {
  void offerUndo(await erasure.expire());
}

async function offerUndo(report: Report | undefined): Promise<void> {
  if (report && (await showReport(report, report.count > 0 ? 'Undo' : undefined)))
    await vscode.commands.executeCommand('cairn.undoClear');
}
