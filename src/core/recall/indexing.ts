/** Builds the index of one conversation's exchanges. It keeps no text, and no reference to them. */
import { splitPassages } from '../words/passages';
import { dateOfExchange, type Exchange, isInContext, partsOf } from '../conversation/exchange';
import { characterBoundary } from '../text';
import { type Passage, type Segment, SegmentBuilder } from './segment';
import type { Steps } from './steps';
import { hashOf, splitWords } from './tokens';

/** Sentences and lines are joined into passages of up to this many characters. */
const PASSAGE_LENGTH = 200;
/** How much text one step reads. */
const STEP_LENGTH = 4000;
/** A shorter passage, such as "Yes.", repeats another only if what comes before it does too. */
const SELF_CONTAINED_LENGTH = 24;
const NAME_LENGTH = 200;

export interface ConversationIndex {
  /** By exchange: its message's id, its turn, its time, and its date as 20260105 (0 without one). */
  readonly messages: readonly string[];
  readonly turns: Uint32Array;
  readonly times: Float64Array;
  readonly dates: Uint32Array;
  readonly segments: readonly Segment[];
}

interface Window {
  readonly passages: { start: number; end: number }[];
  readonly length: number;
}

/** An earlier index of the same conversation, and how many of its first exchanges are as they were. */
export interface EarlierIndex {
  readonly index: ConversationIndex;
  readonly unchanged: number;
}

/** Takes only the exchanges that are in context. Build it again when one of them changes. */
export function* buildIndex(all: readonly Exchange[], earlier?: EarlierIndex): Steps<ConversationIndex> {
  const exchanges = all.filter(isInContext);
  const { segments, next } = keptOf(earlier);
  let builder = new SegmentBuilder();
  let fingerprint = segments.at(-1)?.fingerprints.at(-1) ?? 0;
  let read = 0;
  for (const [exchange, each] of exchanges.entries()) {
    if (exchange < next.exchange) continue;
    for (const [part, { source, name = '', text }] of partsOf(each).entries()) {
      const nameWords = source === 'attachment' ? splitWords(name.slice(-NAME_LENGTH)) : [];
      for (const window of windowsOf(text)) {
        for (const { start, end } of window.passages) {
          if (exchange === next.exchange && (part - next.part || start - next.start) < 0) continue;
          if (builder.isFull) {
            yield;
            segments.push(builder.build());
            builder = new SegmentBuilder();
            yield;
          }
          const passage = text.slice(start, end);
          const { length } = passage;
          fingerprint = hashOf(passage, length < SELF_CONTAINED_LENGTH ? fingerprint : hashOf(name));
          const isQuestion = passage.endsWith('?') || passage.endsWith('？');
          builder.add(
            { exchange, part, start, length, fingerprint, isQuestion },
            splitWords(passage).concat(nameWords),
          );
        }
        read += window.length;
        if (read < STEP_LENGTH) continue;
        read = 0;
        yield;
      }
    }
  }
  yield;
  return {
    messages: exchanges.map(({ id }) => id),
    turns: new Uint32Array(exchanges.map(({ turn }) => turn)),
    times: new Float64Array(exchanges.map(({ message }) => message.at)),
    dates: new Uint32Array(exchanges.map((each) => Number(dateOfExchange(each).replaceAll('-', '')))),
    segments: [...segments, builder.build()],
  };
}

/** The full segments that still hold, and the passage that follows them. */
function keptOf(earlier: EarlierIndex | undefined): {
  segments: Segment[];
  next: Pick<Passage, 'exchange' | 'part' | 'start'>;
} {
  const { index, unchanged = 0 } = earlier ?? {};
  const all = index?.segments ?? [];
  const count = all.findLastIndex(({ exchanges }) => (exchanges[0] ?? Infinity) < unchanged);
  const first = all[count];
  return {
    segments: first ? all.slice(0, count) : [],
    next: { exchange: first?.exchanges[0] ?? 0, part: first?.parts[0] ?? 0, start: first?.starts[0] ?? 0 },
  };
}

/** Splits a window of the text at a time, so that a huge text takes no long step. */
function* windowsOf(text: string): Generator<Window> {
  for (let from = 0; from < text.length;) {
    const to = characterBoundary(text, Math.min(from + STEP_LENGTH, text.length));
    const spans = splitPassages(text.slice(from, to));
    // The window may have cut its last sentence short, so the next begins with that.
    const resumeAt = to < text.length && spans.length > 1 ? spans.pop()?.start : undefined;
    const passages: Window['passages'] = [];
    for (const { start, end } of spans) {
      const last = passages.at(-1);
      if (last && from + end - last.start <= PASSAGE_LENGTH) last.end = from + end;
      else passages.push({ start: from + start, end: from + end });
    }
    yield { passages, length: to - from };
    from = resumeAt ? from + resumeAt : to;
  }
}
