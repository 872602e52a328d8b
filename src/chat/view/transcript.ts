/** The stretch of a conversation that the panel holds, and the least that must be posted to keep it true. */
import type { Conversation, TimelineItem } from '../../core/conversation/conversation';
import { type Exchange, receivedBlocks } from '../../core/conversation/exchange';
import { quotedExchanges } from '../../core/recall/render';
import type { Update } from '../../protocol/updates';
import { changeOfModel } from '../models/change-of-model';
import type { LiveRound } from '../reply/live-round';
import { isFolded, isStreaming, type ItemInputs, itemFor } from './items';

/** The first page is small, since the time to open the panel must not depend on the history. */
const FIRST_PAGE = { items: 6, characters: 2500 };
const PAGE = { items: 12, characters: 40_000 };
/** When the user sends a message, older items than these leave the page, so its memory levels off. */
const KEPT_ON_SEND = { items: 60, characters: 400_000 };

export interface Shown extends ItemInputs {
  /** A message that is on its way out, shown after the last item. */
  sending?: Exchange;
}

export class TranscriptPage {
  /** Indexes into the timeline. With no `to`, the stretch runs to the end and grows with it. */
  private from = 0;
  private to: number | undefined;
  private conversation: Conversation | undefined;
  private versions = new Map<string, string>();
  private postedIds = '';
  private postedLive: { round: LiveRound; lengths: number[] } | undefined;

  updates(shown: Shown): Update[] {
    const { conversation, underway, sending } = shown;
    this.follow(conversation);
    const { timeline } = conversation;
    const items = timeline.slice(this.from, this.to);
    if (sending && this.to === undefined) items.push(sending);

    const versions = new Map(items.map((item) => [item.id, versionOf(item, shown)]));
    const stale = items.filter(({ id }) => versions.get(id) !== this.versions.get(id));
    const ids = [...versions.keys()];
    const hasOlder = this.from > 0;
    const hasNewer = this.to !== undefined;
    const outline = `${hasOlder} ${hasNewer} ${ids.join()}`;
    const updates: Update[] = [];
    if (stale.length > 0 || outline !== this.postedIds) {
      const changed = stale.map((item) => itemFor(item, shown));
      updates.push({ type: 'items', ids, changed, hasOlder, hasNewer });
    }
    const live = underway?.live;
    const deltas = live ? this.unpostedText(live) : [];
    if (live && versions.has(live.message) && !stale.some(({ id }) => id === live.message))
      updates.push(...deltas);
    this.versions = versions;
    this.postedIds = outline;
    return updates;
  }

  showOlder(conversation: Conversation): void {
    this.follow(conversation);
    this.from = pageStart(conversation, this.from, PAGE);
  }

  showNewer(conversation: Conversation): void {
    this.follow(conversation);
    if (this.to !== undefined) this.endAt(this.to + PAGE.items, conversation);
  }

  showLatest(conversation: Conversation): void {
    this.follow(conversation);
    const end = conversation.timeline.length;
    this.from =
      this.to === undefined
        ? Math.max(this.from, pageStart(conversation, end, KEPT_ON_SEND))
        : pageStart(conversation, end, PAGE);
    this.to = undefined;
  }

  reveal(conversation: Conversation, id: string): void {
    this.follow(conversation);
    const index = conversation.timeline.findIndex((item) => item.id === id);
    if (index < 0 || (index >= this.from && index < (this.to ?? Infinity))) return;
    this.from = Math.max(0, index - 2);
    this.endAt(index + PAGE.items / 2, conversation);
  }

  private endAt(index: number, { timeline }: Conversation): void {
    this.to = index < timeline.length ? index : undefined;
  }

  /** The same conversation comes as a new object once the journal has been read, and after an erasure. */
  private follow(conversation: Conversation): void {
    const before = this.conversation;
    if (before === conversation) return;
    this.conversation = conversation;
    const shownIds = new Set(before?.timeline.slice(this.from, this.to).map(({ id }) => id));
    const { timeline } = conversation;
    const first = shownIds.size > 0 ? timeline.findIndex(({ id }) => shownIds.has(id)) : -1;
    const wasAtEnd = this.to === undefined;
    // The state's excerpt has gaps, so what it showed may be far apart in the whole.
    const isKept = first >= 0 && (!wasAtEnd || timeline.length - first <= shownIds.size + PAGE.items);
    this.from = isKept ? first : pageStart(conversation, timeline.length, FIRST_PAGE);
    this.endAt(isKept && !wasAtEnd ? first + shownIds.size : Infinity, conversation);
    this.versions = new Map();
  }

  private unpostedText(live: LiveRound): Update[] {
    const lengths = this.postedLive?.round === live ? this.postedLive.lengths : [];
    this.postedLive = { round: live, lengths: live.parts.map(({ text }) => text.length) };
    return live.parts.flatMap(({ kind, text }, index) => {
      const fresh = text.slice(lengths[index] ?? 0);
      return fresh ? [{ type: 'delta' as const, id: live.message, kind, text: fresh }] : [];
    });
  }
}

function versionOf(item: TimelineItem, { conversation, underway, withheldImages }: Shown): string {
  if (item.type === 'carried') return String(conversation.carried.has(item.id));
  if (item.type === 'reach')
    return `${conversation.reach.attached.get(item.to) === item} ${conversation.sources.get(item.to)?.title}`;
  if (item.type !== 'exchange') return '';
  const last = item.rounds.at(-1);
  const saved =
    underway?.live?.message === item.id ? 0 : last?.partial.reduce((sum, { text }) => sum + text.length, 0);
  // A `recall` result is drawn from other exchanges, which may have been left out since.
  const quoted = item.rounds.flatMap(({ results = [] }) => results.flatMap(({ quotes = [] }) => quotes));
  const sources = quotedExchanges(conversation, [...quoted, ...(item.recalled ?? [])])
    .map(({ exchange }) => `${exchange.turn}.${exchange.revision}`)
    .join();
  const images = item.message.attachments.map((each) => withheldImages?.get(each)).join();
  // The first text of a retry takes the place of what the failed round left.
  const isReplaced = !!item.cutShort && !!underway?.live?.parts.length;
  const model = changeOfModel(conversation, item);
  return [
    item.revision,
    isStreaming(item, underway),
    saved ?? 0,
    sources,
    quoted.length > 0 && [...conversation.sources.keys()],
    images,
    isReplaced,
    model,
    isFolded(conversation, item),
    last?.results && item === conversation.exchanges.at(-1),
    // A card also shows what other replies have proposed.
    item.proposals.length > 0 && conversation.proposing.reduce((sum, { revision }) => sum + revision, 0),
  ].join(' ');
}

/** Where a page that ends at `end` begins. It holds at least one item. */
function pageStart({ timeline }: Conversation, end: number, most: typeof PAGE): number {
  let start = end;
  let characters = 0;
  while (start > 0 && end - start < most.items && characters < most.characters) {
    const item = timeline[--start];
    if (item?.type !== 'exchange') continue;
    characters += item.message.text.length;
    for (const block of item.rounds.flatMap(receivedBlocks))
      if (block.type === 'text') characters += block.text.length;
  }
  return start;
}
