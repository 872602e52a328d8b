/** Trims a hand-written history as the chat would, for the tests in this folder. */
import { chooseCut } from '../../../src/core/trim/cut.ts';
import { noteText } from '../../../src/core/prompt/trim-note.ts';
import { fillerChat } from '../../bench/memory/planted.mjs';

/** With these rates, room is counted in bytes whatever the text. */
export const PLAIN_BYTES = { plain: 1, dense: 1 };

export function addFiller(history, exchanges, seed = 1) {
  for (const [question, answer] of fillerChat(seed, exchanges)) history.exchange(question, answer);
}

export function cutOf({ conversation }, roomBytes, options = {}) {
  const limits = {
    roomBytes,
    hardRoomBytes: roomBytes,
    ruleBytes: roomBytes / 4,
    roomMessages: Infinity,
    atLeast: 0,
  };
  return chooseCut(conversation, {
    end: conversation.exchanges.length,
    policy: 'importance',
    rates: PLAIN_BYTES,
    ...limits,
    ...options,
  });
}

export function noteAfterCut(history, roomBytes, options) {
  return noteText(history.conversation, cutOf(history, roomBytes, options));
}

/** Records a trim through this exchange; by default, through the last. */
export function recordTrim(history, through = history.conversation.exchanges.at(-1).id) {
  const figures = { budget: 0, maxMessages: 0, tokensBefore: 0, tokensAfter: 0 };
  history.add({ type: 'trim', through, quotes: [], cause: 'user', ...figures });
}
