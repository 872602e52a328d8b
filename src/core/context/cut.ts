/** Where a trim cuts, and what its note quotes. The cut is made from the full history each time. */
import type { Conversation } from '../conversation/conversation';
import type { Quote } from '../conversation/entries';
import { isInContext } from '../conversation/exchange';
import { utf8Length } from '../text';
import { chooseQuotes } from './importance/choose';
import { noteText, pinBytes } from './note';
import { weighExchange } from './turns';

export interface CutOptions {
  /** Only the exchanges before this index are weighed, and may be cut. */
  end: number;
  /** For the note and the kept exchanges. It may be tiny or negative. */
  roomBytes: number;
  /** At least `roomBytes`. The difference serves only pins, the note's fixed text and the newest exchange. */
  hardRoomBytes: number;
  /** For the kept exchanges. */
  roomMessages: number;
  /** Cut this many exchanges or more. It never forces the newest one out. */
  atLeast: number;
  policy: 'importance' | 'recent';
}

export type Cut =
  { kind: 'cut'; through: string | null; quotes: Quote[]; newestCut: boolean } | { kind: 'pins-too-large' };

/** The exchanges from the index `cut` on, which are sent whole, and their size. */
interface Tail {
  readonly cut: number;
  readonly bytes: number;
  readonly messages: number;
}

export function chooseCut(conversation: Conversation, options: CutOptions): Cut {
  const { end, roomBytes, hardRoomBytes, policy } = options;
  const tails = possibleTails(conversation, options);
  const through = (tail: Tail): string | null => conversation.exchanges[tail.cut - 1]?.id ?? null;
  const size = (tail: Tail, quotes: Quote[] = []): number =>
    tail.bytes + utf8Length(noteText(conversation, { through: through(tail), quotes }));
  const newest = conversation.exchanges.slice(0, end).findLastIndex(isInContext);
  const result = (tail: Tail, quotes: Quote[]): Cut => ({
    kind: 'cut',
    through: through(tail),
    quotes: quotes.filter(({ message }) => (conversation.exchange(message)?.turn ?? 0) <= tail.cut),
    newestCut: newest >= 0 && tail.cut > newest,
  });

  const whole = tails.find((tail) => tail.cut === 0);
  if (whole && whole.bytes <= Math.max(roomBytes, 0)) return result(whole, []);

  // A short conversation can be smaller than the note that would replace it.
  const shortest = [tails.find((tail) => tail.cut === newest), whole, tails[0]].find(
    (tail) => tail && size(tail) <= hardRoomBytes,
  );
  if (!shortest) return { kind: 'pins-too-large' };

  /** The longest tail that adds at most `spare` bytes to `from`, and fits the room beside these quotes. */
  const lengthen = (from: Tail, spare: number, quotes: Quote[]): Tail => {
    const reached: Tail[] = [];
    let freed = 0;
    for (const tail of tails.filter(({ cut }) => cut < from.cut)) {
      const exchange = conversation.exchanges[tail.cut];
      freed += exchange ? pinBytes(exchange) : 0;
      if (tail.bytes - from.bytes - freed > spare) break;
      reached.push(tail);
    }
    return reached.findLast((tail) => size(tail, quotes) <= roomBytes) ?? from;
  };

  const half = (roomBytes - size(shortest) + shortest.bytes) / 2;
  const assured = lengthen(shortest, half - shortest.bytes, []);
  const quotes = chooseQuotes(conversation, {
    cut: assured.cut,
    end,
    roomBytes: Math.min(half, roomBytes - size(assured)),
    policy,
  });
  return result(lengthen(assured, roomBytes - size(assured, quotes), quotes), quotes);
}

/** Every tail within the limits, from the empty one to the longest. */
function possibleTails(conversation: Conversation, options: CutOptions): Tail[] {
  const { end, hardRoomBytes, roomMessages, atLeast } = options;
  const exchanges = conversation.exchanges.slice(0, end);
  const earliest = Math.max(0, Math.min(atLeast, exchanges.findLastIndex(isInContext)));
  let tail: Tail = { cut: exchanges.length, bytes: 0, messages: 0 };
  const tails = [tail];
  for (const exchange of exchanges.slice(earliest).reverse()) {
    const weight = isInContext(exchange) ? weighExchange(conversation, exchange) : { bytes: 0, messages: 0 };
    tail = { cut: tail.cut - 1, bytes: tail.bytes + weight.bytes, messages: tail.messages + weight.messages };
    if (tail.bytes > Math.max(hardRoomBytes, 0) || tail.messages > Math.max(roomMessages, 0)) break;
    tails.push(tail);
  }
  return tails;
}
