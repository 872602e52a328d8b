/** Answers `recall` and `read_turns` from all that one conversation can reach. */
import type { Conversation } from '../../core/conversation/conversation';
import type { Quote, ToolResult } from '../../core/conversation/entries';
import type { Reach, Source } from '../../core/conversation/reach';
import { entryIdOf, openingExchanges } from '../../core/recall/opening';
import { bestSources, RESULT_BYTES } from '../../core/recall/pack';
import { type Match, matchesWell } from '../../core/recall/rank';
import { chooseRecalled, hiddenIn, search } from '../../core/recall/recall';
import { recalledText } from '../../core/recall/render';
import { quoteFrom, sourceOf, turnQuotes } from '../../core/recall/sources';
import type { Settings } from '../../core/settings';
import { formatCount, plural, utf8Length } from '../../core/text';
import type { Store } from '../ports/store';
import { runYielding } from '../run-yielding';
import { type Indexed, type Indexes, type IsOpen, needsCopies } from './indexes';

/** `sources` are what its quotes were chosen from, so that it can be weighed before it is recorded. */
export type Answer = Omit<ToolResult, 'call'> & { sources?: ReadonlyMap<string, Source> };

export interface LookUpNeeds {
  store: Pick<Store, 'reader' | 'locate'>;
  indexes: Indexes;
  scope: () => Settings['memory.scope'];
  /** Is told what takes a while, and then undefined. */
  onProgress: (text: string | undefined) => void;
}

/** Each is read from the disk again for its text, which is most of a look-up's time. */
const MOST_SOURCES = 4;
const READ_TURNS_BYTES = 32_000;
/** For a source's heading and the remark on a cut. */
const READ_TURNS_FRAME_BYTES = 160;
const PROGRESS_STEP = 20;

export class LookUp {
  constructor(
    private readonly ownId: string,
    private readonly needs: LookUpNeeds,
  ) {}

  async recallFor(
    conversation: Conversation,
    query: string,
    maxBytes: number,
    signal: AbortSignal,
  ): Promise<Answer> {
    return { ...(await this.recall(conversation, query, maxBytes, signal, () => true)), layout: 'dated' };
  }

  /** For a model without tools: only what is worth adding unasked. */
  async forMessage(
    conversation: Conversation,
    text: string,
    maxBytes: number,
    signal: AbortSignal,
  ): Promise<{ quotes: Quote[]; text: string }> {
    // In a message, a bar is no separator of phrasings.
    const query = text.replaceAll('|', ' ');
    const { quotes, sources } = await this.recall(conversation, query, maxBytes, signal, matchesWell);
    return { quotes, text: recalledText(conversation, quotes, sources) };
  }

  private async recall(
    conversation: Conversation,
    query: string,
    maxBytes: number,
    signal: AbortSignal,
    isWanted: (match: Match) => boolean,
  ): Promise<Answer & { quotes: Quote[] }> {
    const { others, unread } = await this.indexReach(conversation, signal);
    const ids = [...others.keys()];
    const matches = (
      (await runYielding(search(conversation, [...others.values()], query), signal)) ?? []
    ).filter(isWanted);
    const sources = new Map<string, Source>();
    for (const place of bestSources(
      matches.filter(({ source }) => source < ids.length),
      MOST_SOURCES,
    )) {
      const id = ids[place] ?? '';
      const read = await this.read(id).catch(() => void unread.add(id));
      if (read) sources.set(id, sourceOf(read, conversation.reach.quoted.get(id)?.since ?? Infinity));
    }
    const text =
      unread.size > 0
        ? `[${plural(unread.size, 'earlier conversation')} could not be read in full, so something may be missing.]`
        : '';
    const room = Math.min(maxBytes, RESULT_BYTES) - (text ? utf8Length(text) + 1 : 0);
    return { text, sources, quotes: chooseRecalled(conversation, matches, room, { ids, sources }) };
  }

  private async indexReach(
    { reach }: Conversation,
    signal: AbortSignal,
  ): Promise<{ others: Map<string, Indexed>; unread: Set<string> }> {
    const { store, indexes, scope, onProgress } = this.needs;
    const unread = new Set<string>();
    /** By key: the id by which it is quoted, which stays the same after an Undo has moved it. */
    const wanted = new Map<string, { id: string; version: string }>();
    if (reach.isWholeWorkspace(scope())) {
      const versions = await store.reader.versions().catch(() => void unread.add(''));
      for (const [key, version] of versions ?? []) wanted.set(key, { id: key, version });
    }
    for (const id of reach.named(scope())) {
      try {
        const located = await store.locate(id);
        const version = located && (await store.reader.versionOf(located));
        if (located && version) wanted.set(store.reader.keyOf(located), { id, version });
      } catch {
        unread.add(id);
      }
    }
    wanted.delete(store.reader.keyOf(this.ownId));

    const others = new Map<string, Indexed>();
    const isOpen = this.openTo(reach);
    let read = 0;
    for (const [done, [key, { id, version }]] of [...wanted].entries()) {
      if (signal.aborted) break;
      if (!indexes.has(key, version, isOpen) && ++read % PROGRESS_STEP === 0)
        onProgress(`Reading the history: ${formatCount(done)} of ${plural(wanted.size, 'conversation')}.`);
      const indexed = await indexes.of(key, version, isOpen, signal).catch(() => void unread.add(id));
      if (indexed) others.set(id, indexed);
      if (indexed?.isDamaged) unread.add(id);
    }
    onProgress(undefined);
    return { others, unread };
  }

  async readTurns(
    own: Conversation,
    { id: named, from, to }: { id: string; from: number; to: number },
    maxBytes: number,
    signal: AbortSignal,
  ): Promise<Answer> {
    if (to < from) return refusal('read_turns needs the lower turn in "from", and the higher in "to".');
    const id = named === '' || named === this.ownId ? undefined : named;
    const isOpen = this.openTo(own.reach);
    const source = id === undefined ? own : isOpen(id) && (await this.read(id).catch(() => undefined));
    if (!source)
      return refusal('No such conversation can be looked up from this one. Use an id that recall gave.');

    const frame = READ_TURNS_FRAME_BYTES + (id === undefined ? 0 : utf8Length(id + source.title));
    const withCopies = needsCopies(source.handoff?.from, isOpen);
    // The exchange that is being answered still changes, and a result must not.
    const readable =
      id === undefined
        ? own.exchanges.slice(0, -1)
        : [...openingExchanges(source, { withCopies }), ...source.exchanges];
    const { quotes, cutAt } = turnQuotes(
      readable.filter(({ turn }) => turn >= from && turn <= to),
      Math.min(maxBytes, READ_TURNS_BYTES) - frame,
    );
    // What a fork on the way has left out or deleted must not come back from the original.
    const others = id === undefined ? [] : (await this.indexReach(own, signal)).others.values();
    if (signal.aborted) return refusal('The look-up was stopped.');
    const hidden = new Set([...hiddenIn(own), ...[...others].flatMap((other) => other.hidden)]);
    const shown = quotes.filter(({ message }) => !hidden.has(entryIdOf(message)));
    if (shown.length === 0 && cutAt === undefined)
      return refusal(
        `None of those turns can be read. That conversation has ${plural(source.exchanges.length, 'turn')}.`,
      );
    const text =
      cutAt === undefined ? '' : `[Cut off in turn ${cutAt}. Use recall to find a later passage of it.]`;
    if (id === undefined) return { text, quotes: shown, layout: 'dated' };
    const quoted = sourceOf(source, Infinity);
    return {
      text,
      quotes: shown.map((quote) => quoteFrom(id, quoted, quote)),
      layout: 'dated',
      sources: new Map([[id, quoted]]),
    };
  }

  private openTo(reach: Reach): IsOpen {
    const scope = this.needs.scope();
    return (id) => id === this.ownId || reach.includes(id, scope);
  }

  private async read(id: string): Promise<Conversation | undefined> {
    const { store } = this.needs;
    const located = await store.locate(id);
    return located === undefined ? undefined : (await store.reader.read(located))?.conversation;
  }
}

function refusal(text: string): Answer {
  return { text, isError: true };
}
