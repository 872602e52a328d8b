/** `npm run bench`: the installed .vsix in a real editor, taking turns with the floor. */
import { parseArgs } from 'node:util';
import { main } from '../../../scripts/lib/main.mjs';
import { browseAndSearch, fewAndMany } from './browse.mjs';
import { withProfiles } from './profiles.mjs';
import { median, printFigures } from './report.mjs';
import { cairnWith, FLOOR, startRig } from './rig.mjs';
import { equalHistories, seededHistory } from './seed.mjs';
import {
  openCold,
  sendOnOpening,
  streamLongReply,
  takeShortTurns,
  takeTurnsBesideOthers,
  warmUp,
} from './trials.mjs';
import { Visit } from './visit.mjs';

const USAGE =
  'Usage: npm run bench -- [--rounds N] [--exchanges 0,10000] [--only open:3,reply,turn,first,beside,browse] [--profile]';

/** A small budget, since the cost of a large request would hide that of a long history. */
const EQUAL_REQUESTS = { exchanges: [10, 10_000], budget: 10_000, tolerance: 0.01 };

const OTHER_CONVERSATIONS = 5;

/** Opening changes no conversation, so its rounds share a workspace that has been visited before. */
const TRIALS = {
  open: { rounds: 7, subjects: floorAndCairn, revisits: true, measure: openCold },
  reply: { rounds: 5, subjects: floorAndCairn, measure: streamLongReply },
  turn: { rounds: 2, subjects: shortAndLong, measure: takeShortTurns, check: checkEqualRequests },
  browse: { rounds: 5, subjects: fewAndMany, revisits: true, measure: browseAndSearch },
  first: { rounds: 3, subjects: hundredAndLong, revisits: true, measure: sendOnOpening },
  beside: { rounds: 2, subjects: quietAndStreaming, measure: takeTurnsBesideOthers },
};

const histories = new Map();

await main(async (args) => {
  const options = readOptions(args);
  const rig = await startRig();
  const { floor, cairn } = rig.vsixBytes;
  const sizes = Object.entries({ floor: [{ vsix: floor }], Cairn: [{ vsix: cairn }] });
  console.log('\nEach row: stored exchanges, median, least to most, samples, ratio to the first row.');
  if (options.profile) console.log('The profiler is running, so the times are too high.');
  const missed = printFigures('package', new Map(sizes));
  try {
    for (const [name, rounds] of options.only) {
      const begunAt = Date.now();
      missed.push(...printFigures(name, await runTrial(name, rig, { ...options, rounds })));
      console.log(`\n${name}: took ${Math.round((Date.now() - begunAt) / 1000)} s`);
    }
  } finally {
    await rig.close();
  }

  console.log(
    missed.length > 0 ? `\nMissed:\n  ${missed.join('\n  ')}` : '\nEvery goal that was measured is met.',
  );
  return 0;
});

function readOptions(args) {
  const options = {
    rounds: { type: 'string' },
    exchanges: { type: 'string', default: '0,100,1000,10000' },
    only: { type: 'string', default: Object.keys(TRIALS).join() },
    profile: { type: 'boolean' },
  };
  const { rounds, exchanges, only, profile } = parseArgs({ args, options }).values;
  const chosen = only
    .split(',')
    .map((each) => each.split(':'))
    .map(([name, own = rounds]) => [name, own]);
  const isValid =
    /^\d+(,\d+)*$/.test(exchanges) &&
    chosen.every(([name, count = '1']) => Object.hasOwn(TRIALS, name) && /^[1-9]\d*$/.test(count));
  if (!isValid) throw new Error(USAGE);
  return {
    exchanges: exchanges.split(',').map(Number),
    only: chosen.map(([name, count]) => [name, count && Number(count)]),
    profile,
  };
}

function cairnAt(exchanges) {
  if (!histories.has(exchanges)) histories.set(exchanges, seededHistory(exchanges));
  return cairnWith(histories.get(exchanges));
}

function floorAndCairn({ exchanges }) {
  return [FLOOR, ...exchanges.map(cairnAt)];
}

function hundredAndLong() {
  return [100, 10_000].map(cairnAt);
}

function quietAndStreaming() {
  const others = OTHER_CONVERSATIONS;
  return [0, others].map((streams) => ({ ...cairnAt(0), name: `${streams} of ${others}`, others, streams }));
}

function shortAndLong() {
  const { exchanges, budget } = EQUAL_REQUESTS;
  const settings = { 'cairn.context.maxTokens': budget };
  return equalHistories(...exchanges, budget).map((history) => cairnWith(history, settings));
}

function checkEqualRequests(samples) {
  const [short, long] = [...samples.values()].map((taken) => median(taken.map(({ request }) => request)));
  if (Math.abs(long / short - 1) > EQUAL_REQUESTS.tolerance) {
    throw new Error(`The requests should be equal in size, but have ${short} and ${long} bytes.`);
  }
}

async function runTrial(name, rig, options) {
  const trial = TRIALS[name];
  const subjects = trial.subjects(options);
  const rounds = options.rounds ?? trial.rounds;
  const samples = new Map(subjects.map((subject) => [subject.name, []]));
  const visited = new Map();
  for (const subject of trial.revisits ? subjects : []) {
    visited.set(subject, await rig.makeWorkspace(subject));
    await during(rig, subject, visited.get(subject), warmUp);
  }

  for (let round = 1; round <= rounds; round++) {
    console.log(`${name}: round ${round} of ${rounds}`);
    // Back and forth, so that a drift in the machine's speed favours no one.
    for (const subject of round % 2 === 1 ? subjects : subjects.toReversed()) {
      const folder = visited.get(subject) ?? (await rig.makeWorkspace(subject));
      const label = `${name}-${subject.name.replaceAll(',', '')}`;
      const isProfiled = options.profile && round === rounds;
      const taken = await during(rig, subject, folder, (visit) =>
        trial.measure(visit, rig, (work) => (isProfiled ? withProfiles(visit, label, work) : work())),
      );
      samples.get(subject.name).push(...taken);
    }
  }
  trial.check?.(samples);
  return samples;
}

async function during(rig, subject, folder, work) {
  const visit = await Visit.begin(rig, subject, folder);
  try {
    return await work(visit);
  } catch (error) {
    await visit.page.screenshot({ path: 'test-results/bench-failure.png' });
    const refusals = rig.api.refusals.map(({ message }) => `The stand-in refused a request: ${message}`);
    throw new Error([error.stack, ...refusals, 'See test-results/bench-failure.png.'].join('\n'), {
      cause: error,
    });
  } finally {
    await visit.end();
    rig.api.reset();
  }
}
