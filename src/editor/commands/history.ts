/** Show History: the list of conversations, with search, rename and delete. */
import * as vscode from 'vscode';
import { type Hit, searchHistory } from '../../chat/history/search';
import type { View } from '../../chat/view/view';
import type { Summary } from '../../chat/ports/store';
import { stamp } from '../../chat/session/recorder';
import { literalPattern } from '../../core/conversation/find';
import { plural } from '../../core/text';
import type { ChatView } from '../views/chat-view';
import { age } from '../local-time';
import { showInfo, withoutIcons } from '../notifications';
import { showReport } from './show-report';

const RENAME = { iconPath: new vscode.ThemeIcon('edit'), tooltip: 'Rename' };
const DELETE = { iconPath: new vscode.ThemeIcon('trash'), tooltip: 'Delete' };
const UNTITLED = 'Untitled conversation';
const REDRAW_INTERVAL_MS = 200;

type Row = vscode.QuickPickItem & Hit;
type Choice = { row: Row; query: string; button?: vscode.QuickInputButton };

export async function showHistory(view: ChatView): Promise<void> {
  const { panel } = view;
  const { chat } = panel;
  const summaries = await chat.exclusively(() => chat.services.store.list());
  if (summaries.length === 0) return showInfo('This workspace has no conversations yet.');
  const choice = await choose(panel, summaries);
  if (!choice) return;
  const { summary, match } = choice.row;
  if (choice.button) {
    await (choice.button === RENAME ? rename(panel, summary) : remove(panel, summary));
    if ((await chat.services.store.list()).length > 0) await showHistory(view);
    return;
  }
  await chat.open(summary.id);
  if (match) panel.presenter.find(choice.query, 0, match.id);
  await view.focus('message');
}

function choose({ chat }: View, summaries: Summary[]): Promise<Choice | undefined> {
  const list = vscode.window.createQuickPick<Row>();
  const rowFor = (hit: Hit): Row => describe(hit, hit.summary.id === chat.session?.id);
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
    for await (const hit of searchHistory(chat.services.store, summaries, query, signal)) {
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

function describe(hit: Hit, isCurrent: boolean): Row {
  const { title, activeAt, exchanges, bytes } = hit.summary;
  const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
  return {
    ...hit,
    label: withoutIcons(title || UNTITLED),
    description: [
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

async function rename({ chat }: View, { id, title }: Summary): Promise<void> {
  const { store, system, editor } = chat.services;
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

async function remove({ erasure }: View, summary: Summary): Promise<void> {
  const report = await erasure.confirmAndDeleteConversation(summary);
  if (report && !report.isComplete) void showReport(report);
}
