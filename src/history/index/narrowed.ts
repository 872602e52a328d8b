/** Cuts an index down to what one question needs. */
import type { ConversationIndex } from './conversation-index';
import { type Segment, wordAt, wordsBeginning } from './segment';

/** It knows only the words that begin with one of `prefixes`, and shares no memory with the index's file. */
export function narrowed(index: ConversationIndex, prefixes: readonly string[]): ConversationIndex {
  const segments = prefixes.length > 0 ? index.segments : [];
  return withOwnArrays({ ...index, segments: segments.map((segment) => narrowedSegment(segment, prefixes)) });
}

function narrowedSegment(segment: Segment, prefixes: readonly string[]): Segment {
  const places = [...new Set(prefixes.flatMap((prefix) => wordsBeginning(segment, prefix)))];
  const words = [''];
  const gaps: Uint8Array[] = [];
  const [wordStarts, gapStarts] = [new Uint16Array(places.length + 1), new Uint16Array(places.length + 1)];
  for (const [at, place] of places.sort((one, other) => one - other).entries()) {
    const word = wordAt(segment, place);
    const own = segment.gaps.subarray(segment.gapStarts[place], segment.gapStarts[place + 1]);
    words.push(word);
    gaps.push(own);
    wordStarts[at + 1] = (wordStarts[at] ?? 0) + word.length + 1;
    gapStarts[at + 1] = (gapStarts[at] ?? 0) + own.length;
  }
  return {
    ...withOwnArrays({ ...segment, wordStarts, gapStarts, gaps: new Uint8Array() }),
    words: [...words, ''].join('\n'),
    gaps: Buffer.concat(gaps),
  };
}

/** An array that was read from a file is a view of it, and would keep all of it in memory. */
function withOwnArrays<Fields extends object>(fields: Fields): Fields {
  const copyOf = (value: unknown): unknown =>
    ArrayBuffer.isView(value) ? (value as Uint8Array).slice() : value;
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, copyOf(value)])) as Fields;
}
