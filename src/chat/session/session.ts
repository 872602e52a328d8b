/** One open conversation, with its own lock, queue, draft and model. Views only point at it. */
import type { Conversation } from '../../core/conversation/conversation';
import { ENTRY_TRAITS } from '../../core/conversation/entry-traits';
import { hasEnded, hasFailed } from '../../core/conversation/exchange';
import { serial } from '../../core/serial';
import type { Settings } from '../../core/settings';
import { Edits } from '../edits/edits';
import { type Planner, plannerFor } from '../reply/planner';
import { Handoff } from '../handoff/handoff';
import type { Access } from '../memory/access';
import { LookUp } from '../memory/look-up';
import type { Notes } from '../memory/notes';
import { Permission } from '../memory/permission';
import { QuotedSources } from '../memory/quoted-sources';
import { RelatedChat } from '../memory/related-chat';
import type { SettingsAccess } from '../models/change-settings';
import type { Connections } from '../models/connections';
import { ConversationModel } from '../models/conversation-model';
import { MonthCost } from '../models/month-cost';
import { RequestInputsReader } from '../models/request-inputs';
import type { Documents } from '../ports/documents';
import type { EditorTools } from '../ports/editor-tools';
import type { Shell } from '../ports/shell';
import { Commands } from './commands';
import type { OpenConversation, Store } from '../ports/store';
import type { System } from '../ports/system';
import type { Workspace } from '../ports/workspace';
import { ReplyQueue } from '../reply/reply-queue';
import { WINDOW_CLOSES } from '../reply/reply-run';
import { Adviser } from './adviser';
import { Composer } from '../recording/composer';
import { Offers } from './offers';
import { Recorder } from '../recording/recorder';
import type { Outgoing } from '../recording/send-checks';

export interface SessionNeeds {
  store: Pick<
    Store,
    'open' | 'list' | 'read' | 'draft' | 'setDraft' | 'droppedFile' | 'reader' | 'locate' | 'askHistory'
  >;
  access: Access;
  notes: Notes;
  workspace: Workspace;
  editor: Documents & SettingsAccess & Shell & EditorTools;
  connections: Connections;
  system: System;
  /** For an exception that nobody awaits. */
  report: (error: unknown) => void;
}

export interface SessionEvents {
  /** Something that a view shows may have changed. */
  onChange: (session: Session) => void;
  /** Another conversation was created, rewritten or cleared, here or in another window. */
  onOtherReplaced: (session: Session) => void;
}

export class Session {
  readonly recorder: Recorder;
  readonly model: ConversationModel;
  readonly inputs: RequestInputsReader;
  readonly composer: Composer;
  readonly queue: ReplyQueue;
  readonly handoff: Handoff;
  readonly plan: Planner;
  readonly adviser: Adviser;
  readonly monthCost: MonthCost;
  readonly edits: Edits;
  readonly commands: Commands;
  readonly offers: Offers;
  readonly permission: Permission;
  readonly related: RelatedChat;
  /** Runs `work` after all that came before it. Never nest it, and open no dialog and read no file under it. */
  readonly exclusively = serial();
  /** Whether another window runs the reply that has not ended. Presumed until it has been checked. */
  isRunningElsewhere = true;
  /** This window is clearing it, so its draft goes too. */
  isBeingCleared = false;
  /** Messages that have left the box, and are neither recorded nor turned down yet. */
  sendsUnderway = 0;
  /** How far a slow look-up has come. */
  lookUpProgress: string | undefined;

  private readonly sources: QuotedSources;
  private lastAlert: { reason: string; after: string; isRemark?: boolean } | undefined;
  private isClosed = false;
  private isAdviceDue = false;
  private checks = 0;
  private erasedCount: number;

  private constructor(
    readonly stored: OpenConversation,
    { store, workspace, editor, connections, system, access, notes }: SessionNeeds,
    private readonly events: SessionEvents,
    private readonly report: (error: unknown) => void,
  ) {
    const changed = (): void => this.changed();
    const settings = (): Settings => editor.settings();
    this.recorder = new Recorder(stored, system);
    this.model = new ConversationModel(this.recorder, settings, connections);
    const scope = (): Settings['memory.scope'] => access.scope;
    const sources = (this.sources = new QuotedSources(store, () => stored.conversation, scope));
    const onProgress = (text: string | undefined): void => {
      if (text === this.lookUpProgress) return;
      this.lookUpProgress = text;
      changed();
    };
    const permission = (this.permission = new Permission(access, this.recorder, system, changed));
    const lookUp = new LookUp(stored.id, {
      store,
      access,
      permission,
      system,
      onProgress,
      conversation: () => stored.conversation,
    });
    this.related = new RelatedChat(store, access, lookUp, changed);
    const countOthers = async (): Promise<number> =>
      stored.conversation.setup?.earlier ??
      (await store.reader.keys().catch(() => [])).filter((key) => key !== store.reader.keyOf(stored.id))
        .length;
    const inputs = (this.inputs = new RequestInputsReader(
      connections,
      workspace,
      editor,
      this.model,
      settings,
      () => system.today(),
      { notes, sources, access, countOthers },
    ));
    const plan = (this.plan = plannerFor(stored, store));
    this.composer = new Composer(store, stored.id, () => this.isMemoryOnly, changed);
    this.queue = new ReplyQueue(
      { inputs, workspace, editor, lookUp, plan, sources, system, changed, report },
      this.recorder,
      () => this.handoff.isOpen || stored.saving.kind === 'newer-format',
    );
    this.handoff = new Handoff({ inputs, plan, system, changed }, this.recorder, this.composer, this.queue);
    this.adviser = new Adviser(editor, this.recorder);
    this.edits = new Edits(this.recorder, workspace, editor);
    this.commands = new Commands(editor, workspace, () => inputs.attachmentMaxBytes, changed);
    this.offers = new Offers(
      workspace,
      inputs,
      () => stored.conversation,
      store.droppedFile(stored.id),
      changed,
    );
    this.monthCost = new MonthCost(store);
    this.erasedCount = stored.conversation.erasedIds.size;
  }

  static async open(id: string, needs: SessionNeeds, events: SessionEvents): Promise<Session> {
    const opened: { session?: Session } = {};
    const stored = await needs.store.open(id, {
      persist: () => needs.editor.settings()['history.persist'],
      onChange: () => opened.session?.followStore(),
      onOtherReplaced: () => {
        if (!opened.session) return;
        events.onOtherReplaced(opened.session);
        void opened.session.refreshSources();
        if (opened.session.related.offer) void opened.session.related.lookFor();
      },
    });
    opened.session = new Session(stored, needs, events, needs.report);
    await Promise.all([opened.session.checkReplyLock(), opened.session.refreshSources()]);
    opened.session.handoff.finishInterrupted();
    return opened.session;
  }

  get id(): string {
    return this.stored.id;
  }

  get conversation(): Conversation {
    return this.stored.conversation;
  }

  /** The draft as it would be sent now, with the active file. */
  get outgoing(): Outgoing {
    return { text: this.composer.text, attachments: this.offers.addTo(this.composer.attachments) };
  }

  get isMemoryOnly(): boolean {
    return this.stored.saving.kind === 'memory-only';
  }

  get isCleared(): boolean {
    return this.stored.saving.kind === 'cleared';
  }

  get isWritable(): boolean {
    return !this.isCleared && this.stored.saving.kind !== 'newer-format';
  }

  /** A reply or a brief is being written, so it stays open even if no view shows it. */
  get isWorking(): boolean {
    return this.queue.isBusy || this.handoff.isWriting;
  }

  /** The last reply has no end, and no window is working on it. */
  get isInterrupted(): boolean {
    const last = this.conversation.exchanges.at(-1);
    return !!last && !hasEnded(last) && !this.queue.isBusy && !this.isRunningElsewhere;
  }

  /** Nothing streams, waits or is being handed off: the moment for advice. */
  get isAtRest(): boolean {
    const isWaiting = this.conversation.queue.length > 0 || this.handoff.isOpen;
    return !this.isClosed && !this.queue.isBusy && !this.isRunningElsewhere && !isWaiting;
  }

  /** Why the last thing that the user tried was turned down. It gives way when its grounds may have changed. */
  get alertText(): string | undefined {
    const { reason, after } = this.lastAlert ?? {};
    return reason !== undefined && after === this.grounds ? reason : undefined;
  }

  showAlert(reason: string | undefined): void {
    this.lastAlert = reason === undefined ? undefined : { reason, after: this.grounds };
    this.changed();
  }

  /** Like an alert, where nothing has gone wrong: there was just nothing to do. */
  showRemark(reason: string): void {
    this.lastAlert = { reason, after: this.grounds, isRemark: true };
    this.changed();
  }

  get isAlertRemark(): boolean {
    return this.lastAlert?.isRemark === true;
  }

  /** Looks again at the server, the editor and the project, for the views' sake. */
  async refreshModelAndProject(): Promise<void> {
    await this.model.followSettings();
    await this.inputs.server();
    this.changed();
    await Promise.all([this.offers.refresh(), this.isWritable && !this.isClosed && this.edits.follow()]);
    await this.inputs.refresh();
    this.changed();
    void this.related.lookFor();
  }

  /** Reads again what it quotes of other conversations. */
  async refreshSources(): Promise<void> {
    if (this.permission.isGiven) this.permission.end();
    if (await this.sources.refresh()) this.changed();
  }

  /** Says that something which a view shows may have changed. Cheap, so call it freely. */
  changed(): void {
    if (this.isClosed) return;
    this.events.onChange(this);
    if (this.isAdviceDue || !this.isAtRest) return;
    this.isAdviceDue = true;
    this.exclusively(async () => {
      this.isAdviceDue = false;
      if (this.isAtRest) await this.adviser.suggest();
    }).catch(this.report);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.related.close();
    this.handoff.interrupt();
    await this.queue.stop(WINDOW_CLOSES);
    await this.edits.idle();
    await this.stored.close();
  }

  private get grounds(): string {
    const change = this.conversation.entries.findLast(({ type }) => ENTRY_TRAITS[type].endsAlert);
    return JSON.stringify([change?.id, this.inputs.settings(), this.model.target]);
  }

  private followStore(): void {
    if (this.isCleared && this.isWorking) {
      this.handoff.interrupt();
      void this.queue.stop();
    }
    this.dropBriefAfterErasure();
    void this.checkReplyLock();
    if (this.conversation.entries.at(-1)?.type !== 'fragment') void this.refreshSources();
    this.changed();
  }

  /** A drafted brief may quote what was erased, here or in another window. */
  private dropBriefAfterErasure(): void {
    const { size } = this.conversation.erasedIds;
    if (size > this.erasedCount) {
      // What waits was meant for the new conversation.
      if (this.handoff.isOpen) void this.queue.stop();
      this.handoff.discard();
    }
    this.erasedCount = size;
  }

  private async checkReplyLock(): Promise<void> {
    const check = ++this.checks;
    const last = this.conversation.exchanges.at(-1);
    const isOpenEnded = !!last && (!hasEnded(last) || hasFailed(last.rounds.at(-1)));
    this.isRunningElsewhere = isOpenEnded && !this.queue.run;
    if (!this.isRunningElsewhere) return;
    const isLocked = await this.stored.isLockedElsewhere();
    // The other window may have ended its reply, and let go, since the journal was last read.
    if (!isLocked) await this.stored.refresh();
    if (check !== this.checks) return;
    this.isRunningElsewhere = isLocked;
    this.changed();
  }
}
