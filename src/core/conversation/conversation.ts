/**
 * A conversation as its entries make it. Entries are taken in one at a time, so a turn costs the same
 * at any length. Any list of entries is accepted: what refers to a lost entry is kept where it can be.
 */
import { addEditEntry, pathsOf } from './proposals';
import { maskSecrets } from '../secrets/secrets';
import type { Entry, EntryOf, KnownEntry } from './entries';
import {
  awaitsTools,
  type Exchange,
  hasEnded,
  newExchange,
  replyText,
  type Round,
  standingRounds,
  tagsOf,
} from './exchange';
import { type Progress, ProgressCounter } from './progress';
import { forbidsWriting } from './read-entry';
import { Reach, type QuotedSource } from './reach';
import { keepCutShort, roundOf, roundOfBriefRequest, startRound } from './rounds';
import { automaticTitle } from './title';

export type TimelineItem =
  | Exchange
  | EntryOf<
      | 'project'
      | 'handoff'
      | 'carried'
      | 'continued'
      | 'forked-from'
      | 'forked-to'
      | 'reach'
      | 'trim'
      | 'milestone'
      | 'note'
    >;

/** An entry that restart advice depends on, with the progress just before it. */
export interface AdviceEvent extends Progress {
  readonly entry: EntryOf<'message' | 'trim' | 'milestone' | 'tests-failed' | 'suggestion' | 'answer'>;
}

const LOST_MESSAGE = '[This message could not be read.]';
/** How far two clocks may differ before one of them counts as wrong. */
export const CLOCK_SLACK_MS = 600_000;

export class Conversation {
  readonly entries: Entry[] = [];
  readonly timeline: TimelineItem[] = [];
  readonly exchanges: Exchange[] = [];
  readonly adviceEvents: AdviceEvent[] = [];
  /** For the model, and so masked: nobody is asked about a commit's subject. */
  readonly milestones: { entry: EntryOf<'milestone'>; afterTurn: number }[] = [];
  /** Messages that wait to be sent, oldest first. */
  readonly queue: EntryOf<'message'>[] = [];
  /** Exchanges in which either message is pinned. */
  readonly pinned = new Set<Exchange>();
  /** Exchanges whose reply ends in a tag, oldest first. */
  readonly tagged = new Set<Exchange>();
  /** Carried pins that the user has not unpinned, by id. */
  readonly carried = new Map<string, EntryOf<'carried'>>();
  /** Applied marks that no message has told the model of yet: message id to file. */
  readonly untoldApplied = new Map<string, string>();
  readonly erasedIds = new Set<string>();
  /** Every finished round that reported usage, set-aside ones and handoffs' included: all of them were billed. */
  readonly billed: Round[] = [];
  imported?: EntryOf<'imported'>;
  readonly reach = new Reach();
  /** What it quotes of other conversations, as last read. No entry holds it: its session reads and sets it. */
  sources: ReadonlyMap<string, QuotedSource> = new Map();
  setup?: EntryOf<'setup'>;
  project?: EntryOf<'project'>;
  handoff?: EntryOf<'handoff'>;
  trim?: EntryOf<'trim'>;
  model?: EntryOf<'model'>;
  /** With the number of exchanges that were copied. */
  forkedFrom?: { entry: EntryOf<'forked-from'>; exchanges: number };
  /** Thinking from an earlier era is not sent. A trim begins a new one, and so does a refused signature. */
  thinkingEra = 0;
  progress: Progress = { exchanges: 0, characters: 0 };
  /** When the user last wrote, or else when the conversation began. */
  activeAt = 0;
  /** When an import last brought messages here. 0 if none has. */
  arrivedAt = 0;
  private arrival?: { entry: Entry; before?: Set<Entry> };
  isStarred = false;
  /** How many entries say more than this Cairn can show. */
  unknownEntries = 0;
  /** The exchanges that have proposals, in the order of their first ones. */
  readonly proposing: Exchange[] = [];
  /** An entry that must be understood, and is not. It makes the conversation read-only. */
  essential?: Entry;

  private readonly entriesById = new Map<string, Entry>();
  private readonly exchangesById = new Map<string, Exchange>();
  private readonly counter = new ProgressCounter();
  private readonly cancelled = new Set<string>();
  private chosenTitle = '';

  constructor(entries: Iterable<Entry> = []) {
    for (const entry of entries) this.add(entry);
  }

  /** The user's name for it, else the model's, else the start of its own first message. It may be empty. */
  get title(): string {
    return this.chosenTitle || automaticTitle(this);
  }

  /** It has nothing to show. A draft or a choice of model does not count. */
  get isEmpty(): boolean {
    return (
      this.timeline.length === 0 && this.queue.length === 0 && this.unknownEntries === 0 && !this.essential
    );
  }

  entry(id: string): Entry | undefined {
    return this.entriesById.get(id);
  }

  exchange(id: string): Exchange | undefined {
    return this.exchangesById.get(id);
  }

  /** How many exchanges lie before the cut of `trim`. */
  cutOf(trim: Pick<EntryOf<'trim'>, 'through'> | undefined): number {
    return (trim?.through && this.exchange(trim.through)?.turn) || 0;
  }

  /** Takes in one entry. A repeated or erased id changes nothing. */
  add(entry: Entry): void {
    if (this.entriesById.has(entry.id) || this.erasedIds.has(entry.id)) return;
    if ('message' in entry && this.erasedIds.has(entry.message)) return;
    this.entriesById.set(entry.id, entry);
    this.entries.push(entry);
    this.activeAt ||= entry.at;
    if (entry.type === 'unknown') this.unknownEntries++;
    if (forbidsWriting(entry)) this.essential ??= entry;
    if (entry.type === 'unknown') return;
    if ('message' in entry) this.addToExchange(entry);
    else this.addToConversation(entry);
  }

  /** It was here before an import ended, so it may have come from a file. Its own time cannot be trusted. */
  mayBeImported(entry: Entry): boolean {
    const { arrival, entries } = this;
    return (
      !!arrival && (arrival.before ??= new Set(entries.slice(0, entries.indexOf(arrival.entry)))).has(entry)
    );
  }

  private addToConversation(entry: Exclude<KnownEntry, { message: string }>): void {
    switch (entry.type) {
      case 'imported':
        this.imported = entry;
        this.arrivedAt = entry.at;
        break;
      case 'arrived':
        this.arrival = { entry };
        this.arrivedAt = entry.at;
        break;
      case 'star':
        this.isStarred = entry.on;
        break;
      case 'setup':
        this.setup = entry;
        break;
      case 'project':
        this.project = entry;
        this.timeline.push(entry);
        break;
      case 'handoff':
        this.handoff = entry;
        this.reach.addOrigin(entry);
        this.timeline.push(entry);
        break;
      case 'carried':
        this.carried.set(entry.id, entry);
        this.timeline.push(entry);
        break;
      case 'model':
        this.model = entry;
        break;
      case 'reach':
        this.reach.addAttachment(entry);
        if (entry.on) this.timeline.push(entry);
        break;
      case 'forked-from':
        this.reach.addOrigin(entry);
        this.forkedFrom = { entry, exchanges: this.exchanges.length };
        this.activeAt = Math.max(this.activeAt, entry.at);
        this.timeline.push(entry);
        break;
      case 'forked-to':
      case 'continued':
      case 'note':
        this.timeline.push(entry);
        break;
      case 'message':
        this.receive(entry);
        // A time far ahead of a later message came from a wrong clock.
        if (entry.at > this.activeAt || this.activeAt - entry.at > CLOCK_SLACK_MS) this.activeAt = entry.at;
        this.adviceEvents.push({ entry, ...this.progress });
        break;
      case 'trim':
        this.trim = entry;
        this.thinkingEra++;
        this.timeline.push(entry);
        this.adviceEvents.push({ entry, ...this.progress });
        break;
      case 'milestone':
        this.milestones.push({
          entry: { ...entry, label: maskSecrets(entry.label) },
          afterTurn: this.exchanges.length,
        });
        this.timeline.push(entry);
        this.adviceEvents.push({ entry, ...this.progress });
        break;
      case 'tests-failed':
      case 'suggestion':
      case 'answer':
        this.adviceEvents.push({ entry, ...this.progress });
        break;
      case 'brief-request':
        this.billed.push(roundOfBriefRequest(entry));
        break;
      case 'retire-thinking':
        this.thinkingEra++;
        break;
      case 'title':
        this.chosenTitle = maskSecrets(entry.text);
        break;
      case 'erased':
        for (const id of entry.ids) this.erasedIds.add(id);
        break;
    }
  }

  private addToExchange(entry: Extract<KnownEntry, { message: string }>): void {
    const target = this.entry(entry.message);
    if (entry.type === 'cancel') {
      this.cancelled.add(entry.message);
      return this.dequeue(entry.message);
    }
    if (entry.type === 'pin' && target?.type === 'carried') {
      if (entry.on) this.carried.set(target.id, target);
      else this.carried.delete(target.id);
      return;
    }
    const exchange = this.exchange(entry.message) ?? this.begin(entry);
    if (!exchange) return;
    if (entry.type !== 'fragment') exchange.revision++;
    switch (entry.type) {
      case 'sent':
      case 'drop-images':
        break;
      case 'reply':
        startRound(exchange, entry, this.thinkingEra);
        break;
      case 'fragment': {
        const { partial, end } = roundOf(exchange, entry, this.thinkingEra);
        const last = partial.at(-1);
        if (last?.kind === entry.kind) last.text += entry.text;
        else if (!end) partial.push({ kind: entry.kind, text: entry.text });
        break;
      }
      case 'reply-end': {
        const round = roundOf(exchange, entry, this.thinkingEra);
        round.end = entry;
        round.partial = [];
        if (entry.usage) this.billed.push(round);
        keepCutShort(exchange, round);
        this.recount(exchange);
        break;
      }
      case 'tool-results':
        roundOf(exchange, entry, this.thinkingEra).results = entry.results;
        for (const { quotes = [] } of entry.results) this.reach.addQuotes(quotes, entry.at);
        break;
      case 'recalled':
        exchange.recalled = entry.quotes;
        this.reach.addQuotes(entry.quotes, entry.at);
        break;
      case 'again':
        // Tool rounds that begin again in mid-reply are no reply to fall back on.
        if (hasEnded(exchange) || !exchange.rounds.some(awaitsTools))
          exchange.setAside = replyText(exchange) ? standingRounds(exchange) : undefined;
        exchange.appliedEarlier = pathsOf(exchange.proposals.filter(({ state }) => state === 'applied'));
        exchange.rounds = [];
        exchange.applied = undefined;
        this.untoldApplied.delete(exchange.id);
        this.recount(exchange);
        break;
      case 'pin':
        exchange.pinned[entry.speaker] = entry.on && !exchange.message.alone;
        if (exchange.pinned.user || exchange.pinned.assistant) this.pinned.add(exchange);
        else this.pinned.delete(exchange);
        break;
      case 'leave-out':
        exchange.leftOut = entry.on ? (entry.refused ? 'refused' : 'by-user') : undefined;
        break;
      case 'edit':
      case 'edit-state':
        if (entry.type === 'edit' && exchange.proposals.length === 0) this.proposing.push(exchange);
        addEditEntry(exchange, entry);
        break;
      case 'way-back':
        for (const proposal of this.proposing.flatMap(({ proposals }) => proposals))
          if (entry.edits.includes(proposal.entry.id)) proposal.wayBack = entry;
        break;
      case 'applied':
        exchange.applied = entry.where || undefined;
        if (entry.where) this.untoldApplied.set(exchange.id, entry.where);
        else this.untoldApplied.delete(exchange.id);
        break;
    }
  }

  /**
   * A second import can bring a message after its reply or its cancel. In the queue, nothing would ever take
   * it out again, and it would be sent without end.
   */
  private receive(message: EntryOf<'message'>): void {
    const begun = this.exchange(message.id);
    if (begun) {
      begun.message = message;
      begun.revision++;
      this.recount(begun);
    } else if (!this.cancelled.has(message.id)) this.queue.push(message);
  }

  /** Begins the exchange that `entry` belongs to, even if its `sent` or its message was lost. */
  private begin(entry: Extract<Entry, { message: string }>): Exchange | undefined {
    const known = this.entry(entry.message);
    const isReply = entry.type === 'reply-end' || entry.type === 'fragment';
    if ((known?.type !== 'message' && !isReply) || this.cancelled.has(entry.message)) return undefined;
    const message: EntryOf<'message'> =
      known?.type === 'message'
        ? known
        : { type: 'message', id: entry.message, at: entry.at, text: LOST_MESSAGE, attachments: [] };
    const sent = entry.type === 'sent' ? entry : { date: '', applied: [] };
    const exchange = newExchange(message, sent, this.exchanges.length + 1);
    for (const told of sent.applied) this.untoldApplied.delete(told.message);
    this.dequeue(message.id);
    this.exchanges.push(exchange);
    this.exchangesById.set(exchange.id, exchange);
    this.timeline.push(exchange);
    return exchange;
  }

  private dequeue(id: string): void {
    const index = this.queue.findIndex((message) => message.id === id);
    if (index >= 0) this.queue.splice(index, 1);
  }

  private recount(exchange: Exchange): void {
    if (tagsOf(exchange).length > 0) this.tagged.add(exchange);
    else this.tagged.delete(exchange);
    this.progress = this.counter.recount(exchange);
  }
}
