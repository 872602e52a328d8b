/** Keeps one view's history screen, and the latest conversations of its welcome screen, true to the store. */
import { readQuery } from '../../../history/search/query';
import { lastWorkIn } from '../../../core/handoff/recap';
import { formatCount, plural } from '../../../core/text';
import { serial } from '../../../core/serial';
import type { IndexingProgress } from '../../../history/index/indexes';
import { dayOf } from '../../../protocol/day';
import type { HistoryView } from '../../../protocol/history';
import type { Access } from '../../memory/access';
import type { Store, Summary } from '../../ports/store';
import type { System } from '../../ports/system';
import type { View } from '../view';
import type { Views } from '../views';
import { UNTITLED } from '../../history/report';
import { chatAtLimit } from './at-limit';
import { type RowInputs, rowOfHit, rowsByDay } from './rows';
import { applyFilters, searchHistory } from './search';

export interface HistoryScreenNeeds {
  store: Pick<Store, 'list' | 'latest' | 'onChange' | 'askHistory' | 'reader'>;
  access: Pick<Access, 'grantedAt'>;
  views: Pick<Views, 'all' | 'activityOf'>;
  system: Pick<System, 'now'>;
  report: (error: unknown) => void;
}

const RECENT = 3;
/** An import changes the store many times a second, so a refresh waits for a pause. */
const REFRESH_DELAY_MS = 250;
const ACTIVITY = { asking: 'waits for your answer', replying: 'replying', unread: 'unread reply' };

export class HistoryScreen {
  /** Undefined while the screen is closed. */
  private asked: { query: string; limit: number } | undefined;
  private listing: Promise<Summary[]> | undefined;
  private outcome: (() => HistoryView['outcome']) | undefined;
  private readonly inTurn = serial();
  private drawing = new AbortController();
  private refreshTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly view: View,
    private readonly needs: HistoryScreenNeeds,
  ) {
    const stop = needs.store.onChange(() => (needs.views.all().includes(view) ? this.refreshSoon() : stop()));
  }

  async show(query: string, limit: number): Promise<void> {
    const isOpening = !this.asked;
    this.asked = { query, limit };
    const signal = this.redraw();
    // Listing takes a look at every file, so the few that are known to be newest are shown first.
    const latest = isOpening && !query ? await this.needs.store.latest() : [];
    if (signal.aborted) return;
    if (latest.length > 0)
      this.post({ rows: rowsByDay(latest, limit, this.rowInputs), summary: '', busy: true, hasMore: false });
    await this.draw(signal);
  }

  close(): void {
    this.asked = this.listing = this.outcome = undefined;
    this.drawing.abort();
  }

  /** `outcome` is asked at each drawing, since Undo Clear may have brought it back meanwhile. */
  tellOutcome(outcome: () => HistoryView['outcome']): Promise<void> {
    if (this.asked) this.outcome = outcome;
    return this.refresh();
  }

  refresh(): Promise<void> {
    this.listing = undefined;
    return this.draw(this.redraw());
  }

  async showRecent(): Promise<void> {
    const { store, system } = this.needs;
    // The history's own screen says why it cannot be listed.
    const summaries = await store.list().catch(() => []);
    const all = summaries.filter(({ id }) => id !== this.view.presenter.shownId);
    // Followed chats do not push the user's own out.
    const isOwn = ({ source, activeAt, arrivedAt = Infinity }: Summary): boolean =>
      !source || activeAt > arrivedAt;
    const others = [...all.filter(isOwn), ...all.filter((each) => !isOwn(each))];
    const atLimit = await chatAtLimit(all, store, system.now());
    const recent = others.slice(0, RECENT).map(({ id, title, activeAt }) => ({
      id,
      title: title || UNTITLED,
      day: dayOf(activeAt, system.now()),
    }));
    const last = others[0] && (await store.reader.read(others[0].id).catch(() => undefined));
    const isAlwaysAllowed = this.needs.access.grantedAt !== undefined;
    if (this.view.presenter.isVisible)
      this.view.presenter.tell({
        type: 'recent',
        recent,
        ...(last && { lastWork: lastWorkIn(last.conversation) }),
        ...(atLimit && { atLimit }),
        isAlwaysAllowed,
      });
  }

  private get showsWelcome(): boolean {
    return !this.asked && !!this.view.session?.conversation.isEmpty;
  }

  private get rowInputs(): RowInputs {
    const { system, views } = this.needs;
    const remarkOn = (id: string): string | undefined => {
      const activity = views.activityOf(id);
      return activity ? ACTIVITY[activity] : id === this.view.session?.id ? 'current' : undefined;
    };
    return { now: system.now(), remarkOn };
  }

  private refreshSoon(): void {
    if (!this.view.presenter.isVisible) return this.close();
    clearTimeout(this.refreshTimer);
    this.refreshTimer = setTimeout(() => {
      (this.showsWelcome ? this.showRecent() : this.refresh()).catch(this.needs.report);
    }, REFRESH_DELAY_MS).unref();
  }

  private redraw(): AbortSignal {
    this.drawing.abort();
    this.drawing = new AbortController();
    return this.drawing.signal;
  }

  private async draw(signal: AbortSignal): Promise<void> {
    const { asked } = this;
    const { store } = this.needs;
    if (!asked) return;
    const summaries = await (this.listing ??= store.list()).catch((error: Error) => {
      this.listing = undefined;
      if (!signal.aborted) this.post({ rows: [], summary: error.message, hasMore: false, busy: false });
    });
    if (!summaries || signal.aborted) return;
    const { words, kept } = applyFilters(asked.query, summaries);
    const query = readQuery(words);
    if (query.length === 0) {
      const rows = rowsByDay(kept, asked.limit, this.rowInputs);
      const summary = plural(kept.length, 'conversation');
      return this.post({ rows, summary, hasMore: rows.length < kept.length, busy: false });
    }
    const onReport = ({ done, total }: IndexingProgress): void => {
      const summary = `Reading the history: ${formatCount(done)} of ${formatCount(total)}`;
      if (!signal.aborted) this.post({ rows: [], summary, hasMore: false, busy: true });
    };
    // Of the keys that are typed during one search, only the last needs another.
    await this.inTurn(async () => {
      if (signal.aborted) return;
      const hits = await searchHistory(
        store,
        summaries,
        { query: asked.query, shown: asked.limit },
        onReport,
      ).catch((error: Error) => error);
      if (signal.aborted) return;
      if (hits instanceof Error)
        return this.post({ rows: [], summary: hits.message, hasMore: false, busy: false });
      this.post({
        rows: hits.slice(0, asked.limit).map((hit) => rowOfHit(hit, query, this.rowInputs)),
        summary: hits.length > 0 ? `Found in ${plural(hits.length, 'conversation')}` : 'Nothing found',
        hasMore: hits.length > asked.limit,
        busy: false,
      });
    });
  }

  private post(shown: Omit<HistoryView, 'query' | 'outcome'>): void {
    const { presenter } = this.view;
    if (!this.asked || !presenter.isVisible) return this.close();
    presenter.tell({
      type: 'history',
      history: { ...shown, query: this.asked.query, outcome: this.outcome?.() },
    });
  }
}
