// `node scripts/run.mjs test/bench/secrets/main.mjs [--list] [FOLDER...]`
// Prints how many held-back forms are masked whole, the scan's speed, and the files with an alarm in each folder.
import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { findSecrets, maskSecrets } from '../../../src/core/secrets/secrets.ts';
import { HELD_BACK_FORMS } from './held-back-forms.mjs';

const VALUES_FOR_EACH_FORM = 20;
const MAX_FILE_BYTES = 1024 * 1024;
const PASTE_BYTES = 450_000;
const PASTES = {
  log: '2026-01-05 09:00:01 INFO GET /api/items?page=2 200 key=name token expired\n',
  table: 'user,password\nbob,Zq7-walnut\n',
  'one word': 'a',
  'names alone': 'password=',
  'open quotes': 'api_key: "',
};

function madeUpValues(seed) {
  const digest = (encoding) => createHash('sha512').update(String(seed)).digest(encoding);
  const letters = digest('base64').replace(/\W/g, '');
  const sign = '!#%&*-_^~+'[seed % 10];
  return {
    '§': `${letters.slice(40, 46)}${sign}${seed % 10}${letters.slice(46, 52)}`,
    '¶': letters.slice(0, 32),
    '¤': digest('hex').slice(0, 32),
  };
}

function isMaskedWhole(form, seed) {
  const [mark] = /[§¶¤]/.exec(form);
  const value = madeUpValues(seed)[mark];
  const masked = maskSecrets(form.replace(mark, () => value));
  return !masked.includes(value.slice(0, 5)) && !masked.includes(value.slice(-5));
}

function reportForms(isListed) {
  const seeds = Array.from({ length: VALUES_FOR_EACH_FORM }, (_, seed) => seed);
  const missed = HELD_BACK_FORMS.filter((form) => !seeds.every((seed) => isMaskedWhole(form, seed)));
  const count = HELD_BACK_FORMS.length;
  console.log(
    `Held-back forms masked whole with all ${seeds.length} values: ${count - missed.length} of ${count}`,
  );
  if (isListed) for (const form of missed) console.log(`  ${JSON.stringify(form)}`);
}

function reportSpeed() {
  for (const [name, unit] of Object.entries(PASTES)) {
    const [once, fourfold] = [1, 4].map((times) => {
      const text = unit.repeat((times * PASTE_BYTES) / unit.length);
      // Processor time, which other programs disturb less than the clock.
      const start = process.cpuUsage();
      findSecrets(text);
      return Math.round(process.cpuUsage(start).user / 1000);
    });
    console.log(`Scan of ${name}: ${once} ms for 450 KB, ${fourfold} ms for four times that`);
  }
}

/** The UTF-8 text files below a folder. Links are not followed. */
function* textFiles(folder) {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) yield* textFiles(path);
    if (!entry.isFile() || statSync(path).size > MAX_FILE_BYTES) continue;
    const bytes = readFileSync(path);
    if (bytes.length > 0 && !bytes.includes(0) && isUtf8(bytes)) yield { path, text: bytes.toString() };
  }
}

function reportAlarms(folder, isListed) {
  let files = 0;
  let alarms = 0;
  for (const { path, text } of textFiles(folder)) {
    files++;
    const [first] = findSecrets(text);
    if (!first) continue;
    alarms++;
    const place = text.slice(Math.max(first.start - 40, 0), Math.min(first.end, first.start + 40));
    if (isListed) console.log(`  ${path}:${first.line}: ${first.kind}: ${JSON.stringify(place)}`);
  }
  console.log(
    `${folder}: an alarm in ${alarms} of ${files} files (${((1000 * alarms) / files).toFixed(2)} in 1,000)`,
  );
}

const { values, positionals } = parseArgs({ options: { list: { type: 'boolean' } }, allowPositionals: true });
if (positionals.length === 0) {
  reportForms(values.list);
  reportSpeed();
}
for (const folder of positionals) reportAlarms(folder, values.list);
