/** Keeps the panel true to the chat. It compares what is with what it has posted, and posts the difference. */
import { withheldImages } from '../../core/prompt/images';
import { nextExchange } from '../../core/trim/plan';
import { Conversation } from '../../core/conversation/conversation';
import { matchesIn } from '../../core/conversation/find';
import { targetOf } from '../../core/endpoint';
import { excerpt } from '../../core/text';
import type { Envelope, Update } from '../../protocol/updates';
import type { Status } from '../../protocol/view';
import type { Connections } from '../models/connections';
import { ownTarget } from '../models/conversation-model';
import type { Store } from '../ports/store';
import { planNext } from '../session/context-actions';
import type { Session } from '../session/session';
import { Meter } from './meter';
import { type NoticeNeeds, Notices } from './notices';
import { previewOf } from './preview';
import { restingStatus, statusOf } from './status';
import { type Shown, TranscriptPage } from './transcript';

/** Streamed text is gathered for this long. The first text, and every other change, goes at once. */
const STREAM_INTERVAL_MS = 50;

export interface PresenterNeeds extends NoticeNeeds {
  store: NoticeNeeds['store'] & Pick<Store, 'draft' | 'cachedTail'>;
  connections: Pick<Connections, 'isConnected' | 'remembered'>;
  report: (error: unknown) => void;
}

/** What one page has been sent about one conversation. */
interface Page {
  conversation: string;
  transcript: TranscriptPage;
  meter: Meter;
  status: Map<string, string>;
  handoffText: string;
  draft: string;
  previewed?: unknown;
}

export class Presenter {
  readonly notices: Notices;
  /** Where the user was before they followed a source. */
  back: { id: string; title: string; item?: string } | undefined;

  private isReady = false;
  private page: Page | undefined;
  private cachedTail: { id: string; conversation: Conversation; title?: string } | undefined;
  private number = 0;
  private outbox: Update[] = [];
  private isFlushDue = false;
  private quietTimer: ReturnType<typeof setTimeout> | undefined;
  private isPreviewOpen = false;
  private foundId: string | undefined;

  constructor(
    private readonly session: () => Session | undefined,
    private readonly post: (envelope: Envelope) => void,
    private readonly needs: PresenterNeeds,
    private readonly options: { usesCachedTail: boolean },
  ) {
    this.notices = new Notices(needs, () => this.flushSoon());
  }

  get isVisible(): boolean {
    return this.isReady;
  }

  get shownId(): string {
    return this.shown().id;
  }

  /**
   * For a page that is still loading. The editor delivers this as soon as it has loaded, which saves the
   * round trip of `ready`. It may also get lost, so `ready` is answered in full all the same.
   */
  postAhead(): void {
    this.page = undefined;
    this.post({ number: ++this.number, updates: this.differences([]) });
  }

  /** The page shows what workspaceState holds, since the journal has not been read yet. */
  get showsCachedTail(): boolean {
    return !!this.cachedTail?.id;
  }

  /** For while a conversation that has no messages is being opened, and there is no session. */
  showEmpty(id: string): void {
    this.cachedTail = { id, conversation: new Conversation() };
    this.flushSoon();
  }

  /** A new page has loaded, and knows nothing. */
  ready(): void {
    this.isReady = true;
    this.page = undefined;
    this.flush();
  }

  hidden(): void {
    this.isReady = false;
    this.isPreviewOpen = false;
  }

  /** Goes after whatever else has changed, and waits for the page if there is none. */
  tell(update: Update): void {
    this.outbox.push(update);
    this.flushSoon();
  }

  turnPage(to: 'older' | 'newer' | 'latest'): void {
    const { conversation } = this.shown();
    const transcript = this.page?.transcript;
    if (to === 'older') transcript?.showOlder(conversation);
    else if (to === 'newer') transcript?.showNewer(conversation);
    else transcript?.showLatest(conversation);
    this.flushSoon();
  }

  /** Shows the match `step` places from the last one shown, or the item `at`, or else the newest. */
  find(query: string, step: number, at?: string): void {
    const ids = query ? [...matchesIn(this.shown().conversation, query)].map(({ id }) => id) : [];
    const last = ids.indexOf(at ?? (step === 0 ? '' : (this.foundId ?? '')));
    const index = last < 0 ? ids.length - 1 : (last + step + ids.length) % ids.length;
    this.foundId = ids[index];
    this.tell({ type: 'found', query, id: this.foundId ?? null, index: index + 1, total: ids.length });
  }

  /** Scrolls to an item, and marks it. */
  reveal(id: string): void {
    this.tell({ type: 'found', query: '', id, index: 1, total: 1 });
  }

  setPreviewOpen(isOpen: boolean): void {
    if (!isOpen && !this.isPreviewOpen) return;
    this.isPreviewOpen = isOpen;
    if (this.page) this.page.previewed = undefined;
    if (isOpen) this.flushSoon();
    else this.tell({ type: 'preview', preview: null });
  }

  draftChanged(): void {
    if (this.isPreviewOpen) this.setPreviewOpen(true);
  }

  /** The user typed this text, so the page has it already. */
  handoffEdited(text: string): void {
    if (this.page) this.page.handoffText = text;
  }

  flushSoon(): void {
    const isOnlyText = this.quietTimer !== undefined && this.outbox.length === 0 && this.isStreamingText;
    if (this.isFlushDue || isOnlyText || !this.isReady) return;
    this.isFlushDue = true;
    setTimeout(() => this.flush(), 0);
  }

  private get isStreamingText(): boolean {
    const session = this.session();
    if (session?.handoff.isWriting) return true;
    const live = session?.queue.run?.live;
    return !!live && !session.conversation.exchange(live.message)?.rounds.at(-1)?.end;
  }

  private flush(): void {
    this.isFlushDue = false;
    if (!this.isReady) return;
    const updates = this.differences(this.outbox.splice(0));
    if (updates.length === 0) return;
    this.post({ number: ++this.number, updates });
    if (!updates.some(({ type }) => type === 'delta' || type === 'handoff-text')) return;
    clearTimeout(this.quietTimer);
    this.quietTimer = setTimeout(() => {
      this.quietTimer = undefined;
      this.flush();
    }, STREAM_INTERVAL_MS);
  }

  private differences(told: Update[]): Update[] {
    const session = this.session();
    const { store, editor, connections } = this.needs;
    const shown = this.shown();
    const { id, conversation } = shown;
    const updates: Update[] = [];
    const draft = (session?.composer ?? store.draft(id))?.text ?? '';
    if (this.page?.conversation !== id) {
      if (this.page) this.isPreviewOpen = false;
      this.page = {
        conversation: id,
        transcript: new TranscriptPage(),
        meter: new Meter(() => this.flushSoon()),
        status: new Map(),
        handoffText: '',
        draft,
      };
      updates.push({
        type: 'reset',
        conversation: id,
        draft,
      });
    }
    const { page } = this;
    // The page's own box is newer than the host's copy of it.
    if (draft !== page.draft && session?.composer.textAuthor !== this)
      updates.push({ type: 'draft', text: draft });
    page.draft = draft;
    for (const update of told)
      if (update.type === 'found' && update.id) page.transcript.reveal(conversation, update.id);
    updates.push(...page.transcript.updates(shown));

    const settings = editor.settings();
    const own = session?.model.target ?? ownTarget(conversation, settings, connections.remembered);
    const resting = restingStatus(conversation, own ?? targetOf(settings), connections);
    // The end of a conversation does not tell its title.
    resting.title = this.cachedTail?.title ?? resting.title;
    if (!session) return [...updates, ...changedStatus(page, resting), ...told];

    const { outgoing, queue, handoff } = session;
    const reading = page.meter.read(
      conversation,
      outgoing,
      session.inputs.current(),
      queue.isBusy,
      session.plan,
    );
    const status = {
      ...resting,
      ...statusOf(session, reading, this.notices.for(session)),
      back: this.back ? excerpt(this.back.title, 60) : null,
    };
    updates.push(...changedStatus(page, status), ...changedHandoff(page, handoff.text));
    if (this.isPreviewOpen && page.previewed !== reading) {
      page.previewed = reading;
      this.tellPreview(session, page).catch(this.needs.report);
    }
    return [...updates, ...told];
  }

  private async tellPreview(session: Session, page: Page): Promise<void> {
    const { previewed } = page;
    const plan = await planNext(session, session.outgoing);
    if (this.isPreviewOpen && page === this.page && page.previewed === previewed)
      this.tell({
        type: 'preview',
        preview: previewOf(session.conversation, plan, session.inputs.current()),
      });
  }

  /** The open conversation, or while that is being read, what workspaceState holds of it. */
  private shown(): Shown & { id: string } {
    const session = this.session();
    if (!session) {
      const record =
        this.cachedTail || !this.options.usesCachedTail ? undefined : this.needs.store.cachedTail();
      return (this.cachedTail ??= {
        id: record?.id ?? '',
        conversation: new Conversation(record?.entries),
        title: record?.title,
      });
    }
    this.cachedTail = undefined;
    const { id, conversation, queue } = session;
    const sending = queue.sending && nextExchange(conversation, queue.sending, '');
    const elsewhere = session.isRunningElsewhere ? conversation.exchanges.at(-1)?.id : undefined;
    const message = queue.run?.message ?? sending?.id ?? elsewhere;
    const { model } = session.inputs.current();
    return {
      id,
      conversation,
      sending,
      underway: message ? { message, live: queue.run?.live } : undefined,
      withheldImages: withheldImages(conversation, conversation.cutOf(conversation.trim), model),
    };
  }
}

function changedStatus(page: Page, status: Partial<Status>): Update[] {
  const changed = Object.entries(status).filter(([field, value]) => {
    const serialised = JSON.stringify(value);
    const isNew = page.status.get(field) !== serialised;
    page.status.set(field, serialised);
    return isNew;
  });
  return changed.length > 0 ? [{ type: 'status', status: Object.fromEntries(changed) }] : [];
}

function changedHandoff(page: Page, text: string): Update[] {
  const posted = page.handoffText;
  if (text === posted) return [];
  page.handoffText = text;
  const append = posted !== '' && text.startsWith(posted);
  return [{ type: 'handoff-text', text: append ? text.slice(posted.length) : text, append }];
}
