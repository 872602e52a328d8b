import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { isBlank } from '../../../src/core/text.ts';
import { Conversation } from '../../../src/core/conversation/conversation.ts';
import { replyText } from '../../../src/core/conversation/exchange.ts';
import { jsonExport } from '../../../src/core/export/json-export.ts';
import { History } from '../../support/history.mjs';
import { importFile } from '../../support/import-fuzz.mjs';

const FIXTURE = readFileSync(new URL('../../fixtures/v1/export.json', import.meta.url), 'utf8');
const exported = (records) => [...jsonExport(records)].join('');

function editedFixture(edit) {
  const file = JSON.parse(FIXTURE);
  edit(file, file.conversations[0].entries);
  return importFile(file);
}

describe('the JSON export', () => {
  it('opens a file of format 1 with every type of entry, and loses nothing', () => {
    const { records, changes } = importFile(FIXTURE);
    assert.deepEqual(changes, []);
    assert.deepEqual(records, JSON.parse(FIXTURE).conversations);
    assert.equal(new Set(records.flatMap(({ entries }) => entries.map(({ type }) => type))).size, 26);
    const [first, second] = records.map(({ entries }) => new Conversation(entries));
    assert.equal(first.title, 'Slow menu');
    assert.deepEqual(first.exchanges.map(replyText), [
      'It sorts twice.\n\n```ts\nitems.sort();\n```',
      'Try',
      'The second so',
    ]);
    assert.equal(second.handoff.text, 'The menu now sorts once.');
  });

  it('gives the same bytes after an import, for any text and tool input', () => {
    const text = fc.string({ unit: 'binary' });
    const input = fc.dictionary(
      fc.oneof(text, fc.constantFrom('__proto__', 'constructor')),
      fc.jsonValue({ maxDepth: 3 }),
    );
    const notBlank = text.filter((each) => !isBlank(each));
    const property = fc.property(notBlank, text, input, (question, answer, toolInput) => {
      const history = new History();
      history.exchange(question, [
        { type: 'text', text: answer },
        { type: 'tool_use', id: 'a', name: 'recall', input: toolInput },
      ]);
      const file = exported([{ id: 'c', entries: history.entries }]);
      assert.equal(exported(importFile(file).records), file);
    });
    fc.assert(property, { seed: 11, numRuns: 300 });
  });

  it('leaves out the fragments of a reply that ended', () => {
    const history = new History();
    const message = history.ask('Hello');
    const reply = history.answer(message, 'Hi');
    history.add({ type: 'fragment', message, reply, kind: 'text', text: 'Hi' });
    const { entries } = JSON.parse(exported([{ id: 'c', entries: history.entries }])).conversations[0];
    assert.deepEqual(
      entries.map(({ type }) => type),
      ['message', 'sent', 'reply', 'reply-end'],
    );
  });

  it('refuses a newer format', () => {
    assert.match(editedFixture((file) => (file.version = 2)).problem, /newer Cairn.*format 2.*Update/);
  });

  it('names the entry and the field that it cannot read', () => {
    assert.equal(
      editedFixture((_, entries) => delete entries[2].text).problem,
      'Cannot read entry 3 of conversation 1: "text" is missing.',
    );
    assert.match(
      editedFixture((_, entries) => (entries[0].type = 7)).problem,
      /entry 1 .*"type" cannot be 7/,
    );
  });

  it('refuses two different entries with one id, since one would be lost', () => {
    const { problem } = editedFixture((_, entries) => entries.push({ ...entries[2], text: 'Another' }));
    assert.match(problem, /an earlier entry also has the id "a3"/);
  });

  it('replaces a conversation id that is a path', () => {
    const { records, changes } = editedFixture((file) => (file.conversations[0].id = '../elsewhere'));
    assert.match(records[0].id, /^[\da-f]{32}$/);
    assert.match(changes[0], /conversation id/);
  });
});
