/** Show History: the list of conversations, with search, rename and delete. */
import * as vscode from 'vscode';
import type { Chat } from '../../chat/chat';
import type { Erasure } from '../../chat/history/erasure';
import { type Hit, searchHistory } from '../../chat/history/search';
import type { View } from '../../chat/view/view';
import type { Activity } from '../../chat/view/views';
import type { Store, Summary } from '../../chat/ports/store';
import { stamp } from '../../chat/session/recorder';
import { literalPattern } from '../../core/conversation/find';
import { plural } from '../../core/text';
import type { Webviews } from '../views/webviews';
import { age } from '../local-time';
import { showInfo, withoutIcons } from '../notifications';
import { showReport } from './show-report';

const RENAME = { iconPath: new vscode.ThemeIcon('edit'), tooltip: 'Rename' };
const DELETE = { iconPath: new vscode.ThemeIcon('trash'), tooltip: 'Delete' };
const ACTIVITY_MARKS = { replying: '$(loading~spin) replying', unread: '$(circle-filled) unread reply' };
const UNTITLED = 'Untitled conversation';
const REDRAW_INTERVAL_MS = 200;

type Row = vscode.QuickPickItem & Hit;
type Choice = { row: Row; query: string; button?: vscode.QuickInputButton };

type Needs = Pick<Chat, 'store' | 'editor' | 'system' | 'erasure' | 'views'>;

export async function showHistory(view: View, webviews: Webviews, needs: Needs): Promise<void> {
  const { store, views, erasure } = needs;
  const summaries = await store.list();
  if (summaries.length === 0) return showInfo('This workspace has no conversations yet.');
  const { id: shownId } = await view.current();
  const choice = await choose(store, summaries, (hit) =>
    describe(hit, hit.summary.id === shownId, views.activityOf(hit.summary.id)),
  );
  if (!choice) return;
  const { summary, match } = choice.row;
  if (choice.button) {
    await (choice.button === RENAME ? rename(summary, needs) : remove(summary, erasure));
    if ((await store.list()).length > 0) await showHistory(view, webviews, needs);
    return;
  }
  await view.open(summary.id);
  if (match) view.presenter.find(choice.query, 0, match.id);
  await webviews.focus(view, 'message');
}

function choose(store: Store, summaries: Summary[], rowFor: (hit: Hit) => Row): Promise<Choice | undefined> {
  const list = vscode.window.createQuickPick<Row>();
  let searching = new AbortController();

  /** Titles match at once; matches in the text join them as the scan finds them. */
  async function search(query: string): Promise<void> {
    searching.abort();
    const { signal } = (searching = new AbortController());
    const pattern = literalPattern(query);
    const rows = new Map(
      summaries.filter(({ title }) => pattern.test(title)).map((summary) => [summary, rowFor({ summary })]),
    );
    let drawnAt = 0;
    const draw = (): void => {
      const active = list.activeItems[0]?.summary;
      list.items = summaries.flatMap((summary) => rows.get(summary) ?? []);
      const kept = drawnAt > 0 && active && rows.get(active);
      if (kept) list.activeItems = [kept];
      drawnAt = Date.now();
    };
    draw();
    list.busy = query !== '';
    if (!query) return;
    for await (const hit of searchHistory(store, summaries, query, signal)) {
      rows.set(hit.summary, rowFor(hit));
      if (Date.now() - drawnAt > REDRAW_INTERVAL_MS) draw();
    }
    if (signal.aborted) return;
    draw();
    list.busy = false;
  }

  return new Promise<Choice | undefined>((resolve, reject) => {
    list.title = 'Show History';
    list.placeholder = 'Search titles and messages';
    list.onDidChangeValue((value) => search(value.trim()).catch(reject));
    list.onDidAccept(
      () => list.selectedItems[0] && resolve({ row: list.selectedItems[0], query: list.value.trim() }),
    );
    list.onDidTriggerItemButton(({ item, button }) => resolve({ row: item, query: '', button }));
    list.onDidHide(() => resolve(undefined));
    search('').catch(reject);
    list.show();
  }).finally(() => {
    searching.abort();
    list.dispose();
  });
}

function describe(hit: Hit, isCurrent: boolean, activity: Activity | undefined): Row {
  const { title, activeAt, exchanges, bytes } = hit.summary;
  const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
  return {
    ...hit,
    label: withoutIcons(title || UNTITLED),
    description: [
      ...(activity ? [ACTIVITY_MARKS[activity]] : []),
      age(activeAt, Date.now()),
      plural(exchanges, 'exchange'),
      size,
      ...(isCurrent ? ['current'] : []),
    ].join(' · '),
    detail: hit.match && withoutIcons(hit.match.snippet),
    alwaysShow: true,
    buttons: [RENAME, DELETE],
  };
}

async function rename({ id, title }: Summary, { store, system, editor }: Needs): Promise<void> {
  const typed = await vscode.window.showInputBox({
    title: 'Rename Conversation',
    prompt: 'Leave it empty to use the first message',
    value: title,
  });
  // An unchanged title would be stored as the user's own, and outlive the message that it quotes.
  if (typed === undefined || typed === title) return;
  await store.append(id, [stamp({ type: 'title', text: typed.trim().toWellFormed() }, system)], {
    persist: editor.settings()['history.persist'],
  });
}

async function remove(summary: Summary, erasure: Erasure): Promise<void> {
  const report = await erasure.confirmAndDeleteConversation(summary);
  if (report && !report.isComplete) void showReport(report);
}
