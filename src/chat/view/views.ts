/** The side bar's view and the tabs: which was used last, and what goes on where none of them looks. */
import type { Envelope } from '../../protocol/updates';
import type { Session } from '../session/session';
import { View, type ViewNeeds } from './view';

export type Activity = 'asking' | 'replying' | 'unread';

export class Views {
  readonly sideBar: View;
  /** The one last used comes last. */
  private readonly open = new Set<View>();
  private readonly needs: ViewNeeds;
  private readonly replying = new Set<string>();
  private readonly unread = new Set<string>();
  private readonly listeners = new Set<() => void>();

  constructor(
    needs: Omit<ViewNeeds, 'shownElsewhere' | 'onMove'>,
    postToSideBar: (envelope: Envelope) => void,
  ) {
    this.needs = {
      ...needs,
      shownElsewhere: (view) => this.all().flatMap((each) => (each === view ? [] : (each.session?.id ?? []))),
      onMove: () => this.markRead(),
    };
    this.sideBar = new View('side-bar', undefined, postToSideBar, this.needs);
    this.open.add(this.sideBar);
    needs.sessions.listen({
      onChange: (session) => this.follow(session),
      onOtherReplaced: (session) => {
        for (const view of this.showing(session)) view.returnToRestored('other-window').catch(needs.report);
      },
    });
  }

  get lastUsed(): View {
    return this.all().at(-1) ?? this.sideBar;
  }

  /** The conversations that are replying or have replied where the user does not see them. */
  get unseen(): Activity[] {
    const ids = new Set([...this.replying, ...this.unread]);
    return [...ids].flatMap((id) => (this.isSeen(id) ? [] : (this.activityOf(id) ?? [])));
  }

  all(): View[] {
    return [...this.open];
  }

  activityOf(id: string): Activity | undefined {
    if (this.needs.sessions.all().some((each) => each.id === id && each.permission.isAsking)) return 'asking';
    if (this.replying.has(id)) return 'replying';
    return this.unread.has(id) ? 'unread' : undefined;
  }

  /** `listener` is called when a title or `unseen` may have changed. */
  onChange(listener: () => void): void {
    this.listeners.add(listener);
  }

  addTab(id: string, post: (envelope: Envelope) => void): View {
    const view = new View('tab', id, post, this.needs);
    // A tab that a reload brings back has not been used yet.
    const others = this.all();
    this.open.clear();
    for (const each of [view, ...others]) this.open.add(each);
    return view;
  }

  removeTab(view: View): Promise<void> {
    this.open.delete(view);
    return view.close();
  }

  markUsed(view: View): void {
    if (this.open.delete(view)) this.open.add(view);
  }

  /** Call it when a view has been shown or hidden. */
  markRead(): void {
    for (const id of this.unread) if (this.isSeen(id)) this.unread.delete(id);
    for (const listener of this.listeners) listener();
  }

  forget(id: string): void {
    this.unread.delete(id);
    this.markRead();
  }

  private follow(session: Session): void {
    if (session.queue.isBusy) this.replying.add(session.id);
    else if (this.replying.delete(session.id) && !session.isCleared) this.unread.add(session.id);
    for (const view of this.showing(session)) {
      view.presenter.flushSoon();
      if (session.isCleared) view.current().catch(this.needs.report);
    }
    this.markRead();
  }

  private showing(session: Session): View[] {
    return this.all().filter((view) => view.session === session);
  }

  private isSeen(id: string): boolean {
    return this.all().some(({ session, presenter }) => session?.id === id && presenter.isVisible);
  }
}
