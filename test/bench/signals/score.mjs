/** Replays labelled chats through the restart advice, and counts what it gets right. */
import { nextSuggestion } from '../../../src/core/advice/advice.ts';
import { signalsIn } from '../../../src/core/advice/signals/message-signals.ts';
import { DEFAULT_SETTINGS } from '../../../src/core/settings.ts';
import { History } from '../../support/history.mjs';
import { withTags } from './ask-model.mjs';

/** A turn with one of these labels counts neither for nor against the signal. */
const NEUTRAL = { confirmed: 'partial', stuck: 'failure_again', topic: undefined };
const SIGNAL_OF_TAG = { done: 'confirmed', stuck: 'stuck', topic: 'topic' };

/**
 * A user turn with `tags` is scored on those alone, and any other on the fallback's rules. The signals are
 * scored on every turn, without the back-off; the cards with it, each one ignored.
 */
export function score(chats) {
  const tally = () => ({ found: 0, missed: [], falseAlarms: [] });
  const result = { turns: 0, confirmed: tally(), stuck: tally(), topic: tally(), cards: [] };
  for (const [chatIndex, { turns }] of chats.entries()) {
    const history = new History();
    for (const { text, labels = [], tags } of turns.filter(({ role }) => role === 'user')) {
      const exchange = history.conversation.exchange(history.exchange(text));
      result.turns++;
      const fired =
        tags?.map(({ kind }) => SIGNAL_OF_TAG[kind]) ??
        signalsIn(history.conversation, exchange).map(({ signal }) => signal);
      const place = `${chatIndex + 1}:${exchange.turn}`;
      for (const [signal, neutral] of Object.entries(NEUTRAL)) {
        if (labels.includes(signal)) {
          if (fired.includes(signal)) result[signal].found++;
          else result[signal].missed.push(place);
        } else if (fired.includes(signal) && !labels.includes(neutral)) {
          result[signal].falseAlarms.push(place);
        }
      }
    }
    result.cards.push(...cardsShown(turns));
  }
  return result;
}

function cardsShown(turns) {
  const history = new History();
  const signals = [];
  for (const [index, turn] of turns.entries()) {
    if (turn.role !== 'user') continue;
    const reply = turns[index + 1]?.role === 'assistant' ? turns[index + 1] : { text: '' };
    // The rules read only the user's text, so the reply makes up for all that was cut from both turns.
    const length = (turn.chars ?? turn.text.length) + (reply.chars ?? reply.text.length) - turn.text.length;
    history.exchange(turn.text, withTags('x'.repeat(Math.max(length, 1)), turn.tags ?? []));
    const suggestion = nextSuggestion(history.conversation, DEFAULT_SETTINGS);
    if (!suggestion) continue;
    history.add({ type: 'suggestion', ...suggestion });
    signals.push(suggestion.signal);
  }
  return signals;
}
