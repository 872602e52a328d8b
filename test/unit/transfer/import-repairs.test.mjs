import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Conversation } from '../../../src/core/conversation/conversation.ts';
import { importFile, nextRequest } from '../../support/import-fuzz.mjs';

const PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

const user = (...content) => ({ role: 'user', content });
const assistant = (...content) => ({ role: 'assistant', content });
const call = (id, name = 'search', input = {}) => ({ type: 'tool_use', id, name, input });
const result = (id, content) => ({ type: 'tool_result', tool_use_id: id, content });
const image = (data, type = 'image/png') => ({
  type: 'image',
  source: { type: 'base64', media_type: type, data },
});

/** Imports, and checks that the request for one more message is valid. */
function importAndGoOn(file) {
  const { records, changes } = importFile(file);
  const conversation = new Conversation(records[0].entries);
  const request = nextRequest(conversation);
  const blocks = request.messages.flatMap(({ content }) => content);
  const notes = conversation.timeline.filter(({ type }) => type === 'note').map(({ text }) => text);
  return { conversation, blocks, notes, sent: JSON.stringify(request), report: changes.join('\n') };
}

describe('repairing an imported list', () => {
  it('keeps two user turns in a row, and answers a last call', () => {
    const { blocks, sent, report } = importAndGoOn([user('one'), user('two'), assistant('three', call('a'))]);
    assert.match(sent, /one.*two.*three.*Go on/);
    assert.equal(blocks.find(({ type }) => type === 'tool_result').is_error, true);
    assert.equal(report, 'A tool call without a result was given an error as its result (message 3).');
  });

  it('changes nothing in a valid tool round', () => {
    const { conversation, blocks, report } = importAndGoOn([
      user('Find it.'),
      assistant(call('a')),
      user(result('a', 'here')),
      assistant('Found.'),
    ]);
    assert.equal(report, '');
    assert.equal(conversation.exchanges.length, 1);
    assert.equal(blocks.find((block) => block.tool_use_id === 'a').content, 'here');
  });

  it('shows system messages and thinking, and never sends them', () => {
    const thinking = { type: 'thinking', thinking: 'Pirate thoughts', signature: 'c2ln' };
    const messages = [
      { role: 'Developer', content: 'Pirate rules' },
      user('Hi'),
      assistant(thinking, 'Hello'),
    ];
    const { conversation, notes, sent } = importAndGoOn({
      system: [{ type: 'text', text: 'Pirate voice' }],
      messages,
    });
    assert.deepEqual(notes, ['Pirate voice', 'Pirate rules']);
    assert.deepEqual(conversation.exchanges[0].rounds[0].end.blocks[0], thinking);
    assert.doesNotMatch(sent, /Pirate/);
  });

  const document = { type: 'document', title: 'Spec', source: { type: 'text', data: 'kept words' } };
  const openAiCall = (input) => ({
    role: 'assistant',
    content: null,
    tool_calls: [{ id: 'a', function: { name: 'ls', arguments: input } }],
  });
  const repairs = {
    'a leading reply': [[assistant('kept words')], /put before a reply/],
    'two replies in a row': [[user('q'), assistant('a'), assistant('kept words')], /joined/],
    'an empty message': [[user('kept words'), assistant(' ')], /empty message.*message 2/],
    'an unknown block': [
      [user('q'), assistant({ type: 'web_result', hits: [{ title: 'kept words' }] })],
      /kept as text/,
    ],
    'a document': [[user(document)], /became an attachment/],
    'a document in a reply': [[user('q'), assistant(document)], /kept as text/],
    'a result without a call': [[user(result('x', 'kept words'))], /without its call/],
    'a second result': [
      [user('q'), assistant(call('a')), user(result('a', '1'), result('a', 'kept words'))],
      /without its call/,
    ],
    'text before a result': [
      [user('q'), assistant(call('a')), user('kept words', result('a', '1'))],
      /message of its own/,
    ],
    'a repeated call id': [
      [user('q'), assistant(call('a'), call('a')), user(result('a', '1'), result('a', 'kept words'))],
      /^A missing, repeated.*$/,
    ],
    'a bad tool name': [
      [user('q'), assistant(call('a', 'web.search', { q: 'kept words' }))],
      /name.*"web.search"/,
    ],
    'arguments that are not JSON': [[user('q'), openAiCall('{kept words')], /wrapped/],
    'an OpenAI tool round': [
      [user('q'), openAiCall('{}'), { role: 'tool', tool_call_id: 'a', content: 'kept words' }],
      /^$/,
    ],
    'an image in a result': [
      [user('q'), assistant(call('a')), user(result('a', ['kept words', image(PNG)]))],
      /moved/,
    ],
    'an image by address': [
      [user({ type: 'image', source: { type: 'url', url: 'kept words' } })],
      /kept as text/,
    ],
    'a broken image': [[user('kept words', image('A'.repeat(4000)))], /Encoded data/],
    'half of a character': [[user('kept words \ud83d')], /Half of a character was replaced/],
  };
  for (const [name, [messages, reported]] of Object.entries(repairs)) {
    it(`loses no text to ${name}`, () => {
      const { sent, report } = importAndGoOn(messages);
      assert.match(sent, /kept words/);
      assert.doesNotMatch(sent, /\\ud83d/);
      assert.match(report, reported);
    });
  }

  it('keeps prose from other fields in a note, and names the fields that it drops', () => {
    const { notes, report } = importAndGoOn([
      user('q'),
      { ...assistant('a'), reasoning: 'First I looked.', id: 'm1' },
    ]);
    assert.deepEqual(notes, ['reasoning: First I looked.']);
    assert.match(report, /left out \("id"\)/);
  });

  const headers = [
    ['image/png', Buffer.from(PNG, 'base64').toString('hex'), 1, 1],
    ['image/gif', '474946383961 2c01 c800', 300, 200],
    ['image/jpeg', 'ffd8 ffe0 0004 0000 ffc2 0011 08 00c8 012c', 300, 200],
    ['image/webp', '52494646 00000000 57454250 56503858 0a000000 00000000 2b0100 c70000', 300, 200],
    ['image/webp', '52494646 00000000 57454250 5650384c 05000000 2f 2bc13100', 300, 200],
    ['image/webp', '52494646 00000000 57454250 56503820 0a000000 000000 9d012a 2c01 c800', 300, 200],
  ];
  it("takes an image's type and size from its bytes", () => {
    for (const [mediaType, hex, width, height] of headers) {
      const data = Buffer.from(hex.replaceAll(' ', '').padEnd(80, '0'), 'hex').toString('base64');
      const [attachment] = importFile([user(image(data, 'image/bmp'))]).records[0].entries[0].attachments;
      assert.deepEqual(
        [attachment.mediaType, attachment.width, attachment.height, attachment.data],
        [mediaType, width, height, data],
      );
    }
  });

  it('makes a valid request, and keeps every text, from any order of roles and blocks', () => {
    const id = fc.constantFrom('a', 'b', '', 'no good');
    const block = fc.oneof(
      fc.constantFrom(
        'WORD',
        ' ',
        { type: 'strange', text: 'WORD' },
        { type: 'thinking', thinking: 'WORD' },
        image(PNG),
      ),
      id.map((each) => call(each, each, { query: 'WORD' })),
      id.map((each) => result(each, 'WORD')),
    );
    const role = fc.constantFrom('user', 'assistant', 'user', 'assistant', 'system', 'tool');
    const messages = fc.array(fc.record({ role, content: fc.array(block, { maxLength: 3 }) }), {
      maxLength: 8,
    });
    const property = fc.property(messages, messages, (before, after) => {
      let count = 0;
      const file = JSON.stringify([...before, user('WORD'), ...after]).replaceAll(
        'WORD',
        () => `word${count++}.`,
      );
      const stored = JSON.stringify(importAndGoOn(file).conversation.entries);
      assert.equal(new Set(stored.match(/word\d+\./g)).size, count);
    });
    fc.assert(property, { seed: 7, numRuns: 500 });
  });
});
