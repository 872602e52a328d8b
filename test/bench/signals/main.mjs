/**
 * npm run bench:signals: precision and recall of the fallback's rules or of a model's tags, and how often a card shows.
 * FILE has one chat a line: {"turns": [{"role", "text", "chars"?, "labels"?}]}.
 */
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import * as v from 'valibot';
import { main } from '../../../scripts/lib/main.mjs';
import { normaliseAddress } from '../../../src/core/server-address.ts';
import { DEFAULT_SETTINGS } from '../../../src/core/settings.ts';
import { askModel } from './ask-model.mjs';
import { EXAMPLES } from './examples.mjs';
import { score } from './score.mjs';

const USAGE = `Usage: npm run bench:signals -- [FILE] [--url ADDRESS [--model ID] [--minutes N] [--max-output TOKENS]]
With --url, the chats are sent to that address, one request for each user turn. Its key is taken from CAIRN_EVAL_KEY.`;

const chatSchema = v.object({
  turns: v.array(
    v.object({
      role: v.picklist(['user', 'assistant']),
      text: v.string(),
      chars: v.optional(v.pipe(v.number(), v.integer(), v.minValue(0))),
      labels: v.optional(v.array(v.string())),
    }),
  ),
});

function readChats(file) {
  const lines = readFileSync(resolve(process.env.INIT_CWD ?? '.', file), 'utf8').split('\n');
  const chats = lines.flatMap((line, index) => {
    try {
      return line.trim() ? [v.parse(chatSchema, JSON.parse(line.trim()))] : [];
    } catch (error) {
      throw new Error(`line ${index + 1} is not a chat: ${error.message}`, { cause: error });
    }
  });
  if (!chats.some(({ turns }) => turns.some(({ role }) => role === 'user')))
    throw new Error('it has no user turn');
  return chats;
}

function share(part, whole) {
  return `${whole === 0 ? 'n/a' : `${Math.round((100 * part) / whole)}%`} (${part} of ${whole})`;
}

function printSignal(name, { found, missed, falseAlarms }) {
  const precision = share(found, found + falseAlarms.length);
  console.log(
    `${name}: precision ${precision}, recall ${share(found, found + missed.length)}, false alarms ${falseAlarms.length}`,
  );
  if (missed.length > 0) console.log(`  missed (chat:user turn): ${missed.join(' ')}`);
  if (falseAlarms.length > 0) console.log(`  false alarms (chat:user turn): ${falseAlarms.join(' ')}`);
}

function printCards({ cards, turns }) {
  const bySignal = [...new Set(cards)].map(
    (signal) => `${signal} ${cards.filter((each) => each === signal).length}`,
  );
  const counts = [`${cards.length} in ${turns}`, ...bySignal].join(', ');
  console.log(
    `Cards per 100 user turns, each one ignored: ${((100 * cards.length) / turns).toFixed(1)} (${counts})`,
  );
}

function printTags(chats) {
  const turns = chats.flatMap((chat) => chat.turns.filter(({ tags }) => tags));
  const titled = chats.filter((chat) => chat.turns[0]?.tags.some(({ kind }) => kind === 'title'));
  console.log(`First replies with a title: ${share(titled.length, chats.length)}`);
  console.log(
    `Replies with any tag: ${share(turns.filter(({ tags }) => tags.length > 0).length, turns.length)}`,
  );
  console.log(`Replies cut off at the output limit: ${turns.filter(({ isCutOff }) => isCutOff).length}`);
}

function readOptions(args) {
  const options = Object.fromEntries(
    ['url', 'model', 'minutes', 'max-output'].map((name) => [name, { type: 'string' }]),
  );
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [file, extra] = positionals;
  if (extra !== undefined || (values.url === undefined && Object.keys(values).length > 0))
    throw new Error(USAGE);
  if (values.url === undefined) return { file };
  // As a setting, a bad address would give way to the default one.
  const url = normaliseAddress(values.url);
  if (!url) throw new Error(`--url must be an http or https address.\n${USAGE}`);
  const minutes = Number(values.minutes ?? Infinity);
  const maxOutputTokens = Number(values['max-output'] ?? DEFAULT_SETTINGS.maxOutputTokens);
  if (!(minutes > 0 && Number.isInteger(maxOutputTokens) && maxOutputTokens > 0))
    throw new Error(`--minutes must be a number above 0, and --max-output a whole one.\n${USAGE}`);
  const model = values.model ?? DEFAULT_SETTINGS.model;
  return { file, server: { url, model, key: process.env.CAIRN_EVAL_KEY, minutes, maxOutputTokens } };
}

await main(async (args) => {
  const { file, server } = readOptions(args);
  let chats;
  try {
    chats = file ? readChats(file) : EXAMPLES;
  } catch (error) {
    throw new Error(`Cannot use ${file}: ${error.message}`, { cause: error });
  }
  const userTurns = chats.flatMap(({ turns }) => turns.filter(({ role }) => role === 'user')).length;
  const source = file ?? 'Built-in examples, model-written and model-labelled';
  console.log(`${source}: ${chats.length} chats, ${userTurns} user turns`);
  if (!file) console.log('They do not show how the signals do on real chats.');
  if (server) chats = await askModel(chats, server);
  const result = score(chats);
  if (server) console.log(`The tags of ${server.model}, on the first ${result.turns} user turns:`);
  printSignal('Confirmed', result.confirmed);
  printSignal('Stuck', result.stuck);
  if (server) {
    printSignal('Topic', result.topic);
    printTags(chats);
  }
  printCards(result);
  return 0;
});
