import assert from 'node:assert/strict';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { fuzzImporter, importFile } from '../../support/import-fuzz.mjs';

const MESSAGES = [
  { role: 'user', content: 'Why is the café 🐢 slow?' },
  { role: 'assistant', content: 'It sorts twice.\nFix that.' },
];
const PRETTY = JSON.stringify(MESSAGES, null, 2);
const LINES = MESSAGES.map((message) => JSON.stringify(message));
const utf16 = (text) => Buffer.from(text, 'utf16le');
const withInput = (input) => [
  MESSAGES[0],
  { role: 'assistant', content: [{ type: 'tool_use', id: 'a', name: 't', input }] },
];

describe('importing a file', () => {
  const forms = {
    'an object with messages': { messages: MESSAGES },
    'JSON Lines': LINES.join('\n'),
    'blank lines and CRLF': `\r\n${LINES.join('\r\n\r\n')}\r\n \r\n`,
    'a byte order mark': `\ufeff${PRETTY}`,
    'UTF-16 LE': utf16(`\ufeff${PRETTY}`),
    'UTF-16 BE': utf16(`\ufeff${PRETTY}`).swap16(),
    'roles in another case': PRETTY.replace('"user"', '"USER"').replace('"assistant"', '" Assistant"'),
    'names in another case and order': MESSAGES.map(({ role, content }) => ({
      Content: content,
      Role: role,
    })),
    'block content': MESSAGES.map(({ role, content }) => ({
      role,
      content: [{ type: 'text', text: content }],
    })),
    'trailing commas': PRETTY.replace(/\n *[}\]]/g, ',$&'),
    'a code fence': `\`\`\`json\n${PRETTY}\n\`\`\`\n`,
  };
  for (const [name, file] of Object.entries(forms)) {
    it(`reads ${name} like a clean file, with the same ids`, () => {
      const result = importFile(file);
      assert.equal(result.records[0].entries[0].text, MESSAGES[0].content);
      assert.deepEqual(result, importFile(MESSAGES));
    });
  }

  it('gives a plain list the ids that the first release gave it', () => {
    const [{ id, entries }] = importFile(MESSAGES).records;
    assert.deepEqual([id, entries[0].id], ['946d7950ea9921a365a96a7216244f57', '946d7950ea9921a3-1']);
  });

  it('reports a comment that it skipped', () => {
    const { records, changes } = importFile(`// saved on Monday\n${PRETTY} /* end */`);
    assert.deepEqual(records, importFile(MESSAGES).records);
    assert.deepEqual(changes, ['A comment in the JSON was left out (line 1, column 1; line 11, column 3).']);
  });

  it('gives each of several lists its own conversation and ids', () => {
    const lists = [{ messages: MESSAGES }, { messages: MESSAGES.slice(0, 1), title: 'Short' }];
    const { records } = importFile(lists.map((list) => JSON.stringify(list)).join('\n'));
    assert.deepEqual(importFile(lists).records, records);
    assert.notEqual(records[0].id, records[1].id);
    assert.notEqual(records[0].entries[0].id, records[1].entries[0].id);
    assert.equal(records[1].entries.at(-1).text, 'Short');
  });

  const refusals = {
    'an empty file': ['', /holds no messages/],
    'an empty list': ['[]', /holds no messages/],
    'a cut file': [PRETTY.slice(0, 30), /cut short.*line 4, column 5/],
    'a missing comma': [PRETTY.replace('",', '"'), /line 4, column 5: expected a comma/],
    'a bad line': [`${LINES[0]}\nnope\n`, /line 2, column 1: expected a value/],
    'a bad escape': ['["C:\\dir"]', /line 1, column 2: this string has a backslash/],
    'a repeated key': ['[{"role":"user","content":"a","content":"b"}]', /"content" is in this object twice/],
    'an unknown role': [
      [MESSAGES[0], { role: 'narrator', content: 'x' }],
      /message 2: its role is "narrator"/,
    ],
    'a line without content': [`${LINES[0]}\n\n{"role":"user"}`, /message 2, at line 3.*no "content"/],
    'other JSON': [{ name: 'cairn' }, /no list of messages/],
    'Latin-1': [Buffer.from(PRETTY, 'latin1'), /not valid UTF-8.*save it as UTF-8/],
    'UTF-16 without a mark': [utf16(PRETTY), /encoding that it does not name.*save it as UTF-8/],
    'a gzip file': [gzipSync(PRETTY), /compressed.*Unpack it/],
    '65 levels': ['['.repeat(65), /more than 64 levels deep at line 1, column 65/],
    'a million levels': ['['.repeat(1_000_000), /nested too deeply/],
  };
  for (const [name, [file, problem]] of Object.entries(refusals)) {
    it(`refuses ${name}, and says why`, () => assert.match(importFile(file).problem, problem));
  }

  it('reads 64 levels', () => {
    const input = JSON.parse(`${'{"a":'.repeat(60)}1${'}'.repeat(60)}`);
    assert.equal(importFile(withInput(input)).ok, true);
    assert.equal(importFile(withInput({ input })).ok, false);
  });

  it('parses any JSON as JSON.parse does', () => {
    const property = fc.property(
      fc.jsonValue({ maxDepth: 4, stringUnit: 'binary' }),
      fc.nat(2),
      (value, indent) => {
        const text = JSON.stringify(withInput({ value }), null, indent);
        const end = importFile(text).records[0].entries.find(({ type }) => type === 'reply-end');
        assert.deepEqual(end.blocks, JSON.parse(text)[1].content);
      },
    );
    fc.assert(property, { seed: 3, numRuns: 300 });
  });

  it('reports rising progress, often, through a long file', () => {
    const steps = [];
    const messages = Array.from({ length: 4000 }, (_, index) => ({
      ...MESSAGES[index % 2],
      content: 'é'.repeat(300),
    }));
    assert.equal(
      importFile(JSON.stringify(messages, null, 1), (progress) => steps.push(progress)).records[0].entries
        .length,
      8000,
    );
    assert.ok(steps.length > 100);
    assert.deepEqual(
      steps,
      steps.toSorted((a, b) => a - b),
    );
    assert.ok(steps[0] >= 0 && steps.at(-1) <= 1);
  });

  it('survives any cut and any changed bytes', async () => {
    const { accepted, refused } = await fuzzImporter({ runs: 1500, seed: 5 });
    assert.ok(accepted > 100 && refused > 100, `${accepted} accepted, ${refused} refused`);
  });
});

describe('a plain list of too many messages', () => {
  it('is refused before any is read, with the limit', () => {
    assert.match(importFile(`[${'0,'.repeat(200_000)}0]`).problem, /more than 200,000 messages/);
  });
});
