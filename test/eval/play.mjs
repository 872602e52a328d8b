/** Plays a conversation in a chat window, for the evaluation and for its scripted twins. */
import { fillerChat } from '../bench/memory/planted.mjs';
import { LATER_CONVERSATIONS } from './conversations.mjs';

/** The window must be connected to the stand-in `api`, which gives the scripted replies. */
export async function playPast(window, api, { past, then }) {
  const exchange = async ([message, text]) => {
    api.script({ text, thinking: false });
    await window.say(message);
    lastReply(window);
  };
  for (const pair of past) await exchange(pair);
  for (const later of then === 'two handoffs' ? LATER_CONVERSATIONS : []) {
    api.script(later.brief);
    await handOff(window);
    for (const pair of later.past) await exchange(pair);
  }
  if (then !== 'trim') return;

  for (const pair of fillerChat(1)) {
    await exchange(pair);
    if (window.status.trimmedThrough >= past.length) return;
  }
  throw new Error('The conversation did not outgrow its budget.');
}

/** Restarts with the brief as it was drafted. `fallbackReason` is set if Cairn had to write it. */
export async function handOff(window) {
  await window.act({ type: 'card', answer: 'handoff' });
  await window.settled();
  const brief = window.screen.handoff;
  const { failure: fallbackReason } = window.session.handoff;
  await window.do({ type: 'handoff-start', text: brief });
  return { brief, fallbackReason };
}

/** For a model that drops tools without refusing them. Cairn then looks up each message itself. */
export function markToolsRefused(window) {
  window.session.inputs.refusals.features.add('tools');
}

/** With `alone`, as Ask Without History does. */
export async function ask(window, question, { alone = false } = {}) {
  if (!(await (alone ? window.askAlone(question) : window.type(question))))
    throw new Error('The question was not taken.');
  await window.settled();
  return lastReply(window);
}

/** A failed request is no wrong answer, so it must not be counted as one. */
function lastReply(window) {
  if (window.status.alert) throw new Error(window.status.alert.text);
  return window.replies.at(-1);
}
