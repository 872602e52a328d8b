import assert from 'node:assert/strict';
import { assistant, png, RECALL, request, text, user, useStandIns } from './requests.mjs';

const call = (id) => ({ type: 'tool_use', id, name: 'recall', input: {} });
const result = (id, more) => ({ type: 'tool_result', tool_use_id: id, content: 'Found', ...more });
const marked = (ttl) => text('Hi', { cache_control: { type: 'ephemeral', ttl } });
const system = { role: 'system', content: 'Note' };
const talk = (...messages) => ({ messages });
const afterCall = (...blocks) => talk(user('a'), assistant(call('x')), user(...blocks));
const HAIKU = 'claude-haiku-4-5';

const INVALID = {
  'a sampling parameter': [{ temperature: 1 }, /temperature: Extra inputs/],
  'an unknown field in a block': [talk(user(text('a', { id: 1 }))), /messages.0.content.0.id: Extra inputs/],
  'no max_tokens': [{ max_tokens: undefined }, /max_tokens: Field required/],
  'too many output tokens': [{ max_tokens: 128_001 }, /max_tokens: 128001 > 128000/],
  'no messages': [talk(), /^messages:/],
  'a trailing assistant message': [talk(user('a'), assistant('b')), /end with a user message/],
  'a message without content': [talk(user('a'), assistant(), user('b')), /non-empty content/],
  'empty text': [talk(user('')), /must be non-empty/],
  'blank text': [talk(user(' \n')), /non-whitespace/],
  'a blank system prompt': [{ system: [text(' ')] }, /system: .*non-whitespace/],
  'half a surrogate pair': [talk(user('\ud83d')), /not valid JSON/],
  'citations on user text': [talk(user(text('a', { citations: [{}] }))), /citations/],
  'a document from the assistant': [talk(user('a'), assistant({ type: 'document' }), user('b')), /document/],
  'a leading system message': [talk(system, user('a')), /must follow a user turn/],
  'a system message for an older model': [{ model: HAIKU, ...talk(user('a'), system) }, /role "system"/],
  'a turn of thinking alone': [
    talk(user('a'), assistant({ type: 'thinking', thinking: '', signature: 's' }), user('b')),
    /final block/,
  ],
  'a call without a result': [afterCall('b'), /without `tool_result`/],
  'text before a result': [afterCall('b', result('x')), /must come before/],
  'a result without a call': [talk(user(result('x'))), /unexpected `tool_use_id`/],
  'two results for one call': [afterCall(result('x'), result('x')), /unexpected `tool_use_id`/],
  'a result with two states': [afterCall(result('x', { is_error: true, status: 'error' })), /not both/],
  'an empty error result': [afterCall(result('x', { is_error: true, content: '' })), /cannot be empty/],
  'a repeated call id': [talk(user('a'), assistant(call('x'), call('x')), user(result('x'))), /unique/],
  'a tool name with a space': [{ tools: [{ ...RECALL, name: 'a b' }] }, /tools.0.name/],
  'two tools of one name': [{ tools: [RECALL, RECALL] }, /unique/],
  'a made-up schema keyword': [
    { tools: [{ ...RECALL, input_schema: { type: 'object', properties: { a: { nullable: true } } } }] },
    /nullable/,
  ],
  'a forced tool': [{ tools: [RECALL], tool_choice: { type: 'any' } }, /forced/],
  'a tool choice without tools': [{ tool_choice: { type: 'none' } }, /together with tools/],
  'thinking turned off where it cannot be': [{ thinking: { type: 'disabled' } }, /not supported/],
  'adaptive thinking for an older model': [{ model: HAIKU, thinking: { type: 'adaptive' } }, /not supported/],
  'a thinking budget over max_tokens': [
    { model: HAIKU, thinking: { type: 'enabled', budget_tokens: 1024 } },
    /greater/,
  ],
  'effort for an older model': [{ model: HAIKU, output_config: { effort: 'low' } }, /effort/],
  'five cache markers': [talk(user(...Array(5).fill(marked()))), /maximum of 4/],
  'four markers and the automatic one': [
    { cache_control: { type: 'ephemeral' }, ...talk(user(...Array(4).fill(marked()), 'a')) },
    /maximum of 4/,
  ],
  'a long-lived marker after a short-lived one': [talk(user(marked(), marked('1h'))), /must not come after/],
  'more than the window': [
    { model: 'small-window', ...talk(user('a'.repeat(32_000))) },
    /8003 tokens > 8000 maximum/,
  ],
  'an image for a model without sight': [{ model: 'text-only', ...talk(user(png(1, 1))) }, /image input/],
  'an image that is too wide': [talk(user(png(8001, 1))), /8000 pixels/],
  'a wide image among many': [talk(user(...Array(21).fill(png(2001, 1)))), /2000 pixels/],
  'too many images': [{ model: HAIKU, ...talk(user(...Array(101).fill(png(1, 1)))) }, /101 > 100/],
  'an image of another type than stated': [talk(user(png(1, 1, 'image/gif'))), /does not match/],
  'an image without pixels': [talk(user(png(0, 0))), /Could not process/],
};

const VALID = {
  'one role twice in a row': talk(user('a'), user('b')),
  'a system message after a user turn': talk(user('a'), system),
  'results in any order, then text': talk(
    user('a'),
    assistant(call('x'), call('y')),
    user(result('y'), result('x'), 'b'),
  ),
  'four markers, the long-lived first': talk(user(marked('1h'), marked('1h'), marked(), marked())),
  'the largest image': talk(user(png(8000, 8000))),
};

describe("the stand-in's rules", () => {
  const start = useStandIns();
  const post = (url, body, headers = { 'anthropic-version': '2026-10-21' }) =>
    fetch(url, { method: 'POST', headers, body: JSON.stringify(body) });

  for (const [name, [fields, reason]] of Object.entries(INVALID)) {
    it(`refuse ${name}`, async () => {
      const { api, ask } = await start();
      assert.equal((await ask(fields)).outcome.failure?.status, 400);
      assert.equal(api.refusals.length, 1);
      assert.match(api.refusals[0].message, reason);
    });
  }

  for (const [name, fields] of Object.entries(VALID)) {
    it(`allow ${name}`, async () => {
      const { api, ask } = await start();
      assert.equal((await ask(fields)).outcome.kind, 'done');
      assert.deepEqual(api.refusals, []);
    });
  }

  it('ask for the version header, and for the key as a bearer token', async () => {
    const { api } = await start({ key: 'k' });
    const statusWith = async (headers) => (await post(`${api.url}/v1/messages`, request(), headers)).status;
    assert.equal(await statusWith({ authorization: 'Bearer k' }), 400);
    assert.equal(await statusWith({ 'x-api-key': 'k', 'anthropic-version': '2026-10-21' }), 401);
  });

  it('refuse a body of more than 32 MB', async () => {
    const { ask } = await start();
    assert.equal((await ask(talk(user('a'.repeat(32 * 1024 * 1024))))).outcome.failure.status, 413);
  });

  it('count tokens by bytes and images by patches, for a body without max_tokens', async () => {
    const { api } = await start({ tokensPerByte: 0.5 });
    const body = { model: HAIKU, messages: [user('語語', png(56, 29))] };
    const url = `${api.url}/v1/messages/count_tokens`;
    assert.deepEqual(await (await post(url, body)).json(), { input_tokens: 3 + 4 });
    assert.equal((await post(url, { ...body, max_tokens: 1 })).status, 400);
  });
});
