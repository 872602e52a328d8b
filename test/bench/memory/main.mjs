/** `npm run bench:memory`: what a trim keeps, what `recall` finds, what both cost, and the cache. */
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { printBeam } from './beam.mjs';
import { measureCache } from './cache.mjs';
import { measureCost } from './cost.mjs';
import { HELD_OUT_STYLES, TUNING_STYLES } from './facts.mjs';
import { isLocomo, printLocomo, readLocomo } from './locomo.mjs';
import { printOfferRates } from './offers.mjs';
import { fillerChat, plant, withCodeReplies } from './planted.mjs';
import { countKept, POLICIES } from './policies.mjs';
import { printQuotingCost } from './quoting-cost.mjs';
import { readChats, reusedTermsCase, termsIn } from './real-chats.mjs';
import { countRecalled, printRows, share } from './recall.mjs';
import { printMatchesWell, printRecallKinds } from './recall-kinds.mjs';
import { printRecallSpeed } from './recall-speed.mjs';
import { printRestarts } from './restarts.mjs';
import { printWhy } from './why.mjs';

const SEEDS = 20;
const FIRST_TUNING_SEED = 1;
const FIRST_HELD_OUT_SEED = 1001;
const CODE_EXCHANGES = 12;
/** Real chats are short, so each gets only a few facts. */
const FACTS_PER_REAL_CHAT = 3;

const holdsFact = (sent) => (fact) => sent.includes(fact.text);
const holdsTerm = (sent) => Set.prototype.has.bind(termsIn(sent));

function printKept(title, groups, finder) {
  const rows = Object.entries(groups).map(([name, cases]) => {
    const { kept, total } = countKept(cases, finder);
    const { importance, ...others } = kept;
    const best = Math.max(...Object.values(others));
    const lead = best ? `${(importance / best).toFixed(2)}x` : '-';
    return [name, ...Object.values(kept).map((count) => share(count, total)), lead];
  });
  printRows(title, [...Object.keys(POLICIES), 'over the best'], rows);
}

function printRecalled(groups) {
  const rows = Object.entries(groups).map(([name, cases]) => {
    const { found, total } = countRecalled(cases);
    return [name, share(found, total)];
  });
  printRows('Trimmed facts that recall returns in one result (goal: 95%)', ['found'], rows);
}

function plantedGroups(label, styles, firstSeed) {
  const seeds = Array.from({ length: SEEDS }, (_, index) => firstSeed + index);
  return Object.fromEntries(
    Object.entries(styles).map(([style, facts]) => [
      `${label}: ${style}`,
      seeds.map((seed) => plant(fillerChat(seed), facts, seed)),
    ]),
  );
}

function measurePlanted() {
  const heldOut = plantedGroups('held out', HELD_OUT_STYLES, FIRST_HELD_OUT_SEED);
  const groups = {
    ...plantedGroups('tuned on', TUNING_STYLES, FIRST_TUNING_SEED),
    ...heldOut,
    'held out: all': Object.values(heldOut).flat(),
  };
  printKept(
    'Planted facts, goals and rules kept at a quarter of the size (goal: 90%, 1.4x)',
    groups,
    holdsFact,
  );
  printRecalled(groups);
}

function measureCodeReplies() {
  const facts = Object.values(HELD_OUT_STYLES).flat();
  const seeds = Array.from({ length: SEEDS }, (_, index) => FIRST_HELD_OUT_SEED + index);
  const cases = (speaker) =>
    seeds.map((seed) => {
      const { pairs, wanted } = withCodeReplies(plant(fillerChat(seed, CODE_EXCHANGES), facts, seed), seed);
      return { pairs, wanted: wanted.filter((fact) => fact.speaker === speaker) };
    });
  const groups = { "held out: the user's": cases('user'), "held out: the replies'": cases('assistant') };
  printKept('Facts among long code replies, kept at a quarter', groups, holdsFact);
}

function measureRealChats(chats) {
  const cases = chats.map(reusedTermsCase);
  const halves = {
    '1st, 3rd, ... (tuned on)': cases.filter((_, index) => index % 2 === 0),
    '2nd, 4th, ... (held out)': cases.filter((_, index) => index % 2 === 1),
    [`all ${cases.length} chats`]: cases,
  };
  printKept('Terms used again that are kept at a quarter of the size (goal: 80%, 1.4x)', halves, holdsTerm);

  const facts = Object.values(HELD_OUT_STYLES).flat();
  const some = (index) => facts.filter((_, at) => (at + index) % (facts.length / FACTS_PER_REAL_CHAT) === 0);
  const planted = chats.flatMap((chat, index) =>
    [0, 1, 2, 3].map((round) => plant(chat, some(index + round), FIRST_HELD_OUT_SEED + index * 4 + round)),
  );
  printKept('Facts planted in the real chats, kept at a quarter', { 'held out: all': planted }, holdsFact);
  printRecalled({ 'held out: all': planted });
}

function measureGrowth(text, chatOf) {
  const [large, small] = [10_000, 1000].map((exchanges) => measureCost(chatOf(exchanges)));
  const rows = ['parse', 'trim', 'recall'].map((name) => [
    name,
    `${small[name].toFixed(1)} ms`,
    `${large[name].toFixed(1)} ms`,
    `${(large[name] / small[name]).toFixed(1)}x`,
    `${(large[name] / large.parse).toFixed(1)}x`,
  ]);
  const heads = ['1,000 exchanges', '10,000', 'growth', 'over JSON.parse'];
  printRows(`Median processor time on ${text} (goal: growth 12x, and 10x the parse, at most)`, heads, rows);
}

function printCache({ exchanges, trims, read, input }) {
  const title = `Input tokens read from the cache over ${exchanges} exchanges of about 1,500 tokens (goal: 90%)`;
  const cells = [`${((100 * read) / input).toFixed(1)}%`, ...[read, input, trims].map(String)];
  printRows(title, ['share', 'read', 'all input', 'trims'], [['default budget', ...cells]]);
}

const PARTS = {
  async locomo({ locomo }) {
    if (locomo) await printLocomo(locomo);
    else
      console.log('\nFor LoCoMo, add --locomo FILE: data/locomo10.zip of github.com/snap-research/locomo.');
  },
  beam({ beam }) {
    if (!beam)
      return console.log('\nFor BEAM, add --beam FOLDER: a clone of github.com/mohammadtavakoli78/BEAM.');
    printBeam(beam);
    printOfferRates(beam);
  },
  why: ({ repositories }) =>
    repositories
      ? printWhy(repositories)
      : console.log('\nFor Why This Code?, add --repository FOLDER, once or more.'),
  restarts: printRestarts,
  kept({ chats }) {
    measurePlanted();
    measureCodeReplies();
    if (chats) measureRealChats(chats);
  },
  kinds() {
    printRecallKinds();
    printMatchesWell();
  },
  growth({ chats }) {
    measureGrowth('filler', (exchanges) => fillerChat(1, exchanges));
    if (!chats) return;
    const pairs = chats.flat();
    const repeated = (length) => Array.from({ length }, (_, index) => pairs[index % pairs.length]);
    measureGrowth('the real chats, repeated', repeated);
  },
  cache: async () => printCache(await measureCache()),
  quoting: printQuotingCost,
  speed: printRecallSpeed,
};
const USAGE = `Usage: npm run bench:memory -- [CHATS] [[--locomo] FILE] [--beam FOLDER] [--repository FOLDER] [--only ${Object.keys(PARTS)}]`;

function chatsFrom(file) {
  const chats = readChats(file);
  if (chats.length === 0) throw new Error(`${file} holds no chat of nine or more exchanges.`);
  return chats;
}

async function readArguments() {
  const options = {
    locomo: { type: 'string' },
    beam: { type: 'string' },
    repository: { type: 'string', multiple: true },
    only: { type: 'string', default: Object.keys(PARTS).join() },
  };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const pathOf = (file) => resolve(process.env.INIT_CWD ?? '.', file);
  const files = positionals.map(pathOf);
  const locomos = [
    ...(values.locomo === undefined ? [] : [pathOf(values.locomo)]),
    ...files.filter(isLocomo),
  ];
  const others = files.filter((file) => !locomos.includes(file));
  const only = values.only.split(',');
  if (locomos.length > 1 || others.length > 1 || !only.every((name) => Object.hasOwn(PARTS, name)))
    throw new Error(USAGE);
  return {
    only,
    beam: values.beam && pathOf(values.beam),
    repositories: values.repository?.map(pathOf),
    chats: others[0] && chatsFrom(others[0]),
    locomo: locomos[0] && (await readLocomo(locomos[0])),
  };
}

const { only, ...data } = await readArguments().catch((error) => {
  console.error(error.message);
  process.exit(1);
});
for (const name of only) await PARTS[name](data);
