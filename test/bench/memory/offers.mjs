/** How often a message brings the chip for a related conversation, or passages that go with it. Both use `matchesWell`. */
import { matchesWell, rank } from '../../../src/history/recall/rank.ts';
import { BEAM_CHATS, readBeam } from './beam.mjs';
import { printRows, searched } from './recall.mjs';
import { SMALL_TALK, UNRELATED } from './recall-cases.mjs';
import { shareOfTrue } from './recall-kinds.mjs';

const OTHER_MESSAGES = 150;

/** Each chat is the history in turn. Unrelated messages are those that the users of the group's other chats wrote. */
export function offerRates(repository, names) {
  const chats = names.map((name) => readBeam(repository, name));
  const kinds = {
    'questions on that chat': (chat) => chat.questions.map(({ question }) => question),
    "other projects' messages": (chat) =>
      chats
        .filter((other) => other !== chat)
        .flatMap(({ pairs }) => pairs.slice(0, OTHER_MESSAGES).map(([message]) => message)),
    'small talk, other subjects': () => [...SMALL_TALK, ...UNRELATED],
  };
  return Object.entries(kinds).map(([kind, messagesFor]) => [
    kind,
    shareOfTrue(
      chats.flatMap((chat) =>
        messagesFor(chat).map((text) => rank([searched(chat.conversation)], [text]).some(matchesWell)),
      ),
    ),
  ]);
}

export function printOfferRates(repository) {
  const [tuned, heldOut] = Object.values(BEAM_CHATS).map((names) => offerRates(repository, names));
  const rows = tuned.map(([kind, rate], at) => [kind, rate, heldOut[at][1]]);
  printRows(
    "Messages that a chat of BEAM's matches well (goal: 3% of unrelated ones at most)",
    Object.keys(BEAM_CHATS),
    rows,
  );
}
