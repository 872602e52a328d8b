/** Feeds the importer damaged files. Also holds the small driver that every import test uses. */
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import * as v from 'valibot';
import { nextExchange, planRequest } from '../../src/core/trim/plan.ts';
import { Conversation } from '../../src/core/conversation/conversation.ts';
import { entrySchema, envelopeSchema } from '../../src/core/conversation/entries.ts';
import { readChats } from '../../src/chat/history/read-chats.ts';
import { contentOf } from '../../src/history/import/files/text.ts';
import { inProcessWorker } from './jobs.mjs';
import { readImport } from '../../src/history/import/read-import.ts';
import { offeredTools } from '../../src/chat/tools/registry.ts';
import { DEFAULT_SETTINGS } from '../../src/core/settings.ts';
import { jsonExport } from '../../src/core/export/json-export.ts';
import { markdownExport } from '../../src/core/export/markdown-export.ts';
import { encodeMessages } from '../../src/providers/anthropic/encode.ts';
import { checkMessages } from './stand-in/rules.mjs';

export const IMPORT_OPTIONS = {
  now: Date.UTC(2026, 0, 5),
  digest: (text) => createHash('sha256').update(text).digest('hex'),
};

/** Imports bytes, a text, or a value as JSON. `advance` sees its progress. */
export function importFile(file, advance = undefined) {
  const bytes =
    file instanceof Uint8Array ? file : Buffer.from(typeof file === 'string' ? file : JSON.stringify(file));
  return readImport(contentOf(bytes), { ...IMPORT_OPTIONS, advance });
}

/** As the worker does it, which also reads zips. `file` is a path or bytes. */
export function importInWorker(file, progress = undefined, worker = inProcessWorker()) {
  return readChats(
    importerOn(worker),
    { file, now: IMPORT_OPTIONS.now, modifiedAt: IMPORT_OPTIONS.now },
    progress,
  );
}

export const importerOn = (worker) => ({
  findChatFiles: worker.job('findChatFiles'),
  readChatFile: worker.job('readChatFile'),
});

const TOOL_FIXTURES = new URL('../fixtures/import/', import.meta.url);

export function toolFixture(name) {
  return readFileSync(new URL(name, TOOL_FIXTURES), 'utf8');
}

/** The request for one more message. Throws unless the API would take it. */
export function nextRequest(conversation) {
  const today = '2026-01-05';
  const next = nextExchange(conversation, { text: 'Go on.', attachments: [] }, today);
  const { request } = planRequest(conversation, next, {
    settings: DEFAULT_SETTINGS,
    model: { id: 'claude-sonnet-5-6', window: 200_000, images: true },
    modelIsDescribed: true,
    tools: offeredTools(false),
    mayUseProject: false,
    today,
  });
  const body = encodeMessages(request);
  checkMessages(body, {});
  return body;
}

const MESSAGES = [
  { role: 'system', content: 'Be brief.' },
  { role: 'user', content: 'Why is the café 🐢 slow?' },
  {
    role: 'assistant',
    content: [
      { type: 'thinking', thinking: 'Look first.', signature: 'c2ln' },
      { type: 'tool_use', id: 'a', name: 'read_file', input: { path: 'menu.ts', lines: [1, 20] } },
    ],
  },
  {
    role: 'user',
    content: [{ type: 'tool_result', tool_use_id: 'a', content: [{ type: 'text', text: 'sort()' }] }],
  },
  {
    role: 'assistant',
    content: null,
    tool_calls: [{ id: 'b', function: { name: 'ls', arguments: '{"all":true}' } }],
  },
  { role: 'tool', tool_call_id: 'b', content: 'menu.ts' },
  { role: 'assistant', content: 'It sorts twice.\n```ts\nsort()\n```' },
];

function samples() {
  return [
    readFileSync(new URL('../fixtures/v1/export.json', import.meta.url)),
    Buffer.from(JSON.stringify(MESSAGES)),
    Buffer.from(`\ufeff${JSON.stringify({ system: 'Be kind.', messages: MESSAGES }, null, 1)}`, 'utf16le'),
    Buffer.from(MESSAGES.map((message) => JSON.stringify(message)).join('\r\n')),
    ...readdirSync(TOOL_FIXTURES).map((name) => Buffer.from(toolFixture(name))),
    Buffer.from(
      zipSync(
        { 'conversations.json': Buffer.from(toolFixture('chatgpt.json')) },
        { mtime: IMPORT_OPTIONS.now },
      ),
    ),
  ];
}

const place = fc.noBias(fc.nat());
const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('"\\{}[],:0a\n')));
const damage = fc.oneof(
  fc.record({ kind: fc.constant('cut'), place }),
  fc.record({ kind: fc.constant('bytes'), place, drop: fc.nat(2), insert: fc.array(byte, { maxLength: 2 }) }),
  // Changed bytes seldom leave valid JSON, so this one reaches the stages after the parser.
  fc.record({ kind: fc.constant('value'), place, value: fc.jsonValue({ maxDepth: 2 }) }),
);

function damaged(bytes, change) {
  const offset = change.place % (bytes.length + 1);
  if (change.kind === 'cut') return bytes.subarray(0, offset);
  if (change.kind === 'bytes') {
    return Buffer.concat([
      bytes.subarray(0, offset),
      Buffer.from(change.insert),
      bytes.subarray(offset + change.drop),
    ]);
  }
  const text = bytes.toString('latin1');
  const scalars = [...text.matchAll(/(?<=": ?)(?:"[^"\\]*"|\d+|true|false|null)/g)];
  const scalar = scalars[change.place % scalars.length];
  if (!scalar) return bytes;
  const value = Buffer.from(JSON.stringify(change.value));
  return Buffer.concat([
    bytes.subarray(0, scalar.index),
    value,
    bytes.subarray(scalar.index + scalar[0].length),
  ]);
}

function checkAccepted(records) {
  for (const { entries } of records)
    for (const entry of entries) v.parse(entry.type === 'unknown' ? envelopeSchema : entrySchema, entry);
  for (const { entries } of records) {
    if (entries[0].type === 'imported') nextRequest(new Conversation(entries));
  }
  const exported = [...jsonExport(records)].join('');
  assert.equal([...jsonExport(importFile(exported).records)].join(''), exported);
  assert.ok([...markdownExport(records, { formatTime: String })].length >= records.length);
}

/** Throws, with the seed and a small counterexample, on the first crash or invalid entry. */
export async function fuzzImporter({ runs, seed }) {
  const counts = { accepted: 0, refused: 0 };
  const files = samples();
  const changes = fc.array(damage, { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(fc.nat(files.length - 1), changes, async (sample, made) => {
    const bytes = made.reduce(damaged, files[sample]);
    const result = await importInWorker(bytes);
    assert.doesNotMatch(result.problem ?? '', /^Reading it failed/);
    if (result.ok) checkAccepted(result.records);
    else assert.match(result.problem, /^[A-Z"].+\.$/s);
    counts[result.ok ? 'accepted' : 'refused']++;
  });
  await fc.assert(property, { numRuns: runs, seed });
  return counts;
}
