/** `npm run bench`: the installed .vsix in a real editor, taking turns with the floor. */
import { parseArgs } from 'node:util';
import { main } from '../../../scripts/lib/main.mjs';
import { browseAndSearch, fewAndMany } from './browse.mjs';
import { withProfiles } from './profiles.mjs';
import { median, printFigures } from './report.mjs';
import { cairnWith, FLOOR, startRig } from './rig.mjs';
import { equalHistories, seededHistory } from './seed.mjs';
import { openCold, streamLongReply, takeShortTurns, warmUp } from './trials.mjs';
import { Visit } from './visit.mjs';

const USAGE =
  'Usage: npm run bench -- [--rounds N] [--exchanges 0,10000] [--only open,reply,turn,browse] [--profile]';

/** A small budget, since the cost of a large request would hide that of a long history. */
const EQUAL_REQUESTS = { exchanges: [10, 10_000], budget: 10_000, tolerance: 0.01 };

/** Opening changes no conversation, so its rounds share a workspace that has been visited before. */
const TRIALS = {
  open: { rounds: 7, subjects: floorAndCairn, revisits: true, measure: openCold },
  reply: { rounds: 5, subjects: floorAndCairn, measure: streamLongReply },
  turn: { rounds: 2, subjects: shortAndLong, measure: takeShortTurns, check: checkEqualRequests },
  browse: { rounds: 5, subjects: fewAndMany, revisits: true, measure: browseAndSearch },
};

const histories = new Map();

await main(async (args) => {
  const options = readOptions(args);
  const rig = await startRig();
  const { floor, cairn } = rig.vsixBytes;
  const sizes = Object.entries({ floor: [{ vsix: floor }], Cairn: [{ vsix: cairn }] });
  const results = new Map([['package', new Map(sizes)]]);
  try {
    for (const name of options.only) results.set(name, await runTrial(name, rig, options));
  } finally {
    await rig.close();
  }

  console.log('\nEach row: stored exchanges, median, least to most, samples, ratio to the first row.');
  if (options.profile) console.log('The profiler was running, so the times are too high.');
  const missed = [...results].flatMap(([name, samples]) => printFigures(name, samples));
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
  const isValid =
    /^[1-9]\d*$/.test(rounds ?? '1') &&
    /^\d+(,\d+)*$/.test(exchanges) &&
    only.split(',').every((name) => Object.hasOwn(TRIALS, name));
  if (!isValid) throw new Error(USAGE);
  return {
    rounds: rounds && Number(rounds),
    exchanges: exchanges.split(',').map(Number),
    only: only.split(','),
    profile,
  };
}

function floorAndCairn({ exchanges }) {
  for (const count of exchanges) if (!histories.has(count)) histories.set(count, seededHistory(count));
  return [FLOOR, ...exchanges.map((count) => cairnWith(histories.get(count)))];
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
