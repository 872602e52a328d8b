import assert from 'node:assert/strict';
import fs from 'node:fs';
import * as v from 'valibot';
import { entrySchema } from '../../../src/core/conversation/entries.ts';
import { quickCheck } from '../../../src/core/conversation/quick-check.ts';

const WRONG_VALUES = [undefined, null, '', 'other', -1, 1e16, Infinity, true, [], ['x'], {}];
const EXPORT = new URL('../../fixtures/v1/export.json', import.meta.url);

/** The value with one field changed, removed or added, at any depth. */
function* changed(value) {
  if (typeof value !== 'object' || value === null) return;
  const withField = (name, field) => Object.assign(structuredClone(value), { [name]: field });
  if (!Array.isArray(value)) yield withField('added', 1);
  for (const [name, field] of Object.entries(value))
    for (const other of [...WRONG_VALUES, ...changed(field)]) yield withField(name, other);
}

describe('the quick check of an entry', () => {
  const fits = quickCheck(entrySchema);
  const { conversations } = JSON.parse(fs.readFileSync(EXPORT, 'utf8'));
  const entries = conversations.flatMap((each) => each.entries);

  it('passes the entries of which a long journal is made', () => {
    const usual = entries.filter(({ type }) => ['message', 'sent', 'reply', 'reply-end'].includes(type));
    assert.deepEqual([usual.length > 10, usual.filter((entry) => !fits(entry))], [true, []]);
  });

  it('passes nothing that the schema refuses or would shorten', () => {
    const passed = entries.flatMap((entry) => [...changed(entry)]).filter(fits);
    assert.ok(passed.length > 100);
    for (const value of passed) assert.deepEqual(v.parse(entrySchema, value), value);
  });
});
