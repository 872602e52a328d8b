/** Show History: the list of conversations, with search, rename and delete. */
import * as vscode from 'vscode';
import type { Chat } from '../../chat/chat';
import type { Erasure } from '../../chat/history/erasure';
import { openAt, rename } from '../../chat/view/intents/history-intents';
import { UNTITLED } from '../../chat/history/report';
import { sizeOf } from '../../chat/view/history/rows';
import { searchHistory } from '../../chat/view/history/search';
import type { View } from '../../chat/view/view';
import type { Activity } from '../../chat/view/views';
import type { Store, Summary } from '../../chat/ports/store';
import { serial } from '../../core/serial';
import type { HitPlace } from '../../history/search/find';
import type { Webviews } from '../views/webviews';
import { age } from '../local-time';
import { showInfo, withoutIcons } from '../notifications';
import { showReport } from './show-report';

const RENAME = { iconPath: new vscode.ThemeIcon('edit'), tooltip: 'Rename' };
const DELETE = { iconPath: new vscode.ThemeIcon('trash'), tooltip: 'Delete' };
const ACTIVITY_MARKS = {
  asking: '$(question) waits for your answer',
  replying: '$(loading~spin) replying',
  unread: '$(circle-filled) unread reply',
};
const MOST_HITS = 100;

type HistoryQuickRow = vscode.QuickPickItem & { summary: Summary; place?: HitPlace };
type HistoryChoiceItem = { row: HistoryQuickRow; button?: vscode.QuickInputButton };

type Needs = Pick<Chat, 'store' | 'editor' | 'system' | 'erasure' | 'views'>;

export async function showHistory(view: View, webviews: Webviews, needs: Needs): Promise<void> {
  const { store, views, erasure } = needs;
  const summaries = await store.list();
  if (summaries.length === 0) return showInfo('This workspace has no conversations yet.');
  const { id: shownId } = await view.current();
  const choice = await choose(store, summaries, (summary) =>
    describe(summary, summary.id === shownId, views.activityOf(summary.id)),
  );
  if (!choice) return;
  const { summary, place } = choice.row;
  if (choice.button) {
    await (choice.button === RENAME ? askAndRename(summary, needs) : remove(summary, erasure));
    if ((await store.list()).length > 0) await showHistory(view, webviews, needs);
    return;
  }
  await openAt(view, summary.id, place);
  await webviews.focus(view, 'message');
}

function choose(
  store: Store,
  summaries: Summary[],
  rowFor: (summary: Summary) => HistoryQuickRow,
): Promise<HistoryChoiceItem | undefined> {
  const list = vscode.window.createQuickPick<HistoryQuickRow>();
  const inTurn = serial();
  let isOpen = true;

  async function search(query: string): Promise<void> {
    const isCurrent = (): boolean => isOpen && query === list.value.trim();
    if (!isCurrent()) return;
    list.busy = query !== '';
    const hits = query ? await searchHistory(store, summaries, { query, shown: MOST_HITS }) : undefined;
    if (!isCurrent()) return;
    list.busy = false;
    list.items =
      hits?.slice(0, MOST_HITS).map(({ summary, place, excerpt }) => ({
        ...rowFor(summary),
        place,
        detail: excerpt && withoutIcons(excerpt.join('')),
      })) ?? summaries.map(rowFor);
  }

  return new Promise<HistoryChoiceItem | undefined>((resolve, reject) => {
    list.title = 'Show History';
    list.placeholder = 'Search titles and messages';
    list.onDidChangeValue((value) => inTurn(() => search(value.trim())).catch(reject));
    list.onDidAccept(() => list.selectedItems[0] && resolve({ row: list.selectedItems[0] }));
    list.onDidTriggerItemButton(({ item, button }) => resolve({ row: item, button }));
    list.onDidHide(() => resolve(undefined));
    search('').catch(reject);
    list.show();
  }).finally(() => {
    isOpen = false;
    list.dispose();
  });
}

function describe(summary: Summary, isCurrent: boolean, activity: Activity | undefined): HistoryQuickRow {
  const { title, activeAt } = summary;
  return {
    summary,
    label: withoutIcons(title || UNTITLED),
    description: [
      ...(activity ? [ACTIVITY_MARKS[activity]] : []),
      age(activeAt, Date.now()),
      sizeOf(summary),
      ...(isCurrent ? ['current'] : []),
    ].join(' · '),
    alwaysShow: true,
    buttons: [RENAME, DELETE],
  };
}

async function askAndRename({ id, title }: Summary, needs: Needs): Promise<void> {
  const typed = await vscode.window.showInputBox({
    title: 'Rename Conversation',
    prompt: 'Leave it empty to use the first message',
    value: title,
  });
  // An unchanged title would be stored as the user's own, and outlive the message that it quotes.
  if (typed !== undefined && typed !== title) await rename(id, typed, needs);
}

async function remove(summary: Summary, erasure: Erasure): Promise<void> {
  const report = await erasure.confirmAndDeleteConversation(summary);
  if (report && !report.isComplete) void showReport(report);
}
