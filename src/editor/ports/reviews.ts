/** Review: changes in the diff editor. Review all has them in one tab, with Apply and Discard in its title bar. */
import * as vscode from 'vscode';
import type { Documents, FileChange } from '../../chat/ports/documents';
import { isMultiDiff, urisOf } from '../views/snapshot-tabs';
import { SNAPSHOT_SCHEME, type Snapshots } from '../views/snapshots';

const ONE_FILE = ' ↔ proposed';
const ALL_FILES = 'Proposed changes';

type Settle = Parameters<Documents['showChanges']>[1];

export class Reviews implements vscode.Disposable {
  private settle: Settle;
  private hasButtons = false;
  private readonly registered = vscode.Disposable.from(
    ...(['apply', 'discard'] as const).map((how) =>
      vscode.commands.registerCommand(`cairn.review.${how}`, async () => {
        const { settle } = this;
        await this.close([]);
        await settle?.(how);
      }),
    ),
    vscode.window.tabGroups.onDidChangeTabs(() => this.showButtons()),
    vscode.window.tabGroups.onDidChangeTabGroups(() => this.showButtons()),
  );

  constructor(private readonly snapshots: Snapshots) {}

  async show(changes: FileChange[], settle: Settle): Promise<void> {
    await this.close(changes);
    if (settle) return this.showAll(changes, settle);
    for (const change of changes)
      // Not a preview, which would take the place of the file's own tab if that is one.
      await this.snapshots.show(sidesOf(change), (uris) =>
        vscode.commands.executeCommand('vscode.diff', ...uris, change.name + ONE_FILE, { preview: false }),
      );
  }

  /** The reviews of these files, and that of all. */
  async close(changes: FileChange[]): Promise<void> {
    const { tabGroups } = vscode.window;
    const isReview = (tab: vscode.Tab): boolean =>
      isOfAll(tab) ||
      (tab.input instanceof vscode.TabInputTextDiff &&
        changes.some(({ name }) => tab.label === name + ONE_FILE));
    const reviews = tabGroups.all.flatMap(({ tabs }) => tabs).filter(isReview);
    this.settle = undefined;
    if (reviews.length > 0) await tabGroups.close(reviews, true);
  }

  dispose(): void {
    this.registered.dispose();
  }

  private async showAll(changes: FileChange[], settle: Settle): Promise<void> {
    this.settle = settle;
    await this.snapshots.show(changes.flatMap(sidesOf), async (uris) => {
      const rows = changes.map(({ before, after }, at) => {
        const [left, right] = uris.slice(2 * at);
        return [right, before === undefined ? undefined : left, after === undefined ? undefined : right];
      });
      await vscode.commands.executeCommand('vscode.changes', ALL_FILES, rows);
      await vscode.commands.executeCommand('workbench.action.keepEditor');
    });
    this.showButtons();
  }

  private showButtons(): void {
    if (!this.settle && !this.hasButtons) return;
    const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
    this.hasButtons = !!this.settle && !!tab && isOfAll(tab);
    void vscode.commands.executeCommand('setContext', 'cairn.isReviewing', this.hasButtons);
  }
}

function isOfAll(tab: vscode.Tab): boolean {
  return (
    isMultiDiff(tab.input) &&
    tab.label.startsWith(ALL_FILES) &&
    urisOf(tab).every(({ scheme }) => scheme === SNAPSHOT_SCHEME)
  );
}

function sidesOf({
  name,
  movedTo,
  before = '',
  after = '',
}: FileChange): { name: string; content: string; keepsFolders: true }[] {
  return [
    { name, content: before, keepsFolders: true },
    { name: movedTo?.name ?? name, content: after, keepsFolders: true },
  ];
}
