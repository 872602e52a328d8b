/** Where a trim cuts, and what its note quotes. The cut is made from the full history each time. */
import type { Conversation } from '../conversation/conversation';
import type { Quote } from '../conversation/entries';
import { isInContext } from '../conversation/exchange';
import { QuoteChooser } from './importance/choose';
import { handedOver } from './importance/handed-over';
import { noteText, pinBytes } from '../prompt/trim-note';
import { DEFAULT_RATES, type Rates, textSize, weightOf } from '../model/tokens/size';
import { weighExchange } from '../prompt/turns';

export interface CutOptions {
  /** Only the exchanges before this index are weighed, and may be cut. */
  end: number;
  /** For the note and the kept exchanges. It may be tiny or negative. */
  roomBytes: number;
  /** At least `roomBytes`. The difference serves only pins, the note's fixed text, rules and the newest exchange. */
  hardRoomBytes: number;
  /** The user's goals and rules have this much ahead of any exchange, as far as `hardRoomBytes` allows. */
  ruleBytes: number;
  /** They say how much more room dense text takes. */
  rates?: Rates;
  /** For the kept exchanges. */
  roomMessages: number;
  /** Cut this many exchanges or more. It never forces the newest one out. */
  atLeast: number;
  policy: 'importance' | 'recent';
}

export type CutChoice =
  | {
      kind: 'cut';
      through: string | null;
      quotes: Quote[];
      newestCut: boolean;
      /** The goals and rules that are not sent. */
      missingRules: number;
      /** Some of those were within `ruleBytes`, but not within `hardRoomBytes`. */
      crowded: boolean;
    }
  | { kind: 'pins-too-large' };

export const NO_CUT: CutChoice = {
  kind: 'cut',
  through: null,
  quotes: [],
  newestCut: false,
  missingRules: 0,
  crowded: false,
};

/** Of the hard room, what the user's other top-scoring passages may fill up to. */
const OTHERS_SHARE = 0.2;

/** The exchanges from the index `cut` on, which are sent whole, and their size. */
interface Tail {
  readonly cut: number;
  readonly bytes: number;
  readonly messages: number;
}

export function chooseCut(conversation: Conversation, options: CutOptions): CutChoice {
  const { end, roomBytes, hardRoomBytes, ruleBytes, policy, rates = DEFAULT_RATES } = options;
  const exchanges = conversation.exchanges.slice(0, end);
  const tails = possibleTails(conversation, options);
  const whole = tails.find((tail) => tail.cut === 0);
  if (whole && whole.bytes <= Math.max(roomBytes, 0)) return NO_CUT;

  const weigh = (text: string): number => weightOf(textSize(text), rates);
  const through = (tail: Tail): string | null => exchanges[tail.cut - 1]?.id ?? null;
  const size = (tail: Tail, quotes: Quote[] = []): number =>
    tail.bytes + weigh(noteText(conversation, { through: through(tail), quotes }));
  const newest = exchanges.findLastIndex(isInContext);
  // A short conversation can be smaller than the note that would replace it.
  const candidates = [tails.find((tail) => tail.cut === newest), whole, tails[0]].filter(
    (tail): tail is Tail => !!tail && size(tail) <= hardRoomBytes,
  );
  if (candidates.length === 0) return { kind: 'pins-too-large' };

  const chooser = new QuoteChooser(exchanges, handedOver(conversation), policy, weigh);
  const others = Math.min(ruleBytes, hardRoomBytes * OTHERS_SHARE);
  const choices = candidates.map((tail) => ({
    tail,
    ...chooser.reserve(tail.cut, { rules: ruleBytes, others, most: hardRoomBytes - size(tail) }),
  }));
  // The newest exchange gives way to the rules.
  const reserved =
    choices.find(({ crowded }) => !crowded) ??
    choices.reduce((best, each) => (size(each.tail) < size(best.tail) ? each : best));
  const shortest = reserved.tail;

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
  const assured = lengthen(shortest, half - shortest.bytes, reserved.quotes);
  const chosen = chooser.choose(assured.cut, Math.min(half, roomBytes - size(assured)), reserved.passages);
  const tail = lengthen(assured, roomBytes - size(assured, chosen), chosen);
  const quotes = chosen.filter(({ message }) => (conversation.exchange(message)?.turn ?? 0) <= tail.cut);
  return {
    kind: 'cut',
    through: through(tail),
    quotes,
    newestCut: newest >= 0 && tail.cut > newest,
    missingRules: chooser.countMissingRules(tail.cut, quotes),
    crowded: reserved.crowded,
  };
}

/** Every tail within the limits, from the empty one to the longest. */
function possibleTails(conversation: Conversation, options: CutOptions): Tail[] {
  const { end, hardRoomBytes, roomMessages, atLeast, rates } = options;
  const exchanges = conversation.exchanges.slice(0, end);
  const earliest = Math.max(0, Math.min(atLeast, exchanges.findLastIndex(isInContext)));
  let tail: Tail = { cut: exchanges.length, bytes: 0, messages: 0 };
  const tails = [tail];
  for (const exchange of exchanges.slice(earliest).reverse()) {
    const weight = weighExchange(conversation, exchange, rates);
    tail = { cut: tail.cut - 1, bytes: tail.bytes + weight.bytes, messages: tail.messages + weight.messages };
    if (tail.bytes > Math.max(hardRoomBytes, 0) || tail.messages > Math.max(roomMessages, 0)) break;
    tails.push(tail);
  }
  return tails;
}
