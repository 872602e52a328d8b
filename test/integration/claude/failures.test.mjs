import assert from 'node:assert/strict';
import { untrustedCertificate } from '../../support/stand-in/index.mjs';
import { assistant, createServer, png, RECALL, send, text, user, useStandIns } from './requests.mjs';

const HTML = { 'content-type': 'text/html' };
const EVENTS = { 'content-type': 'text/event-stream' };

const SCRIPTED = [
  ['auth', { status: 401 }],
  ['billing', { status: 402 }],
  ['billing', { status: 400, message: 'Your credit balance is too low to access the API.' }],
  ['permission', { status: 403 }],
  ['not-found', { status: 404 }],
  ['rate-limit', { status: 429 }],
  ['rate-limit', { fault: 'error', type: 'rate_limit_error' }],
  ['spend-limit', { status: 429, code: 'enforced_spend_limit_reached' }],
  ['spend-limit', { status: 429, code: 'contract_spend_limit_reached' }],
  ['spend-limit', { status: 400, message: 'You have reached your specified API usage limits.' }],
  ['spend-limit', { status: 400, message: 'You have reached your specified workspace API usage limits.' }],
  ['server', { status: 408 }],
  ['server', { status: 500 }],
  ['server', { status: 500, message: 'The image service is down' }],
  ['server', { status: 502, raw: '<h1>Bad gateway</h1>', headers: HTML }],
  ['server', { fault: 'error', type: 'api_error' }],
  ['overloaded', { status: 503 }],
  ['overloaded', { status: 529 }],
  ['too-long', { status: 413 }],
  ['too-long', { status: 413, raw: '<h1>Too large</h1>', headers: HTML }],
  ['too-long', { status: 400, message: 'prompt is too long' }],
  ['too-long', { fault: 'error', type: 'invalid_request_error', message: 'prompt is too long' }],
  ['signature', { status: 400, message: 'The block is bound to a different conversation' }],
  ['tools-refused', { status: 400, message: 'tools: Extra inputs are not permitted' }],
  ['invalid', { status: 400, message: 'tools.0.name: String should match pattern' }],
  ['invalid', { status: 400, message: 'Output blocked by content filtering policy' }],
  ['invalid', { status: 422, raw: '{"detail":[{"msg":"bad"}]}' }],
  ['not-messages-api', { raw: '<h1>Welcome</h1>', headers: HTML }],
  ['not-messages-api', { raw: '' }],
  ['not-messages-api', { raw: 'event: message_start\ndata: <html>\n\n', headers: EVENTS }],
  ['not-messages-api', { status: 404, raw: '<h1>Not found</h1>', headers: HTML }],
  ['not-messages-api', { status: 405, raw: '' }],
  ['cut', { raw: '', headers: EVENTS }],
];

describe('a failed request', () => {
  const start = useStandIns();

  async function failureOf({ options, reply, fields }) {
    const { api, ask } = await start(options);
    if (reply) api.script(reply);
    const { outcome } = await ask(fields);
    assert.equal(api.requests.length, 1, 'it is sent once');
    return outcome.failure;
  }

  for (const [kind, reply] of SCRIPTED) {
    it(`is ${kind} on ${JSON.stringify(reply)}`, async () => {
      const failure = await failureOf({ reply });
      assert.deepEqual([failure.kind, failure.status], [kind, reply.status]);
      assert.match(failure.detail, /^[^<]+$/);
    });
  }

  const [NONE, BAD] = [{ kind: 'image', unsupported: true }, { kind: 'image' }];
  const tooMany = (limit) => ({ kind: 'image', tooMany: true, ...(limit && { limit }) });
  for (const [status, message, expected] of [
    [400, 'Unknown parameter: image', { kind: 'invalid' }],
    [400, 'The prompt "build the Docker image" was blocked by policy', { kind: 'invalid' }],
    [400, 'This model does not support image generation', { kind: 'invalid' }],
    [400, "messages.0.content.0.type: Input should be 'text' or 'image'", { kind: 'invalid' }],
    [400, 'messages.2.content.0.image.source.base64: image exceeds 5 MB maximum: 6 > 5', BAD],
    [400, 'Could not process image', BAD],
    [500, 'Failed to load image or audio file', BAD],
    [400, 'too many images', tooMany()],
    [413, 'Too many images: at most 20 are allowed', tooMany(20)],
    [400, 'too many images: 101 > 100', tooMany(100)],
    [400, 'Too many images in request: 12 (max 8)', tooMany(8)],
    [400, 'Too much media: 0 document pages + 101 images > 100', tooMany(100)],
    [400, 'Exceeded maximum number of images (50) allowed in the request.', tooMany(50)],
    [400, 'At most 4 image(s) may be provided in one request.', tooMany(4)],
    [500, 'this model only supports one image while more than one image requested', tooMany(1)],
    [400, 'At most 0 image(s) may be provided in one request.', NONE],
    [400, 'this model does not support multimodal requests', NONE],
    [500, 'this model is missing data required for image input', NONE],
    [400, 'small-one is not a multimodal model', NONE],
    [404, 'No endpoints found that support image input', NONE],
  ]) {
    it(`reads "${message}" as ${JSON.stringify(expected)}`, async () => {
      assert.deepEqual(await failureOf({ reply: { status, message } }), {
        ...expected,
        status,
        detail: message,
      });
    });
  }

  it('tells how long the server asks to wait', async () => {
    const waitFor = async (headers) => (await failureOf({ reply: { status: 429, headers } })).retryAfterMs;
    assert.equal(await waitFor({}), undefined);
    assert.equal(await waitFor({ 'retry-after': 'soon' }), undefined);
    assert.equal(await waitFor({ 'retry-after': '3600' }), 3_600_000);
    assert.equal(await waitFor({ 'retry-after': '2', 'retry-after-ms': '1500' }), 1500);
    assert.equal(await waitFor({ 'retry-after': new Date(0).toUTCString() }), 0);
    assert.ok((await waitFor({ 'retry-after': new Date(Date.now() + 600_000).toUTCString() })) > 500_000);
  });

  for (const dialect of ['anthropic', 'llama.cpp']) {
    it(`names the window that ${dialect} says is exceeded`, async () => {
      const options = { dialect, models: [{ id: 'm', window: 2048 }] };
      const { kind, limit } = await failureOf({
        options,
        fields: { model: 'm', messages: [user('a'.repeat(9000))] },
      });
      assert.deepEqual({ kind, limit }, { kind: 'too-long', limit: 2048 });
    });
  }

  for (const dialect of ['anthropic', 'llama.cpp', 'ollama']) {
    it(`knows when ${dialect} takes no tools or no images`, async () => {
      const options = { dialect, models: [{ id: 'm', tools: false, images: false }] };
      const kindWith = async (fields) =>
        (await failureOf({ options, fields: { model: 'm', ...fields } })).kind;
      assert.equal(await kindWith({ tools: [RECALL] }), 'tools-refused');
      assert.equal(await kindWith({ messages: [user(png(1, 1))] }), 'image');
    });
  }

  it('knows a refused image, signature, cache marker and model', async () => {
    const kindWith = async (fields, options) => (await failureOf({ fields, options })).kind;
    const unsigned = assistant({ type: 'thinking', thinking: 'Hm', signature: '' }, 'Hi');
    const marked = user(text('Hi', { cache_control: { type: 'ephemeral' } }));
    assert.equal(await kindWith({ messages: [user(png(9000, 1))] }), 'image');
    assert.equal(await kindWith({ messages: [user('a'), unsigned, user('b')] }), 'signature');
    assert.equal(await kindWith({ messages: [marked] }, { refusesCache: true }), 'cache-refused');
    assert.equal(await kindWith({ model: 'claude-unknown' }), 'not-found');
  });

  it('has a short detail without the key, wherever the server echoes it', async () => {
    const key = 'sk-ant-test-0123456789';
    for (const lead of [0, 290]) {
      const message = `${'x'.repeat(lead)}${key} ${'y'.repeat(1_000_000)}`;
      const { detail } = await failureOf({ options: { key }, reply: { status: 401, message } });
      assert.ok(detail.length <= 300);
      assert.match(detail, /\[key\]/);
      assert.doesNotMatch(detail, /sk-ant/);
    }
  });

  it('refuses a key that cannot be a header, without quoting it', async () => {
    const { api } = await start();
    for (const key of ['sk-secret\nmore', 'sk-secret…']) {
      const { failure } = (await send(createServer({ baseUrl: api.url, key }))).outcome;
      assert.equal(failure.kind, 'auth');
      assert.doesNotMatch(failure.detail, /secret/);
    }
    assert.equal(api.requests.length, 0);
  });

  it('does not follow a redirect', async () => {
    const { api: elsewhere } = await start();
    const failure = await failureOf({ reply: { redirect: `${elsewhere.url}/v1/messages?token=1` } });
    assert.deepEqual(failure, {
      kind: 'redirect',
      status: 307,
      detail: `The server points to ${elsewhere.url}.`,
    });
    assert.equal(elsewhere.requests.length, 0);
  });

  it('names an untrusted certificate', async () => {
    const { api, server, ask } = await start({ tls: untrustedCertificate() });
    const { failure } = (await ask()).outcome;
    assert.equal(failure.kind, 'certificate');
    assert.match(failure.detail, /certificate/);
    assert.equal((await server.listModels()).failure.kind, 'certificate');
    assert.equal(api.requests.length, 0);
  });

  it('is a network failure when the server has gone', async () => {
    const { api, server, ask } = await start();
    await api.close();
    const { failure } = (await ask()).outcome;
    assert.equal(failure.kind, 'network');
    assert.match(failure.detail, /^Nothing is listening at 127/);
    assert.equal((await server.describeModel('claude-sonnet-5-6')).failure.kind, 'network');
  });

  it('says so when an https address leads to a plain server', async () => {
    const { api } = await start();
    const { failure } = (await send(createServer({ baseUrl: api.url.replace('http', 'https') }))).outcome;
    assert.equal(failure.kind, 'network');
    assert.match(failure.detail, /does not speak https/);
  });
});
