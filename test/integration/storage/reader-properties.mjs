/** What must hold of the journal reader and the state reader, whatever happens to their bytes. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import fc from 'fast-check';
import { lineOf, readEntry } from '../../../src/core/conversation/read-entry.ts';
import { nextExchange, planRequest } from '../../../src/core/trim/plan.ts';
import { encodeMessages } from '../../../src/providers/anthropic/encode.ts';
import { DEFAULT_SETTINGS } from '../../../src/core/settings.ts';
import { parseJson } from '../../../src/disk/file-operations.ts';
import { checkMessages } from '../../support/stand-in/rules.mjs';
import { Disk, exchange } from './disk.mjs';

const FIXTURES = new URL('../../fixtures/v1/', import.meta.url);
const isEntry = (entry) => readEntry(JSON.parse(lineOf(entry)))?.type === entry.type;
const place = fc.noBias(fc.nat(1_000_000));
const harms = fc.array(
  fc.oneof(
    fc.record({ at: place, remove: fc.constant(Infinity), insert: fc.constant([]) }),
    fc.record({ at: place, remove: fc.constant(1), insert: fc.uint8Array({ minLength: 1, maxLength: 1 }) }),
    fc.record({ at: place, remove: fc.nat(300), insert: fc.uint8Array({ maxLength: 40 }) }),
    fc.record({
      at: place,
      remove: fc.nat(300),
      insert: fc.nat(300).map((length) => new Uint8Array(length)),
    }),
  ),
  { minLength: 1, maxLength: 4 },
);

function harm(bytes, { at, remove, insert }) {
  const start = at % (bytes.length + 1);
  return Buffer.concat([bytes.subarray(0, start), Buffer.from(insert), bytes.subarray(start + remove)]);
}

async function check(input, { runs, seed }, property) {
  const onFreshDisk = async (value) => {
    const disk = new Disk();
    await property(disk, value).finally(() => disk.remove());
  };
  await fc.assert(fc.asyncProperty(input, onFreshDisk), { numRuns: runs, seed, timeout: 20_000 });
}

async function assertStillWritable(disk, shown) {
  const later = exchange('Still there?');
  await shown.append(later);
  assert.deepEqual((await disk.window().store.read(shown.id)).slice(-later.length), later);
}

function assertNextRequestValid(conversation) {
  const today = '2026-01-06';
  const model = { id: DEFAULT_SETTINGS.model, adaptiveThinking: true };
  const { tools = [] } = conversation.setup ?? {};
  const next = nextExchange(conversation, { text: 'Go on.', attachments: [] }, today);
  const requestInputs = { settings: DEFAULT_SETTINGS, model, tools, mayUseProject: true, today };
  checkMessages(encodeMessages(planRequest(conversation, next, requestInputs).request), model);
}

/** Every untouched line opens, the next request is valid, the bytes stay, and a later write can be read. */
export function fuzzJournalReader(options) {
  const clean = fs.readFileSync(new URL('sample.jsonl', FIXTURES));
  const lines = clean.toString().trimEnd().split('\n').slice(1);
  return check(harms, options, async (disk, chosen) => {
    const bytes = chosen.reduce(harm, clean);
    fs.mkdirSync(disk.folder, { recursive: true });
    fs.writeFileSync(disk.journal('sample'), bytes);
    const shown = await disk.window().open('sample');
    // Damage can spell a higher version.
    if (shown.saving.kind !== 'newer-format') {
      const { conversation } = shown;
      for (const line of lines.filter((each) => bytes.includes(`\n${each}\n`))) {
        assert.ok(conversation.entry(JSON.parse(line).id), `Lost: ${line}`);
      }
      assert.ok(conversation.entries.every(isEntry));
      assertNextRequestValid(conversation);
      await assertStillWritable(disk, shown);
    }
    assert.ok(fs.readFileSync(disk.journal('sample')).subarray(0, bytes.length).equals(bytes));
  });
}

function replaceSomewhere(value, [step, ...path], replacement) {
  const keys = typeof value === 'object' && value !== null ? Object.keys(value) : [];
  if (step === undefined || keys.length === 0) return replacement;
  const key = keys[step % keys.length];
  return Object.assign(structuredClone(value), { [key]: replaceSomewhere(value[key], path, replacement) });
}

/** Any value in workspaceState gives valid entries and a store that works. */
export function fuzzStateReader(options) {
  const clean = fs.readFileSync(new URL('state.json', FIXTURES));
  const states = fc.oneof(
    harms.map((chosen) => parseJson(chosen.reduce(harm, clean).toString())),
    fc
      .tuple(fc.array(fc.nat(), { maxLength: 6 }), fc.jsonValue())
      .map(([path, junk]) => replaceSomewhere(JSON.parse(clean), path, junk)),
  );
  return check(states, options, async (disk, state) => {
    const { store, open } = disk.window({ state: JSON.stringify({ 'cairn.history': state }) });
    assert.ok((store.cachedTail()?.entries ?? []).every(isEntry));
    const shown = await open((await store.currentId()) ?? 'fresh');
    await assertStillWritable(disk, shown);
    assert.ok((await store.list()).some(({ id }) => id === shown.id));
  });
}
