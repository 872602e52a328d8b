// `npm run stress [seed]`: kills a writer 200 times, then fuzzes the three readers within caps.
import { Disk } from '../integration/storage/disk.mjs';
import { fuzzJournalReader, fuzzStateReader } from '../integration/storage/reader-properties.mjs';
import { killWriters } from '../integration/storage/writers.mjs';
import { fuzzImporter } from '../support/import-fuzz.mjs';
import { startWatchdog } from './watchdog.mjs';

const KILLS = 200;
const CAPS = { megabytes: 1024, seconds: 300 };
const FUZZERS = [
  { name: 'Journal reader', fuzz: fuzzJournalReader, runs: 2000 },
  { name: 'State reader', fuzz: fuzzStateReader, runs: 1000 },
  { name: 'Importer', fuzz: fuzzImporter, runs: 5000 },
];

const seed = Number(process.argv[2] ?? Date.now() % 1_000_000);
if (!Number.isInteger(seed)) {
  console.error(`The seed must be a whole number, not "${process.argv[2]}".`);
  process.exit(1);
}
console.log(`Seed ${seed}. Each part may take ${CAPS.seconds} s and ${CAPS.megabytes} MB.`);

async function runPart(name, part) {
  const stopWatchdog = startWatchdog(name, CAPS);
  try {
    console.log(`${name}: ${await part()}`);
  } catch (error) {
    console.error(`${name} FAILED:`, error);
    process.exitCode = 1;
  } finally {
    await stopWatchdog();
  }
}

await runPart(`${KILLS} kills`, async () => {
  const disk = new Disk();
  const tally = await killWriters(disk, { kills: KILLS, seed }).finally(() => disk.remove());
  const summary =
    `${tally.confirmed} entries confirmed, ${tally.lost} lost, ${tally.doubled} doubled; ` +
    `${tally.locksLeft} kills left a lock, ${tally.blocked} starts were blocked; ` +
    `${tally.damaged} starts found a torn line`;
  if (tally.lost + tally.doubled + tally.blocked > 0) throw new Error(summary);
  return summary;
});

for (const { name, fuzz, runs } of FUZZERS) {
  await runPart(name, async () => {
    await fuzz({ runs, seed });
    return `${runs} runs passed`;
  });
}
console.log(`Peak memory: ${Math.round(process.resourceUsage().maxRSS / 1024)} MB.`);
