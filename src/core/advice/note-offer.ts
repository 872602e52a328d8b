/** When a `note` tag brings an offer to remember. It follows from the entries and the notes, so it survives a reload. */
import type { Conversation } from '../conversation/conversation';
import { type Exchange, isInContext, tagsOf } from '../conversation/exchange';
import type { Note } from '../recall/notes';
import { isFunctionWord, plainForm, stem } from '../words/terms';
import { wordsOf } from '../words/vocabulary';

/** Of the shorter text's words. It only chooses which note is shown beside the new one. */
const LEAST_SHARED = 0.3;

export interface NoteOffer {
  message: string;
  text: string;
  /** The saved note on the same subject, which the user may have it replace. */
  replaces?: Note;
}

/** For the last exchange only. Each offer that is passed over doubles the number of exchanges before the next. */
export function noteOffer(conversation: Conversation, notes: readonly Note[]): NoteOffer | undefined {
  const last = conversation.exchanges.at(-1);
  const text = last && ruleIn(last);
  if (!last || !text || notes.some((note) => note.message === last.id || note.text === text))
    return undefined;
  if (conversation.adviceEvents.some(({ entry }) => entry.type === 'answer' && entry.suggestion === last.id))
    return undefined;
  let [gap, offeredAt] = [1, -Infinity];
  for (const exchange of conversation.tagged) {
    const rule = ruleIn(exchange);
    if (exchange === last || !rule || exchange.turn - offeredAt < gap) continue;
    gap = notes.some((note) => note.message === exchange.id || note.text === rule) ? 1 : 2 * gap;
    offeredAt = exchange.turn;
  }
  return last.turn - offeredAt < gap ? undefined : { message: last.id, text, replaces: likest(text, notes) };
}

function ruleIn(exchange: Exchange): string | undefined {
  return isInContext(exchange) ? tagsOf(exchange).find(({ kind }) => kind === 'note')?.words : undefined;
}

function likest(text: string, notes: readonly Note[]): Note | undefined {
  const stemsIn = (some: string): Set<string> =>
    new Set(
      wordsOf(some)
        .map(plainForm)
        .filter((word) => !isFunctionWord(word))
        .map(stem),
    );
  const own = stemsIn(text);
  const shares = notes.map((note) => {
    const other = stemsIn(note.text);
    return [...own].filter((word) => other.has(word)).length / Math.max(1, Math.min(own.size, other.size));
  });
  const best = Math.max(...shares);
  return best >= LEAST_SHARED ? notes[shares.lastIndexOf(best)] : undefined;
}
