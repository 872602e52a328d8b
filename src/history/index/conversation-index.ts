/** The index of one conversation: its items, and segments of their passages. It is derived from the journal. */
import type { Conversation } from '../../core/conversation/conversation';
import { isInContext } from '../../core/conversation/exchange';
import type { TextRange } from '../../core/text';
import { splitPassages } from '../../core/words/passages';
import { type HistoryItem, itemsOf } from '../items';
import { type ConversationOutline, outlineOf } from '../outline';
import { type Lexicon, PassageFlag, type Segment, SegmentBuilder } from './segment';
import { hashOf } from './tokens';

/** Sentences and lines are joined into passages of up to this many characters. */
const PASSAGE_LENGTH = 120;
/** A shorter passage, such as "Yes.", repeats another only if what comes before it does too. */
const SELF_CONTAINED_LENGTH = 24;
const NAME_LENGTH = 120;
/** A segment this full ends with its item, so that a later index can keep it. */
const FULL_ENOUGH = 0.9;

export interface ConversationIndex {
  readonly outline: ConversationOutline;
  /** What is left out or erased. A fork may hold a copy, which must not bring it back. */
  readonly hidden: string[];
  /** By item. `signatures` change with its text, and `lines` has two offsets for each, around it in the journal. */
  readonly ids: string[];
  readonly turns: Uint32Array;
  readonly times: Float64Array;
  readonly dates: Uint32Array;
  readonly audiences: Uint8Array;
  readonly signatures: Uint32Array;
  readonly lines: Float64Array;
  readonly segments: Segment[];
}

interface IndexInputs {
  lexicon: Lexicon;
  linesOf: (item: string) => TextRange;
  /** An earlier index of the same conversation. Only what follows its first change is read again. */
  earlier?: ConversationIndex;
}

export function buildIndex(
  conversation: Conversation,
  { lexicon, linesOf, earlier }: IndexInputs,
): ConversationIndex {
  const items = itemsOf(conversation);
  const signatures = new Uint32Array(items.map(signatureOf));
  const changed = signatures.findIndex((signature, place) => signature !== earlier?.signatures[place]);
  const kept = segmentsBefore(changed < 0 ? items.length : changed, earlier?.segments ?? []);
  const from = (kept.at(-1)?.partItems.at(-1) ?? -1) + 1;
  return {
    outline: outlineOf(conversation),
    hidden: [
      ...conversation.exchanges.flatMap((each) => (isInContext(each) ? [] : each.id)),
      ...conversation.erasedIds,
    ],
    ids: items.map(({ id }) => id),
    turns: new Uint32Array(items.map(({ turn }) => turn)),
    times: new Float64Array(items.map(({ at }) => at)),
    dates: new Uint32Array(items.map(({ date }) => date)),
    audiences: new Uint8Array(items.map(({ audience }) => audience)),
    signatures,
    lines: new Float64Array(items.map(({ id }) => linesOf(id)).flatMap(({ start, end }) => [start, end])),
    segments: [...kept, ...buildSegments(items, from, lexicon)],
  };
}

/** A message never changes, and another reply has another length or another end. */
function signatureOf({ id, parts }: HistoryItem): number {
  return hashOf(id + parts.map(({ voice, text }) => `${voice} ${text.length} ${text.slice(-40)}`).join());
}

/** Those that hold only whole items before `item`, and that a further segment follows. */
function segmentsBefore(item: number, segments: Segment[]): Segment[] {
  const last = segments.findLastIndex(({ partItems }, place) => {
    const own = partItems.at(-1) ?? Infinity;
    return own < item && own < (segments[place + 1]?.partItems[0] ?? 0);
  });
  return segments.slice(0, last + 1);
}

function buildSegments(items: HistoryItem[], from: number, lexicon: Lexicon): Segment[] {
  const segments: Segment[] = [];
  let builder = new SegmentBuilder(lexicon);
  const endIfFull = (limit: number): void => {
    if (builder.fullness < limit) return;
    segments.push(builder.build());
    builder = new SegmentBuilder(lexicon);
  };
  for (const [item, { parts }] of [...items.entries()].slice(from)) {
    endIfFull(FULL_ENOUGH);
    let fingerprint = 0;
    for (const [number, { voice, text, name = '' }] of parts.entries()) {
      const nameWords = lexicon.readerOf(name)(Math.max(0, name.length - NAME_LENGTH), name.length);
      const read = lexicon.readerOf(text);
      const part = { item, number, voice };
      const passages = passagesOf(text);
      // An image is found by its name.
      if (name && passages.length === 0) passages.push({ start: 0, length: 0, flags: 0 });
      for (const passage of passages) {
        endIfFull(1);
        const words = read(passage.start, passage.start + passage.length);
        const seed = passage.length < SELF_CONTAINED_LENGTH ? fingerprint : 0;
        fingerprint = builder.add(part, passage, name ? words.concat(nameWords) : words, seed);
      }
    }
  }
  endIfFull(Number.MIN_VALUE);
  return segments;
}

function passagesOf(text: string): { start: number; length: number; flags: number }[] {
  const passages: ReturnType<typeof passagesOf> = [];
  for (const { start, end, code } of splitPassages(text)) {
    const last = passages.at(-1);
    const flags = code ? PassageFlag.code : '?？'.includes(text.charAt(end - 1)) ? PassageFlag.question : 0;
    if (last && end - last.start <= PASSAGE_LENGTH && code === (last.flags === PassageFlag.code)) {
      last.length = end - last.start;
      last.flags = flags;
    } else {
      passages.push({ start, length: end - start, flags });
    }
  }
  return passages;
}
