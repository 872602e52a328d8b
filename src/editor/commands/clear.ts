/** Clear History, Undo Clear, and the expiry of idle conversations. */
import type { Report } from '../../chat/history/report';
import type { Erasure } from '../../chat/history/erasure';
import { pickScope } from './scope';
import { showReport } from './show-report';

export async function clearHistory(erasure: Erasure, shownId: string): Promise<void> {
  const scope = await pickScope('Clear History');
  if (scope) offerUndo(erasure, await erasure.confirmAndClear(scope === 'all' ? undefined : shownId));
}

export async function undoClear(erasure: Erasure): Promise<void> {
  void showReport(await erasure.undoClear());
}

export async function expireHistory(erasure: Erasure): Promise<void> {
  offerUndo(erasure, await erasure.expire());
}

function offerUndo(erasure: Erasure, report: Report | undefined): void {
  if (!report) return;
  void showReport(report, report.undo === undefined ? undefined : 'Undo').then(async (isPressed) => {
    if (isPressed) await showReport(await erasure.undoClear(report.undo));
  });
}
