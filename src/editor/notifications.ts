/** Notifications whose text stays text. The editor would make `[x](command:y)` in a name or an error a link. */
import * as vscode from 'vscode';

export function inert(text: string): string {
  return text.replaceAll('](', '] (');
}

export function showInfo(text: string): void {
  void vscode.window.showInformationMessage(inert(text));
}

export function showWarning(text: string): void {
  void vscode.window.showWarningMessage(inert(text));
}

export function showError(text: string): void {
  void vscode.window.showErrorMessage(inert(text));
}

/** For a quick pick, which would draw `$(name)` as an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll('$(', '\\$(');
}

/** Runs long work under a progress notification whose Cancel button aborts `signal`. */
export function withCancellableProgress<Result>(
  title: string,
  work: (signal: AbortSignal, advance: (share: number) => void) => Promise<Result>,
): Thenable<Result> {
  return vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: inert(title), cancellable: true },
    (progress, token) => {
      const cancelling = new AbortController();
      token.onCancellationRequested(() => cancelling.abort());
      let shown = 0;
      return work(cancelling.signal, (share) => {
        const percent = Math.floor(share * 100);
        if (percent > shown) progress.report({ increment: percent - shown });
        shown = Math.max(shown, percent);
      });
    },
  );
}
