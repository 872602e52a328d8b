// Streams, errors and lists of models in the forms that other servers give them.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { LLMock } from '@copilotkit/aimock';
import { loadServer } from '../../support/load-server.mjs';
import { prompt, useProviders } from '../../support/providers.mjs';
import { assistant, RECALL, text, user } from '../claude/requests.mjs';

const EVENTS = [
  { type: 'message_start', message: { usage: { input_tokens: 9 } } },
  { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'Hé' } },
  { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'llo' } },
  { type: 'message_delta', delta: { stop_reason: 'end_turn' } },
  { type: 'message_stop' },
];
const json = JSON.stringify;
const data = (events, end = '\n\n') => events.map((event) => `data: ${json(event)}${end}`).join('');
const chunk = (delta, reason) => ({ choices: [{ delta, finish_reason: reason }] });
const ask = (server, fields) => server.stream(prompt(fields), () => undefined, new AbortController().signal);

describe("other servers' dialects", () => {
  const start = useProviders();

  async function open(provider, ...replies) {
    const { api, access } = await start(provider);
    api.script(...replies.map((reply) => (typeof reply === 'string' ? { raw: reply } : reply)));
    return { api, server: await loadServer(access) };
  }

  for (const [provider, name, raw] of [
    ['anthropic', 'no event names', data(EVENTS)],
    [
      'anthropic',
      'names in place of types',
      EVENTS.map(({ type, ...rest }) => `event:${type}\r\ndata:${json(rest)}\r\n\r\n`).join(''),
    ],
    ['anthropic', 'no blank lines', data(EVENTS, '\n')],
    ['anthropic', 'no last event', data(EVENTS.slice(0, -1))],
    ['anthropic', '[DONE] for an end', `${data(EVENTS.slice(0, 3))}data: [DONE]`],
    ['anthropic', 'keep-alives in plain text', `data: ping\n\nevent: ping\ndata: 12:00\n\n${data(EVENTS)}`],
    ['anthropic', 'bare lines of JSON', EVENTS.map((event) => json(event)).join('\n')],
    [
      'anthropic',
      'one whole message',
      json({ type: 'message', content: [text('Héllo')], stop_reason: 'end_turn' }, null, 2),
    ],
    ['openai', 'its content in parts', data([chunk({ content: [text('Hé'), text('llo')] }, 'stop')])],
    ['openai', 'stray text after its end', `${data([chunk({ content: 'Héllo' }, 'stop')])}data: done\n\n`],
    ['openai', 'no [DONE]', data([chunk({ content: 'Héllo' }, 'stop')])],
    ['openai', 'no finish reason', `${data([{ choices: [] }, chunk({ content: 'Héllo' })])}data: [DONE]\n\n`],
    [
      'openai',
      'one whole message',
      json({ choices: [{ message: { content: 'Héllo' }, finish_reason: 'stop' }] }),
    ],
  ]) {
    it(`reads a reply of ${provider} with ${name}`, async () => {
      const { outcome, blocks } = await ask((await open(provider, raw)).server);
      assert.deepEqual([outcome, blocks], [{ kind: 'done', stop: 'end_turn' }, [text('Héllo')]]);
    });
  }

  it('takes a stream that ends inside an event for cut', async () => {
    const { outcome, blocks } = await ask(
      (await open('anthropic', data(EVENTS.slice(0, 3)).slice(0, -9))).server,
    );
    assert.deepEqual([outcome.failure.kind, blocks], ['cut', [text('Hé')]]);
  });

  it('tells whole calls with one index apart, and runs none that was cut off', async () => {
    const call = (id, query) =>
      chunk({ tool_calls: [{ index: 0, id, function: { name: 'recall', arguments: json({ query }) } }] });
    const calls = [call('call:1', 'a'), call('call:2', 'b')];
    const { server } = await open(
      'openai',
      data([...calls, chunk({}, 'stop')]),
      data([
        calls[0],
        chunk({ tool_calls: [{ index: 1, function: { name: 'recall', arguments: '{"qu' } }] }, 'length'),
      ]),
    );
    const { outcome, blocks } = await ask(server);
    assert.deepEqual([outcome.stop, ...blocks.map(({ input }) => input.query)], ['tool_use', 'a', 'b']);
    assert.ok(
      blocks.every(({ id }) => /^[\w-]+$/.test(id)),
      'Anthropic takes these ids.',
    );
    assert.deepEqual((await ask(server)).blocks, []);
  });

  it('tells calls with no index and no id apart, and joins pieces that repeat the name', async () => {
    const piece = (input) =>
      chunk({ tool_calls: [{ id: '', function: { name: 'recall', arguments: input } }] });
    const pieces = ['{"query":', '"a"}', '', '{"query":"b"}'].map(piece);
    const { blocks } = await ask((await open('openai', data([...pieces, chunk({}, 'stop')]))).server);
    assert.deepEqual(
      blocks.map(({ input }) => input),
      [{ query: 'a' }, { query: 'b' }],
    );
  });

  it("gives another provider's calls ids of nine characters where the server wants those", async () => {
    const id = 'toolu_01A09q90qw90lq917835lq9';
    const message = `Tool call id was ${id} but must be a-z, A-Z, 0-9, with a length of 9.`;
    const { api, server } = await open('openai', { status: 400, message });
    const call = { type: 'tool_use', id, name: 'recall', input: { query: 'a' } };
    const messages = [user('Hi'), assistant(call), user({ type: 'tool_result', call: id, text: 'none' })];
    assert.equal((await ask(server, { tools: [RECALL], messages })).outcome.kind, 'done');
    const [, , calling, result] = api.requests[1].wireBody.messages;
    assert.match(result.tool_call_id, /^[a-z\d]{9}$/);
    assert.equal(calling.tool_calls[0].id, result.tool_call_id);
  });

  it("gives OpenRouter's reasoning details back with their call", async () => {
    const detail = (fields) => ({
      reasoning: fields.text,
      reasoning_details: [{ type: 'reasoning.text', index: 0, ...fields }],
    });
    const call = { tool_calls: [{ index: 0, id: 'a', function: { name: 'recall', arguments: '{}' } }] };
    const pieces = [
      detail({ text: 'Let me ' }),
      detail({ text: 'look.' }),
      detail({ signature: 'sig' }),
      call,
    ];
    const { api, server } = await open(
      'openai',
      data([...pieces.map((piece) => chunk(piece)), chunk({}, 'tool_calls')]),
    );
    const { blocks } = await ask(server);
    const result = { type: 'tool_result', call: 'a', text: 'none' };
    await ask(server, { tools: [RECALL], messages: [user('Hi'), assistant(...blocks), user(result)] });
    assert.deepEqual(api.requests[1].wireBody.messages[2].reasoning_details, [
      { type: 'reasoning.text', index: 0, text: 'Let me look.', signature: 'sig' },
    ]);
  });

  it('learns which field names the output limit', async () => {
    const message =
      "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.";
    const { api, server } = await open('openai', { status: 400, message });
    assert.deepEqual([(await ask(server)).outcome.kind, (await ask(server)).outcome.kind], ['done', 'done']);
    assert.deepEqual(
      api.requests.map(({ wireBody }) => wireBody.max_completion_tokens),
      [undefined, 1000, 1000],
    );
  });

  for (const [status, message, expected] of [
    [400, 'prompt is longer than the context length', { kind: 'too-long' }],
    [500, 'the input length exceeds the context length', { kind: 'too-long' }],
    [
      400,
      'The decoder prompt (length 9000) is longer than the maximum model length of 8192.',
      { kind: 'too-long', limit: 8192 },
    ],
    [
      400,
      'max_tokens=32000 cannot be greater than max_model_len=max_total_tokens=8192.',
      { kind: 'too-long', limit: 8192, maxOutput: 1639 },
    ],
    [
      400,
      'max_tokens is too large: 32000. This model supports at most 16384 completion tokens',
      { kind: 'too-long', maxOutput: 16_384 },
    ],
    [400, 'max_tokens: 32000 > 8192, which is the maximum allowed', { kind: 'too-long', maxOutput: 8192 }],
    [
      400,
      'The input token count (9000) exceeds the maximum number of tokens allowed (8192).',
      { kind: 'too-long', limit: 8192 },
    ],
    [
      400,
      "This model's maximum prompt length is 8192 but the request contains 9000 tokens.",
      { kind: 'too-long', limit: 8192 },
    ],
    [
      400,
      'Prompt contains 9000 tokens, too large for model with 8192 maximum context length',
      { kind: 'too-long', limit: 8192 },
    ],
    [
      400,
      'The model is loaded with context length of only 4096 tokens, which is not enough.',
      { kind: 'too-long', limit: 4096 },
    ],
    [
      400,
      'The maximum tokens you requested exceeds the model limit of 8192.',
      { kind: 'too-long', maxOutput: 8192 },
    ],
    [400, 'API key not valid. Please pass a valid API key.', { kind: 'auth' }],
    [400, 'Incorrect API key provided: ma***ey.', { kind: 'auth' }],
    [400, 'Budget has been exceeded! Current cost: 10.2, Max budget: 10.0', { kind: 'spend-limit' }],
    [400, '"smol" does not support thinking', { kind: 'effort-refused' }],
    [400, 'Unrecognized request argument supplied: reasoning_effort', { kind: 'effort-refused' }],
    [404, 'No endpoints found that support tool use.', { kind: 'tools-refused' }],
  ]) {
    it(`reads "${message}"`, async () => {
      const { outcome } = await ask((await open('openai', { status, message })).server);
      assert.deepEqual(outcome.failure, { ...expected, status, detail: message, provider: 'openai' });
    });
  }

  const OPENROUTER = {
    id: 'm',
    context_length: 9000,
    supported_parameters: ['seed'],
    pricing: { prompt: '0.0000003', completion: '0.0000012' },
  };
  const LM_STUDIO = {
    key: 'm',
    max_context_length: 131_072,
    loaded_instances: [{ id: 'm', config: { context_length: 4096 } }],
  };
  for (const [name, routes, expected] of [
    [
      'OpenRouter',
      { '/v1/models': { data: [OPENROUTER] } },
      { window: 9000, tools: false, price: { input: 0.3, output: 1.2, cacheRead: 0.3, cacheWrite: 0.3 } },
    ],
    [
      'LM Studio',
      { '/v1/models': { data: [{ id: 'm' }] }, '/api/v1/models': { models: [LM_STUDIO] } },
      { window: 4096 },
    ],
    [
      'Ollama',
      {
        '/api/ps': {
          models: [
            { name: 'm:7b', context_length: 2048 },
            { name: 'm:latest', context_length: 4096 },
          ],
        },
      },
      { window: 4096, loadsOnDemand: true },
    ],
  ]) {
    it(`learns what ${name} tells of a model`, async () => {
      const site = http.createServer(({ url }, response) =>
        response.writeHead(routes[url] ? 200 : 404).end(json(routes[url])),
      );
      await once(site.listen(0, '127.0.0.1'), 'listening');
      const server = await loadServer({
        provider: 'openai',
        baseUrl: `http://127.0.0.1:${site.address().port}/v1`,
      });
      const answer = await server.describeModel('m');
      site.close().closeAllConnections();
      assert.deepEqual(answer.value, { id: 'm', ...expected });
    });
  }

  it('reads a call from a mock of chat completions that others wrote', async () => {
    const mock = new LLMock({ host: '127.0.0.1', port: 0 });
    await mock.start();
    mock.onMessage(
      'Hello',
      { toolCalls: [{ name: 'recall', arguments: '{"query":"port"}' }] },
      { chunkSize: 2 },
    );
    const { blocks } = await ask(await loadServer({ provider: 'openai', baseUrl: `${mock.url}/v1` }), {
      tools: [RECALL],
    });
    await mock.stop();
    assert.deepEqual([blocks[0].name, blocks[0].input], ['recall', { query: 'port' }]);
  });
});
