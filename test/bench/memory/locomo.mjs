/**
 * How much of LoCoMo's evidence one `recall` returns. LoCoMo is by Maharana et al., 2024, who marked the turns
 * that answer each question: https://github.com/snap-research/locomo. Its file is read in place.
 */
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import yauzl from 'yauzl';
import { History } from '../../support/history.mjs';
import { printRows, recalled, share, trimAll } from './recall.mjs';
import { SMALL_TALK, UNRELATED } from './recall-cases.mjs';
import { shareOfTrue, wellMatched } from './recall-kinds.mjs';

const TUNED_ON = ['26', '30', '41', '42', '43'];
/** Its questions have no answer in the conversation. */
const ADVERSARIAL = 5;

const isZip = (bytes) => bytes.toString('latin1', 0, 2) === 'PK';

/** LoCoMo comes as a zip or as one JSON array. A file of chats has an object on each line. */
export function isLocomo(file) {
  const bytes = readFileSync(file);
  return isZip(bytes) || bytes.toString('utf8', 0, 1000).trimStart().startsWith('[');
}

/** Takes `locomo10.zip` or `locomo10.json`. Gives `{ id, conversation, qa }` for each conversation. */
export async function readLocomo(file) {
  try {
    const bytes = readFileSync(file);
    const samples = isZip(bytes) ? await readZip(bytes) : readJson(bytes);
    if (samples.length === 0 || !samples.every(({ conversation, qa }) => conversation?.session_1 && qa))
      throw new Error('it has no sessions and questions');
    return samples;
  } catch (error) {
    throw new Error(`${file} cannot be read as LoCoMo: ${error.message}`, { cause: error });
  }
}

function readJson(bytes) {
  const samples = JSON.parse(bytes.toString().trim());
  return samples.map((sample) => ({ ...sample, id: sample.sample_id?.replace('conv-', '') }));
}

async function readZip(bytes) {
  const zip = await promisify(yauzl.fromBuffer)(bytes);
  const entries = [];
  await new Promise((resolve, reject) =>
    zip
      .on('entry', (entry) => entries.push(entry))
      .on('end', resolve)
      .on('error', reject),
  );
  const samples = [];
  for (const entry of entries.filter(({ fileName }) => /(^|\/)\d+\.json$/.test(fileName))) {
    const conversation = JSON.parse(await text(await promisify(zip.openReadStream).call(zip, entry)));
    samples.push({ id: basename(entry.fileName, '.json'), conversation, qa: conversation.qa });
  }
  return samples;
}

/** The first speaker is the user. Gives the history, and for each turn's id its message and part. */
export function historyOfSample(conversation, { withNames }) {
  const history = new History();
  const places = new Map();
  for (let session = 1; conversation[`session_${session}`]; session++) {
    const day = conversation[`session_${session}_date_time`].split(' on ')[1];
    const date = new Date(`${day} UTC`).toISOString().slice(0, 10);
    const ask = (said) => {
      const message = history.add({ type: 'message', text: said, attachments: [] });
      history.add({ type: 'sent', message, date, applied: [] });
      return message;
    };
    let unanswered;
    for (const turn of conversation[`session_${session}`]) {
      const said = withNames ? `${turn.speaker}: ${turn.text}` : turn.text;
      const isUser = turn.speaker === conversation.speaker_a;
      const message = isUser ? ask(said) : (unanswered ?? ask(''));
      if (!isUser) history.answer(message, said);
      unanswered = isUser ? message : undefined;
      places.set(turn.dia_id, { message, part: isUser ? 0 : 1, length: said.length });
    }
  }
  trimAll(history);
  return { history, places };
}

/** For each question: how many evidence turns it has, how many are quoted from, and how many are quoted whole. */
export function askAll({ conversation, qa }, options) {
  const { history, places } = historyOfSample(conversation, options);
  const answers = [];
  for (const { question, evidence, category } of qa) {
    const wanted = [...new Set(evidence.join(' ').match(/D\d+:\d+/g))].flatMap((id) => places.get(id) ?? []);
    if (category === ADVERSARIAL || wanted.length === 0) continue;
    const { quotes } = recalled(history.conversation, question);
    const quoted = wanted.map(({ message, part, length }) => {
      const own = quotes.filter((quote) => quote.message === message && quote.part === part);
      return own.reduce((sum, { start, end }) => sum + end - start, 0) / length;
    });
    // Space around a turn is never quoted.
    const whole = quoted.filter((part) => part > 0.95).length;
    answers.push({ total: wanted.length, found: quoted.filter(Boolean).length, whole });
  }
  return answers;
}

/** Another conversation's questions are about other people, but often about the same things. */
function printWellMatched(samples) {
  const questionsOf = ({ qa }) =>
    qa.filter(({ category }) => category !== ADVERSARIAL).map(({ question }) => question);
  const conversations = samples.map(
    ({ conversation }) => historyOfSample(conversation, { withNames: true }).history.conversation,
  );
  const kinds = {
    'its own questions': (place) => questionsOf(samples[place]),
    "another one's questions": (place) => questionsOf(samples[(place + 1) % samples.length]),
    'small talk': () => SMALL_TALK,
    'unrelated questions': () => UNRELATED,
  };
  const rows = Object.entries(kinds).map(([name, messagesFor]) => [
    name,
    shareOfTrue(conversations.flatMap((each, place) => wellMatched(each, messagesFor(place)))),
  ]);
  printRows("Messages for which a passage of LoCoMo's held-out conversations matches well", ['share'], rows);
}

export function printLocomo(samples) {
  for (const withNames of [true, false]) {
    const answers = [];
    for (const sample of samples) answers.push({ id: sample.id, questions: askAll(sample, { withNames }) });
    const groups = {
      'tuned on': answers.filter(({ id }) => TUNED_ON.includes(id)),
      'held out': answers.filter(({ id }) => !TUNED_ON.includes(id)),
      all: answers,
    };
    const rows = Object.entries(groups).map(([name, group]) => {
      const questions = group.flatMap((each) => each.questions);
      const sum = (count) => questions.reduce((total, question) => total + count(question), 0);
      const mean = (count) =>
        `${((100 * sum((each) => each[count] / each.total)) / questions.length).toFixed(1)}%`;
      return [
        `${name}: ${questions.length} questions`,
        mean('found'),
        mean('whole'),
        share(
          sum(({ found }) => found),
          sum(({ total }) => total),
        ),
      ];
    });
    const title = `LoCoMo's evidence in one result, ${withNames ? 'with' : 'without'} speakers' names (goal: 82%)`;
    printRows(title, ['mean by question', 'quoted whole', 'all turns pooled'], rows);
  }
  printWellMatched(samples.filter(({ id }) => !TUNED_ON.includes(id)));
}
