/** Answers `recall`, `timeline` and `read_turns` from all that one conversation can reach. */
import type { Conversation } from '../../core/conversation/conversation';
import type { Quote, ToolResult } from '../../core/conversation/entries';
import type { QuotedSource } from '../../core/conversation/reach';
import { dayId } from '../../core/recall/days';
import { entryIdOf, openingExchanges } from '../../core/recall/opening';
import { daysText, recalledText } from '../../core/recall/render';
import { quoteFrom, sourceOf, turnQuotes } from '../../core/recall/sources';
import { formatCount, plural, utf8Length } from '../../core/text';
import type { DateRange } from '../../history/history';
import type { AskHistory } from '../../history/questions';
import { pack, RESULT_BYTES } from '../../history/recall/pack';
import { matchesWell, type RankedPassage } from '../../history/recall/rank';
import type { Store } from '../ports/store';
import type { System } from '../ports/system';
import type { Access } from './access';
import type { Permission } from './permission';
import { closedTo, type Finding, type Reachable, reachableFrom } from './reachable';

/** `sources` are what its quotes were chosen from, so that it can be weighed before it is recorded. */
export type ToolAnswer = Omit<ToolResult, 'call'> & { sources?: ReadonlyMap<string, QuotedSource> };

export interface LookUpNeeds {
  store: Finding & Pick<Store, 'askHistory'>;
  access: Pick<Access, 'scope'>;
  permission: Pick<Permission, 'ask' | 'isGiven'>;
  system: Pick<System, 'now'>;
  conversation: () => Conversation;
  /** Is told what takes a while, and then undefined. */
  onProgress: (text: string | undefined) => void;
}

export interface LookUpLimits {
  maxBytes: number;
  signal: AbortSignal;
}

/** Each is read from the disk again for its text, which is most of a look-up's time. */
const MOST_SOURCES = 5;
const READ_TURNS_BYTES = 32_000;
/** For a source's heading and the remark on a cut. */
const READ_TURNS_FRAME_BYTES = 160;
const OLDER_DAYS = '[There is more before this. Give "to" to go on.]';

export class LookUp {
  constructor(
    private readonly ownId: string,
    private readonly needs: LookUpNeeds,
  ) {}

  async recall(
    input: DateRange & { query: string },
    { maxBytes, signal }: LookUpLimits,
  ): Promise<ToolAnswer> {
    let ranked = await this.rank(input, signal);
    const closed = await closedTo(ranked.reachable, this.needs.store);
    // The user is not asked while what is open has a good answer.
    if (closed.length > 0 && !ranked.passages.some(matchesWell)) await this.needs.permission.ask(signal);
    const isOpened = closed.length > 0 && this.needs.permission.isGiven;
    if (isOpened) ranked = await this.rank(input, signal);
    const { sources, unread } = await this.readSources(ranked.passages, ranked.reachable);
    const text = remarksOn(isOpened ? 0 : closed.length, ranked.unread + unread);
    const quotes = this.pack(
      ranked.passages,
      ranked.reachable,
      sources,
      Math.min(maxBytes, RESULT_BYTES) - utf8Length(`\n${text}`),
    );
    return quotes.length === 0 && closed.length > 0 && !isOpened
      ? { text }
      : { text, sources, quotes, layout: 'dated' };
  }

  /** Only what is open, and worth adding to a message unasked. */
  async forMessage(
    message: string,
    { maxBytes, signal }: LookUpLimits,
  ): Promise<{ quotes: Quote[]; text: string }> {
    const { passages, reachable } = await this.rank({ query: queryOf(message) }, signal);
    const wanted = passages.filter(matchesWell);
    const { sources } = await this.readSources(wanted, reachable);
    const quotes = this.pack(wanted, reachable, sources, maxBytes);
    return { quotes, text: recalledText(this.needs.conversation(), quotes, sources) };
  }

  async timeline(
    input: DateRange & { path?: string },
    { maxBytes, signal }: LookUpLimits,
  ): Promise<ToolAnswer> {
    const { store, permission, system } = this.needs;
    if ((await closedTo(await this.reachable(), store)).length > 0) await permission.ask(signal);
    const reachable = await this.reachable();
    const days = await this.asking(signal)('days', {
      ...input,
      own: reachable.own,
      others: reachable.others,
    });
    const closed = (await closedTo(reachable, store)).length;
    const remarks = remarksOn(closed, reachable.unread);
    const room = Math.min(maxBytes, RESULT_BYTES) - utf8Length(`\n${remarks}\n${OLDER_DAYS}`);
    const conversation = this.needs.conversation();
    // The question that is being answered is no news.
    const until = conversation.exchanges.at(-1)?.message.at ?? system.now();
    const [quotes, sources] = [[] as Quote[], new Map<string, QuotedSource>()];
    for (const { name, date } of days) {
      const id = reachable.idOf(name);
      const source =
        id === undefined || sources.has(id) ? undefined : await this.readSource(id).catch(() => undefined);
      if (id !== undefined && source) sources.set(id, source);
      const quote = {
        message: dayId(date, id ? system.now() + 1 : until),
        part: 0,
        start: 0,
        end: 0,
        ...(id && { conversation: id }),
      };
      if (!daysText(conversation, [quote], sources)) continue;
      if (utf8Length(daysText(conversation, [...quotes, quote], sources)) > room)
        return { text: [OLDER_DAYS, remarks].join('\n').trim(), quotes, sources, layout: 'days' };
      quotes.push(quote);
    }
    return quotes.length === 0 && closed > 0
      ? { text: remarks }
      : { text: remarks, quotes, sources, layout: 'days' };
  }

  async readTurns(
    { id: named, from, to }: { id: string; from: number; to: number },
    { maxBytes, signal }: LookUpLimits,
  ): Promise<ToolAnswer> {
    if (to < from) return refusal('read_turns needs the lower turn in "from", and the higher in "to".');
    const own = this.needs.conversation();
    const id = named === '' || named === this.ownId ? undefined : named;
    const isOpen = (other: string): boolean =>
      other === this.ownId || own.reach.includes(other, this.needs.access.scope);
    const source = id === undefined ? own : isOpen(id) && (await this.read(id).catch(() => undefined));
    if (!source)
      return refusal('No such conversation can be looked up from this one. Use an id that recall gave.');

    const frame = READ_TURNS_FRAME_BYTES + (id === undefined ? 0 : utf8Length(id + source.title));
    const withCopies = !!source.handoff && !isOpen(source.handoff.from);
    // The exchange that is being answered still changes, and a result must not.
    const readable =
      id === undefined
        ? own.exchanges.slice(0, -1)
        : [...openingExchanges(source, { withCopies }), ...source.exchanges];
    const wanted = readable.filter(({ turn }) => turn >= from && turn <= to);
    const { quotes, cutAt } = turnQuotes(wanted, source, Math.min(maxBytes, READ_TURNS_BYTES) - frame);
    // What a fork on the way has left out or deleted must not come back from the original.
    const { own: asker, others } = await this.reachable();
    const hidden = new Set(
      id === undefined ? [] : await this.asking(signal)('hidden', { own: asker, others }),
    );
    const shown = quotes.filter(({ message }) => !hidden.has(entryIdOf(message)));
    if (shown.length === 0 && cutAt === undefined)
      return refusal(
        `None of those turns can be read. That conversation has ${plural(source.exchanges.length, 'turn')}.`,
      );
    const text =
      cutAt === undefined ? '' : `[Cut off in turn ${cutAt}. Use recall to find a later passage of it.]`;
    if (id === undefined) return { text, quotes: shown, layout: 'turns' };
    const quoted = sourceOf(source, Infinity);
    return {
      text,
      quotes: shown.map((quote) => quoteFrom(id, quoted, quote)),
      layout: 'turns',
      sources: new Map([[id, quoted]]),
    };
  }

  reachable(): Promise<Reachable> {
    const { conversation, access, store } = this.needs;
    return reachableFrom(this.ownId, conversation(), access.scope, store);
  }

  private async rank(
    input: DateRange & { query: string },
    signal: AbortSignal,
  ): Promise<{ passages: RankedPassage[]; unread: number; reachable: Reachable }> {
    const reachable = await this.reachable();
    const { own, others } = reachable;
    if (own.cut === 0 && 'only' in others && others.only.length === 0)
      return { passages: [], unread: reachable.unread, reachable };
    const { passages, unread } = await this.asking(signal)('rank', { ...input, own, others });
    return { passages, unread: unread + reachable.unread, reachable };
  }

  private pack(
    passages: RankedPassage[],
    { idOf }: Reachable,
    sources: Map<string, QuotedSource>,
    roomBytes: number,
  ): Quote[] {
    const quotes = passages.map((passage) => ({ ...passage, conversation: idOf(passage.conversation) }));
    return pack(quotes, this.needs.conversation(), sources, roomBytes);
  }

  /** Those of the best passages. */
  private async readSources(
    passages: RankedPassage[],
    { idOf }: Reachable,
  ): Promise<{ sources: Map<string, QuotedSource>; unread: number }> {
    const sources = new Map<string, QuotedSource>();
    let unread = 0;
    for (const id of [...new Set(passages.flatMap(({ conversation }) => idOf(conversation) ?? []))].slice(
      0,
      MOST_SOURCES,
    )) {
      const source = await this.readSource(id).catch(() => void unread++);
      if (source) sources.set(id, source);
    }
    return { sources, unread };
  }

  private async readSource(id: string): Promise<QuotedSource | undefined> {
    const read = await this.read(id);
    return read && sourceOf(read, this.needs.conversation().reach.quoted.get(id)?.since ?? Infinity);
  }

  private async read(id: string): Promise<Conversation | undefined> {
    const { store } = this.needs;
    const located = await store.locate(id);
    return located === undefined ? undefined : (await store.reader.read(located))?.conversation;
  }

  private asking(signal: AbortSignal): AskHistory {
    const { store, onProgress } = this.needs;
    const onReport = ({ done, total }: { done: number; total: number }): void =>
      onProgress(`Reading the history: ${formatCount(done)} of ${plural(total, 'conversation')}.`);
    return ((name, input) =>
      store.askHistory(name, input, { signal, onReport }).finally(() => onProgress(undefined))) as AskHistory;
  }
}

/** In a message, a bar is no separator of phrasings. */
export function queryOf(message: string): string {
  return message.slice(0, 2000).replaceAll('|', ' ');
}

function remarksOn(closed: number, unread: number): string {
  return [
    closed > 0 &&
      `[Not searched: ${plural(closed, 'earlier conversation')}, closed to you by the user. The answer may be there, so do not say that it was never discussed.]`,
    unread > 0 &&
      `[${plural(unread, 'earlier conversation')} could not be read in full, so something may be missing.]`,
  ]
    .filter(Boolean)
    .join('\n');
}

function refusal(text: string): ToolAnswer {
  return { text, isError: true };
}
