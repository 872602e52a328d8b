/** One webview: which session it points at, and how it moves to another. */
import { serial } from '../../core/serial';
import type { Envelope } from '../../protocol/updates';
import type { Store } from '../ports/store';
import type { Session } from '../session/session';
import type { Sessions } from '../session/sessions';
import { Presenter, type PresenterNeeds } from './presenter';

export interface ViewNeeds extends PresenterNeeds {
  sessions: Sessions;
  store: PresenterNeeds['store'] & Pick<Store, 'locate' | 'unusedWithDraft' | 'currentId' | 'setCurrent'>;
  newId: () => string;
  report: (error: unknown) => void;
  /** The conversations that the other views show. */
  shownElsewhere: (view: View) => string[];
  /** It shows another conversation, or has been shown or hidden. */
  onMove: () => void;
}

type ClearedBy = 'this-window' | 'other-window';

export class View {
  readonly presenter: Presenter;
  /** Undefined until its first conversation has been read. */
  session: Session | undefined;

  private readonly inOrder = serial();
  private release: (() => void) | undefined;
  private hasMoved = false;
  /** The page already shows the new conversation that is being opened. */
  private isPageAhead = false;
  /** The conversations that were cleared while it showed them. Undo brings it back to them. */
  private cleared: { id: string; by: ClearedBy }[] = [];

  constructor(
    readonly place: 'side-bar' | 'tab',
    /** Undefined for the side bar, which goes on where it was. */
    private readonly firstId: string | undefined,
    post: (envelope: Envelope) => void,
    private readonly needs: ViewNeeds,
  ) {
    this.presenter = new Presenter(() => (this.isPageAhead ? undefined : this.session), post, needs, {
      usesCachedTail: place === 'side-bar',
    });
  }

  /** The session that it shows once the moves that were asked for are done. It is never a cleared one. */
  current(): Promise<Session> {
    return this.inOrder(() => this.settle());
  }

  /** Opens it, at `message` if one is named. Says so if either is gone. */
  open(id: string, message?: string): Promise<void> {
    return this.move(async (session) => {
      const present = await this.needs.store.locate(id);
      if (!present) return session.showAlert('That conversation is no longer in the history.');
      const opened = await this.point(present);
      if (message === undefined) return;
      if (opened.conversation.timeline.some((item) => item.id === message)) this.presenter.reveal(message);
      else opened.showAlert('That message has been deleted.');
    });
  }

  /** Like `open`, with a way back to the item `from` of what it shows now. */
  async visit(id: string, message: string, from?: string): Promise<void> {
    const left = await this.current();
    const back = this.presenter.back ?? { id: left.id, title: left.conversation.title, item: from };
    await this.open(id, message || undefined);
    if (this.session !== left || from) this.presenter.back = back;
    this.presenter.flushSoon();
  }

  async goBack(): Promise<void> {
    const { back } = this.presenter;
    if (!back) return;
    this.presenter.back = undefined;
    // A conversation without a message has no file yet.
    const { conversation } = await this.show((await this.needs.store.locate(back.id)) ?? back.id);
    if (back.item && conversation.entry(back.item)) this.presenter.reveal(back.item);
    this.presenter.flushSoon();
  }

  show(id: string): Promise<Session> {
    return this.move(() => this.point(id));
  }

  /** A message goes to the conversation on the screen, so the screen changes without waiting for the disk. */
  startNew(): Promise<Session> {
    return this.move(async (session) => {
      const { sessions, store, shownElsewhere, newId } = this.needs;
      const taken = shownElsewhere(this);
      const isUnused = session.conversation.isEmpty && session.sendsUnderway === 0;
      if (isUnused && session.isWritable && !taken.includes(session.id)) return session;
      const sending = sessions.all().flatMap(({ id, sendsUnderway }) => (sendsUnderway > 0 ? id : []));
      const id = (await store.unusedWithDraft([session.id, ...taken, ...sending])) ?? newId();
      this.isPageAhead = true;
      this.presenter.showEmpty(id);
      const opening = this.point(id).finally(() => {
        this.isPageAhead = false;
        this.presenter.flushSoon();
      });
      await Promise.all([opening, session.adviser.answer('restarted')]);
      return opening;
    });
  }

  /** The session that it shows, or a new one if that is read-only. */
  writable(): Promise<Session> {
    return this.move(async (session) => (session.isWritable ? session : this.point(this.needs.newId())));
  }

  /**
   * Two windows of a workspace overwrite each other's state, so a page remembers its own conversation over
   * a reload. That counts only until the user has chosen one.
   */
  resume(id: string): Promise<void> {
    return this.inOrder(async () => {
      if (this.hasMoved) return;
      this.hasMoved = true;
      await this.point((await this.needs.store.locate(id).catch(() => undefined)) ?? id);
    });
  }

  /**
   * Goes back to a conversation that it showed, if Undo has restored that. It follows another window's Undo
   * only while nothing new has begun here.
   */
  returnToRestored(by: ClearedBy): Promise<void> {
    if (!this.cleared.some((each) => each.by === by)) return Promise.resolve();
    return this.move(async (session) => {
      if (by === 'other-window' && !session.conversation.isEmpty) return;
      for (const cleared of this.cleared.filter((each) => each.by === by).reverse()) {
        const restored = await this.needs.store.locate(cleared.id).catch(() => undefined);
        if (!restored) continue;
        this.cleared = this.cleared.filter((each) => each !== cleared);
        const isUnused = session.conversation.isEmpty;
        const { composer } = await this.point(restored);
        if (!isUnused) return;
        composer.append(session.composer);
        return session.composer.update({ text: '', attachments: [] });
      }
    });
  }

  close(): Promise<void> {
    this.presenter.hidden();
    return this.inOrder(() => Promise.resolve(this.release?.()));
  }

  private move<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
    return this.inOrder(async () => {
      this.hasMoved = true;
      return work(await this.settle());
    });
  }

  private async settle(): Promise<Session> {
    const session = this.session ?? (await this.point(await this.openingId()));
    if (!session.isCleared) return session;
    this.cleared.push({ id: session.id, by: session.isBeingCleared ? 'this-window' : 'other-window' });
    const fresh = await this.point(this.needs.newId());
    // Another window cleared it. What is being typed here was not part of that.
    if (!session.isBeingCleared) fresh.composer.append(session.composer);
    return fresh;
  }

  private async openingId(): Promise<string> {
    const { store, newId } = this.needs;
    if (this.firstId === undefined) return (await store.currentId()) ?? newId();
    return (await store.locate(this.firstId).catch(() => undefined)) ?? this.firstId;
  }

  private async point(id: string): Promise<Session> {
    if (this.session?.id === id) return this.session;
    const { sessions, store, onMove, report } = this.needs;
    const { opening, release } = sessions.retain(id);
    const session = await opening;
    if (this.place === 'side-bar') store.setCurrent(id);
    this.release?.();
    this.release = release;
    this.session = session;
    this.presenter.back = undefined;
    onMove();
    session.changed();
    // No server is asked anything for a view that nobody sees.
    if (this.presenter.isVisible) session.refreshModelAndProject().catch(report);
    return session;
  }
}
