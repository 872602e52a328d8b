/**
 * How much of BEAM's evidence one `recall` returns. BEAM is by Tavakoli et al., 2025, who marked the messages
 * that answer each question: https://github.com/mohammadtavakoli78/BEAM. Its files are read in place.
 */
import { execFileSync } from 'node:child_process';
import { History } from '../../support/history.mjs';
import { printRows, recalled, trimAll } from './recall.mjs';

export const BEAM_CHATS = {
  'tuned on': ['100K/1', '100K/2', '100K/3', '500K/1', '500K/2'],
  'held out': ['500K/3', '500K/4', '500K/5', '1M/3', '1M/4'],
};
/** The generator's mark for a message's place in its plan. No user would type it. */
const PLAN_MARK = /\s*->->.*$/s;

/** `repository` is a clone, bare or not. */
export function readBeam(repository, name) {
  const read = (file) =>
    JSON.parse(
      execFileSync('git', ['-C', repository, 'show', `HEAD:chats/${name}/${file}`], { maxBuffer: 1e8 }),
    );
  const history = new History({ idPrefix: `${name}-` });
  const places = new Map();
  const pairs = [];
  let [message, date] = [undefined, ''];
  for (const { role, id, content, time_anchor: day } of read('chat.json').flatMap(({ turns }) =>
    turns.flat(),
  )) {
    if (day && Date.parse(`${day} UTC`)) date = new Date(`${day} UTC`).toISOString().slice(0, 10);
    if (role === 'user') {
      pairs.push([content.replace(PLAN_MARK, ''), '']);
      message = history.add({ type: 'message', text: pairs.at(-1)[0], attachments: [] });
      history.add({ type: 'sent', message, date, applied: [] });
    } else {
      pairs.at(-1)[1] = content;
      history.answer(message, content);
    }
    places.set(id, { message, part: role === 'user' ? 0 : 1 });
  }
  trimAll(history);
  const idsIn = (value) =>
    typeof value === 'object' ? Object.values(value ?? []).flatMap(idsIn) : (value ?? []);
  const questions = Object.values(read('probing_questions/probing_questions.json'))
    .flat()
    .map(({ question, source_chat_ids: ids }) => ({
      question,
      wanted: [...new Set([idsIn(ids)].flat())].flatMap((id) => places.get(id) ?? []),
    }))
    .filter(({ wanted }) => wanted.length > 0);
  return { conversation: history.conversation, pairs, questions };
}

/** For each question: the share of its evidence that is quoted from, and the lengths of the quotes. */
export function askBeam({ conversation, questions }) {
  return questions.map(({ question, wanted }) => {
    const { quotes } = recalled(conversation, question);
    const found = wanted.filter((each) =>
      quotes.some(({ message, part }) => message === each.message && part === each.part),
    );
    return { found: found.length / wanted.length, lengths: quotes.map(({ start, end }) => end - start) };
  });
}

export function printBeam(repository) {
  const groups = Object.entries(BEAM_CHATS).map(([name, chats]) => [
    name,
    chats.flatMap((chat) => askBeam(readBeam(repository, chat))),
  ]);
  const rows = [...groups, ['all', groups.flatMap(([, answers]) => answers)]].map(([name, answers]) => {
    const lengths = answers.flatMap((each) => each.lengths).sort((a, b) => a - b);
    const found = answers.reduce((sum, each) => sum + each.found, 0) / answers.length;
    return [
      `${name}: ${answers.length} questions`,
      `${(100 * found).toFixed(1)}%`,
      `${lengths[lengths.length >> 1]} characters`,
    ];
  });
  printRows(
    "BEAM's evidence in one result (goal: 70%; held out, 65%)",
    ['mean by question', 'median quote'],
    rows,
  );
}
