/**
 * npm run bench:signals [-- FILE]: precision and recall of Confirmed and Stuck, and how often a card shows.
 * FILE has one chat a line: {"turns": [{"role", "text", "chars"?, "labels"?}]}.
 */
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import * as v from 'valibot';
import { EXAMPLES } from './examples.mjs';
import { score } from './score.mjs';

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

const [file] = process.argv.slice(2);
let chats;
try {
  chats = file ? readChats(file) : EXAMPLES;
} catch (error) {
  console.error(`Cannot use ${file}: ${error.message}`);
  process.exit(1);
}
const result = score(chats);
console.log(
  `${file ?? 'Built-in examples, model-written and model-labelled'}: ${chats.length} chats, ${result.turns} user turns`,
);
if (!file) console.log('They were written beside the rules, and do not show how the rules do on real chats.');
printSignal('Confirmed', result.confirmed);
printSignal('Stuck', result.stuck);
printCards(result);
