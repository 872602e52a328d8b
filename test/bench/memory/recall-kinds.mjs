/** `recall` in other languages and with paraphrases, and how often `matchesWell` lets a passage through. */
import { matchesWell, rank } from '../../../src/history/recall/rank.ts';
import { HELD_OUT_STYLES, TUNING_STYLES } from './facts.mjs';
import { fillerChat, plant } from './planted.mjs';
import { historyOf } from './policies.mjs';
import { printRows, recalledText, searched, share, trimAll } from './recall.mjs';
import { LANGUAGES, PARAPHRASES, SMALL_TALK, UNRELATED } from './recall-cases.mjs';

const SEEDS = [1, 2, 3, 4, 5];

/** The English filler, with a sentence of this language for each of its sentences. */
function fillerIn({ things, templates }, seed) {
  const pick = (list, text) =>
    list[[...text].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 9973, 0) % list.length];
  const replaced = (sentence) =>
    pick(templates, sentence).replace(/#/g, (_, at) => pick(things, sentence + at));
  return fillerChat(seed).map((pair) =>
    pair.map((text) =>
      text
        .split(/(?<=[.?]) /)
        .map(replaced)
        .join(''),
    ),
  );
}

function foundShare(chatOf, facts) {
  const found = SEEDS.flatMap((seed) => {
    const pairs = chatOf(seed);
    facts.forEach(([text], place) => (pairs[(seed + place * 7) % pairs.length][place % 2] += ` ${text}`));
    const history = historyOf(pairs);
    trimAll(history);
    return facts.filter(([text, query]) => recalledText(history.conversation, query).includes(text));
  });
  return share(found.length, SEEDS.length * facts.length);
}

export function printRecallKinds() {
  const withMore = PARAPHRASES.map(([text, ...phrasings]) => [text, phrasings.join('|')]);
  printRows(
    'Planted facts in one result, by language and kind of query',
    ['found'],
    [
      ...Object.entries(LANGUAGES).map(([name, language]) => [
        name,
        foundShare((seed) => fillerIn(language, seed), language.facts),
      ]),
      ['paraphrase, one phrasing', foundShare(fillerChat, PARAPHRASES)],
      ['paraphrase, three phrasings', foundShare(fillerChat, withMore)],
    ],
  );
}

/** For each message, whether some passage of the conversation matches it well. */
export function wellMatched(conversation, messages) {
  return messages.map((message) => rank([searched(conversation)], [message]).some(matchesWell));
}

export const shareOfTrue = (verdicts) => share(verdicts.filter(Boolean).length, verdicts.length);

export function printMatchesWell() {
  const facts = Object.values({ ...TUNING_STYLES, ...HELD_OUT_STYLES }).flat();
  const conversations = SEEDS.map(
    (seed) => historyOf(plant(fillerChat(seed), facts, seed).pairs).conversation,
  );
  const kinds = {
    'about a planted fact': facts.map(({ query }) => query),
    'small talk': SMALL_TALK,
    'unrelated questions': UNRELATED,
  };
  const rows = Object.entries(kinds).map(([name, messages]) => [
    name,
    shareOfTrue(conversations.flatMap((each) => wellMatched(each, messages))),
  ]);
  printRows('Messages for which a passage matches well', ['share'], rows);
}
