/** Replays labelled chats through the restart rules, and counts what they get right. */
import { nextSuggestion } from '../../../src/core/advice/advice.ts';
import { signalsIn } from '../../../src/core/advice/signals/message-signals.ts';
import { DEFAULT_SETTINGS } from '../../../src/core/settings.ts';
import { History } from '../../support/history.mjs';

/** A turn with one of these labels counts neither for nor against the signal. */
const NEUTRAL = { confirmed: 'partial', stuck: 'failure_again' };

/** The rules are scored on every user turn, without the manners; the cards with them, each one ignored. */
export function score(chats) {
  const tally = () => ({ found: 0, missed: [], falseAlarms: [] });
  const result = { turns: 0, confirmed: tally(), stuck: tally(), cards: [] };
  for (const [chatIndex, { turns }] of chats.entries()) {
    const history = new History();
    for (const { text, labels = [] } of turns.filter(({ role }) => role === 'user')) {
      const exchange = history.conversation.exchange(history.exchange(text));
      result.turns++;
      const fired = Object.fromEntries(
        signalsIn(history.conversation, exchange).map(({ signal }) => [signal, true]),
      );
      const place = `${chatIndex + 1}:${exchange.turn}`;
      for (const [signal, neutral] of Object.entries(NEUTRAL)) {
        if (labels.includes(signal)) {
          if (fired[signal]) result[signal].found++;
          else result[signal].missed.push(place);
        } else if (fired[signal] && !labels.includes(neutral)) {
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
    history.exchange(turn.text, 'x'.repeat(Math.max(length, 0)));
    const suggestion = nextSuggestion(history.conversation, DEFAULT_SETTINGS);
    if (!suggestion) continue;
    history.add({ type: 'suggestion', ...suggestion });
    signals.push(suggestion.signal);
  }
  return signals;
}
