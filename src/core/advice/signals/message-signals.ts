/** What a message says of the work: by the tags of its reply, or by two rules while the model has given none. */
import type { Conversation } from '../../conversation/conversation';
import { type Exchange, isInContext, tagsOf } from '../../conversation/exchange';
import { saysItWorks } from './confirmed';
import { areSameErrors, errorSignatures } from './error-signature';

export type MessageSignal = 'confirmed' | 'stuck' | 'topic';

export interface Finding {
  signal: MessageSignal;
  /** The tag's. A rule has none. */
  words?: string;
}

/** A reply with several tags brings the card of the first. That of a topic offers the most. */
const SIGNALS_OF_TAGS = [
  ['topic', 'topic'],
  ['done', 'confirmed'],
  ['stuck', 'stuck'],
] as const;

/** How many messages are searched for earlier reports of an error. */
const LOOK_BACK = 12;
const STUCK_AT = 3;

/** Advice is asked for often, and a message never changes. */
const errors = new WeakMap<Exchange, ReadonlySet<string>>();

export function signalsIn(conversation: Conversation, exchange: Exchange): Finding[] {
  if (conversation.tagged.size > 0) {
    const tags = tagsOf(exchange);
    return SIGNALS_OF_TAGS.flatMap(([kind, signal]) => {
      const tag = tags.find((each) => each.kind === kind);
      return tag ? { signal, words: tag.words } : [];
    });
  }
  if (saysItWorks(exchange.message.text)) return [{ signal: 'confirmed' }];
  return timesReported(conversation, exchange) >= STUCK_AT ? [{ signal: 'stuck' }] : [];
}

/** How often the errors in this message have been shown since something last worked, this time included. */
function timesReported({ exchanges }: Conversation, exchange: Exchange): number {
  const now = errorsIn(exchange);
  if (now.size === 0) return 0;
  const recent = exchanges.slice(Math.max(0, exchange.turn - LOOK_BACK), exchange.turn).filter(isInContext);
  const start = recent.findLastIndex(({ message }) => saysItWorks(message.text));
  return recent.slice(Math.max(0, start)).filter((each) => areSameErrors(errorsIn(each), now)).length;
}

function errorsIn(exchange: Exchange): ReadonlySet<string> {
  const found = errors.get(exchange) ?? errorSignatures(exchange.message.text);
  errors.set(exchange, found);
  return found;
}
