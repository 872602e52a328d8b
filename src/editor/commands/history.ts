/** Show History: the list of conversations, with search, rename and delete. */
import * as vscode from 'vscode';
import type { Chat } from '../../chat/chat';
import type { Erasure } from '../../chat/history/erasure';
import { openAt, rename } from '../../chat/history/history-intents';
import { UNTITLED } from '../../chat/history/report';
import { sizeOf } from '../../chat/history/rows';
import { excerptOf, type HistorySearch, type Place } from '../../chat/history/search';
import type { View } from '../../chat/view/view';
import type { Activity } from '../../chat/view/views';
import type { Summary } from '../../chat/ports/store';
import { readQuery } from '../../core/search/query';
import type { Webviews } from '../views/webviews';
import { age } from '../local-time';
import { showInfo, withoutIcons } from '../notifications';
import { showReport } from './show-report';

const RENAME = { iconPath: new vscode.ThemeIcon('edit'), tooltip: 'Rename' };
const DELETE = { iconPath: new vscode.ThemeIcon('trash'), tooltip: 'Delete' };
const ACTIVITY_MARKS = { replying: '$(loading~spin) replying', unread: '$(circle-filled) unread reply' };
const MOST_HITS = 100;

type Row = vscode.QuickPickItem & { summary: Summary; place?: Place };
type Choice = { row: Row; button?: vscode.QuickInputButton };

type Needs = Pick<Chat, 'store' | 'editor' | 'system' | 'erasure' | 'views' | 'search'>;

export async function showHistory(view: View, webviews: Webviews, needs: Needs): Promise<void> {
  const { store, views, erasure } = needs;
  const summaries = await store.list();
  if (summaries.length === 0) return showInfo('This workspace has no conversations yet.');
  const { id: shownId } = await view.current();
  const choice = await choose(needs.search, summaries, (summary) =>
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
  history: HistorySearch,
  summaries: Summary[],
  rowFor: (summary: Summary) => Row,
): Promise<Choice | undefined> {
  const list = vscode.window.createQuickPick<Row>();
  let searching = new AbortController();

  /** Titles match at once; matches in the text join them as the scan finds them. */
  async function search(text: string): Promise<void> {
    searching.abort();
    const { signal } = (searching = new AbortController());
    const query = readQuery(text);
    list.busy = query.length > 0;
    if (query.length === 0) return void (list.items = summaries.map(rowFor));
    let isFirst = true;
    for await (const { hits, left } of history.search(summaries, query, signal)) {
      // A row that the user has moved to stays active while more hits come.
      const active =
        isFirst || list.activeItems[0] === list.items[0] ? undefined : list.activeItems[0]?.summary;
      list.items = hits.slice(0, MOST_HITS).map((hit) => {
        const found = excerptOf(hit, query);
        return {
          ...rowFor(hit.summary),
          place: found?.place,
          detail: found && withoutIcons(found.excerpt.join('')),
        };
      });
      if (active) list.activeItems = list.items.filter(({ summary }) => summary === active);
      list.busy = left > 0;
      isFirst = false;
    }
  }

  return new Promise<Choice | undefined>((resolve, reject) => {
    list.title = 'Show History';
    list.placeholder = 'Search titles and messages';
    list.onDidChangeValue((value) => search(value.trim()).catch(reject));
    list.onDidAccept(() => list.selectedItems[0] && resolve({ row: list.selectedItems[0] }));
    list.onDidTriggerItemButton(({ item, button }) => resolve({ row: item, button }));
    list.onDidHide(() => resolve(undefined));
    search('').catch(reject);
    list.show();
  }).finally(() => {
    searching.abort();
    list.dispose();
  });
}

function describe(summary: Summary, isCurrent: boolean, activity: Activity | undefined): Row {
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
