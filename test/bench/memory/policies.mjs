/** What each policy and baseline still sends of a conversation, given the same number of bytes. */
import { chooseCut } from '../../../src/core/trim/cut.ts';
import { noteText } from '../../../src/core/prompt/trim-note.ts';
import { weighExchange } from '../../../src/core/prompt/turns.ts';
import { replyText } from '../../../src/core/conversation/exchange.ts';
import { BLOCK_OVERHEAD_BYTES } from '../../../src/core/model/tokens/size.ts';
import { utf8Length } from '../../../src/core/text.ts';
import { History } from '../../support/history.mjs';

/** Room is counted in plain bytes, as for the baselines. */
const rates = { plain: 1, dense: 1 };

export function historyOf(pairs) {
  const history = new History();
  for (const [question, answer] of pairs) history.exchange(question, answer);
  return history;
}

export function quarterOf(conversation) {
  const bytes = conversation.exchanges.reduce(
    (sum, each) => sum + weighExchange(conversation, each, rates).bytes,
    0,
  );
  return Math.floor(bytes / 4);
}

export function cutTo(conversation, roomBytes, policy) {
  const limits = { roomBytes, hardRoomBytes: roomBytes, roomMessages: Infinity, atLeast: 0 };
  // A trim fills four fifths of the budget, and the rules have one fifth.
  const ruleBytes = roomBytes / 4;
  return chooseCut(conversation, { end: conversation.exchanges.length, ...limits, ruleBytes, rates, policy });
}

function messagesOf(exchanges) {
  return exchanges.flatMap((exchange) => [exchange.message.text, replyText(exchange)]);
}

function sentBy(policy) {
  return (conversation, room) => {
    const cut = cutTo(conversation, room, policy);
    if (cut.kind !== 'cut') return [];
    return [
      noteText(conversation, cut),
      ...messagesOf(conversation.exchanges.slice(conversation.cutOf(cut))),
    ];
  };
}

/** A baseline puts the messages that it wants in order. Each is sent if it still fits. */
function baseline(wanted) {
  return (conversation, room) => {
    let left = room;
    return wanted(messagesOf(conversation.exchanges)).filter((text) => {
      const bytes = utf8Length(text) + BLOCK_OVERHEAD_BYTES;
      if (bytes > left) return false;
      left -= bytes;
      return true;
    });
  };
}

/** The newest exchange, then the older messages that pass `test`, newest first. */
function newestAnd(test) {
  return (messages) => [...messages.slice(0, -2).filter(test), ...messages.slice(-2)].reverse();
}

export const POLICIES = {
  importance: sentBy('importance'),
  recent: sentBy('recent'),
  'last 25': baseline((messages) => messages.slice(-25).reverse()),
  'every third': baseline(newestAnd((_, index) => index % 3 === 2)),
  'user turns': baseline(newestAnd((_, index) => index % 2 === 0)),
};

/**
 * Trims each case to a quarter, and counts what is still sent of its `wanted`.
 * `finder` makes, from the text that is sent, the test for one wanted thing.
 */
export function countKept(cases, finder) {
  const kept = Object.fromEntries(Object.keys(POLICIES).map((name) => [name, 0]));
  for (const { pairs, wanted } of cases) {
    const { conversation } = historyOf(pairs);
    const room = quarterOf(conversation);
    for (const [name, send] of Object.entries(POLICIES)) {
      kept[name] += wanted.filter(finder(send(conversation, room).join('\n'))).length;
    }
  }
  return { kept, total: cases.reduce((sum, { wanted }) => sum + wanted.length, 0) };
}
