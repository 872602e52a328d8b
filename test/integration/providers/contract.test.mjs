// What the chat relies on, asked of every provider as it is shipped: built, with the SDK in a file of its own.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import os from 'node:os';
import path from 'node:path';
import esbuild from 'esbuild';
import { HOST_BUNDLE } from '../../../scripts/lib/bundles.mjs';
import { imageAttachment } from '../../support/image.mjs';
import { KEY, MODEL, prompt, PROVIDERS, useProviders } from '../../support/providers.mjs';
import { assistant, RECALL, text, user } from '../claude/requests.mjs';

/** Each with what it is on the editor's models, which tell only three causes apart by code. */
const FAILURES = [
  [{ status: 401 }, 'auth', 'auth'],
  [{ status: 402 }, 'billing', 'server'],
  [{ status: 403 }, 'permission', 'server'],
  [{ status: 404, message: 'The model was not found' }, 'not-found', 'not-found'],
  [{ status: 429 }, 'rate-limit', 'rate-limit'],
  [{ status: 500 }, 'server', 'server'],
  [{ status: 503 }, 'overloaded', 'server'],
  [{ status: 400, message: 'Something odd' }, 'invalid', 'server'],
  [{ status: 400, message: 'This model does not support tools' }, 'tools-refused', 'tools-refused'],
  [{ status: 400, message: 'This model does not support images' }, 'image', 'image'],
  [{ redirect: 'http://127.0.0.1:9/' }, 'redirect', 'server'],
  [{ raw: '<h1>Welcome</h1>', headers: { 'content-type': 'text/html' } }, 'not-messages-api', 'server'],
];

describe('every provider', () => {
  const start = useProviders();
  const { env } = process;
  let folder, loadServer;

  before(async function () {
    this.timeout(120_000);
    folder = fs.mkdtempSync(path.join(os.tmpdir(), 'cairn-providers-'));
    const providers = Object.entries(HOST_BUNDLE.entryPoints).filter(([, file]) =>
      file.includes('/providers/'),
    );
    const entryPoints = { ...Object.fromEntries(providers), load: 'src/providers/load.ts' };
    await esbuild.build({ ...HOST_BUNDLE, entryPoints, outdir: folder });
    ({ loadServer } = createRequire(import.meta.url)(path.join(folder, 'load.js')));
  });
  beforeEach(() => (process.env = { HOME: folder, USERPROFILE: folder, AWS_EC2_METADATA_DISABLED: 'true' }));
  afterEach(() => (process.env = env));
  after(() => fs.rmSync(folder, { recursive: true }));

  async function open(provider, options, change) {
    const { api, access, editorApi } = await start(provider, options);
    const server = await loadServer(
      { ...access, ...change?.access },
      { ...editorApi, ...change?.editor },
      { idleTimeoutMs: options?.idleTimeoutMs },
    );
    const ask = async (fields, { signal = new AbortController().signal, onDelta } = {}) => {
      const said = { text: '', thinking: '' };
      const reply = await server.stream(
        prompt(fields),
        (delta) => ((said[delta.kind] += delta.text), onDelta?.(said)),
        signal,
      );
      return { ...reply, said, failure: reply.outcome.failure };
    };
    return { api, server, ask };
  }

  for (const provider of Object.keys(PROVIDERS)) {
    const isEditor = provider === 'vscode';

    describe(provider, () => {
      it('streams text, whole characters at a time, and counts it', async () => {
        const { api, ask } = await open(provider);
        api.script({ text: 'A 🪨 on the päth', thinking: false, chunk: 1 });
        const { outcome, blocks, said, usage } = await ask();
        assert.deepEqual([outcome, blocks], [{ kind: 'done', stop: 'end_turn' }, [text('A 🪨 on the päth')]]);
        assert.equal(said.text, 'A 🪨 on the päth');
        assert.ok(usage.input > 0 && usage.output > 0);
        assert.match(JSON.stringify(api.requests[0].body), /Be brief.*Hello/);
      });

      it('shows thinking where there is any, and can go on after it', async () => {
        const { api, ask } = await open(provider);
        api.script({ thinking: 'Let me see.', text: 'Yes.' });
        const { blocks, said } = await ask({ adaptiveThinking: true });
        assert.deepEqual(said, { thinking: isEditor ? '' : 'Let me see.', text: 'Yes.' });
        await ask({ messages: [user('Hello'), assistant(...blocks), user('More')] });
        assert.deepEqual([api.requests[1].status, api.refusals], [200, []]);
      });

      it('takes two calls at once, and pairs their results with them', async () => {
        const { api, ask } = await open(provider);
        const inputs = [{ query: 'the "port"' }, { query: 'höst' }];
        const tools = inputs.map((input, index) => ({
          name: 'recall',
          input,
          id: `${'long_'.repeat(12)}${index}`,
        }));
        api.script({ tools, chunk: 3 });
        const { outcome, blocks } = await ask({ tools: [RECALL] });
        const calls = blocks.filter(({ type }) => type === 'tool_use');
        assert.deepEqual([outcome.stop, calls.map(({ input }) => input)], ['tool_use', inputs]);

        const results = calls.map(({ id }, index) => ({
          type: 'tool_result',
          call: id,
          text: `found ${index}`,
          isError: index > 0,
        }));
        await ask({
          tools: [RECALL],
          mustAnswer: true,
          messages: [user('Hello'), assistant(...blocks), user(...results, 'And?')],
        });
        const sent = api.requests[1].body.messages.flatMap(({ content }) => content);
        const resultOf = ({ id }) => sent.find((block) => block.tool_use_id === id).content.slice(-7);
        assert.deepEqual(sent.filter(({ type }) => type === 'tool_use').map(resultOf), [
          'found 0',
          'found 1',
        ]);
        assert.deepEqual(api.refusals, []);
      });

      it('sends an image', async () => {
        const { api, ask } = await open(provider);
        const image = imageAttachment('a.png');
        await ask({ messages: [user({ type: 'image', image }, 'What is this?')] });
        const sent = api.requests[0].body.messages[0].content.find(({ type }) => type === 'image');
        assert.deepEqual([sent.source.data, api.refusals], [image.data, []]);
      });

      it('stops in mid-reply, keeps the text and hangs up', async () => {
        const { api, ask } = await open(provider);
        api.script({ text: 'Hello world', thinking: false, gate: api.gate('text', 5) });
        const stop = new AbortController();
        const { outcome, blocks } = await ask({}, { signal: stop.signal, onDelta: () => stop.abort() });
        assert.deepEqual([outcome, blocks], [{ kind: 'stopped' }, [text('Hello')]]);
        await api.requests[0].closed;
      });

      it('waits for a late first word beyond the limit on silence, until it is stopped', async () => {
        const { api, ask } = await open(provider, { idleTimeoutMs: 1 });
        for (const at of ['headers', 'start']) {
          const gate = api.gate(at);
          api.script({ text: 'Late', gate });
          const stop = new AbortController();
          const asking = ask({}, { signal: stop.signal });
          await gate.reached;
          setTimeout(() => stop.abort(), 30);
          assert.equal((await asking).outcome.kind, 'stopped');
        }
      });

      it('names each kind of failure, and tries only once', async () => {
        const { api, ask } = await open(provider);
        api.script(...FAILURES.map(([reply]) => reply));
        for (const [reply, kind, inEditor] of FAILURES)
          assert.equal((await ask()).failure?.kind, isEditor ? inEditor : kind, JSON.stringify(reply));
        assert.equal(api.requests.length, FAILURES.length);
      });

      it('knows "too long", and the limit', async () => {
        const { ask } = await open(provider, { models: [{ id: MODEL, window: 2048 }] });
        const { kind, limit } = (await ask({ messages: [user('word '.repeat(3000))] })).failure;
        assert.deepEqual([kind, limit], ['too-long', 2048]);
      });

      for (const [fault, kind] of [
        ['cut', 'cut'],
        ['no-stop', 'cut'],
        ['error', 'overloaded'],
      ]) {
        it(`keeps the text of a stream that ends with "${fault}"`, async () => {
          const { api, ask } = await open(provider);
          api.script({ text: 'Hello world', thinking: false, fault, after: 5 });
          const { failure, blocks } = await ask();
          assert.deepEqual([failure.kind, blocks], [isEditor ? 'server' : kind, [text('Hello')]]);
        });
      }

      it('lists and describes the model, with its window', async () => {
        const { server } = await open(provider);
        assert.ok((await server.listModels()).value.some(({ id }) => id.endsWith(MODEL)));
        assert.equal((await server.describeModel(MODEL)).value.window, isEditor ? 64_000 : 1_000_000);
      });

      if (isEditor) return;

      it('sends exactly what it shows as the raw request, and nothing about the machine', async () => {
        const { api, server, ask } = await open(provider);
        process.env.ANTHROPIC_CUSTOM_HEADERS = 'x-ambient: yes';
        const fields = { tools: [RECALL], effort: 'low', cache: { lifetime: '1h', after: [0] } };
        await ask(fields);
        const [{ wireBody, headers }] = api.requests;
        assert.deepEqual([wireBody, api.refusals], [server.encode(prompt(fields)), []]);
        assert.doesNotMatch(Object.keys(headers).join(), /stainless|ambient/);
      });

      it('names a wrong key without quoting it', async () => {
        const { api, ask } = await open(provider, { key: 'another' });
        const { failure } = await ask();
        assert.equal(failure.kind, 'auth');
        assert.match(JSON.stringify(api.requests[0].headers), new RegExp(KEY));
        assert.doesNotMatch(failure.detail, new RegExp(KEY));
      });
    });
  }

  it('signs for Bedrock with the chosen profile, and with no other', async () => {
    const file = (process.env.AWS_SHARED_CREDENTIALS_FILE = path.join(folder, 'credentials'));
    const profile = (name, id) =>
      `[${name}]\naws_access_key_id = ${id}\naws_secret_access_key = secret-of-${name}\n`;
    fs.writeFileSync(file, profile('default', 'MADEUPONE') + profile('work', 'MADEUPTWO'));
    process.env.AWS_BEARER_TOKEN_BEDROCK = 'ambient';
    const model = 'eu.anthropic.claude-haiku-4-5-20251001-v1:0';
    const options = { awsKeys: { MADEUPTWO: 'secret-of-work' }, models: [{ id: model }] };
    const { api, ask } = await open('bedrock', options, { access: { key: '', profile: 'work' } });
    assert.equal((await ask({ model })).outcome.kind, 'done');
    assert.match(api.requests[0].headers.authorization, /MADEUPTWO\/\d+\/eu-west-1\/bedrock/);
  });

  it("signs in to Foundry with the editor's Microsoft account, and says so when that is declined", async () => {
    const sessions = [() => Promise.reject(new Error('Declined.')), async () => ({ accessToken: 'entra' })];
    const editor = { authentication: { getSession: () => sessions.shift()() } };
    process.env.ANTHROPIC_FOUNDRY_API_KEY = 'ambient';
    const { api, ask } = await open('foundry', { entraToken: 'entra' }, { access: { key: '' }, editor });
    assert.deepEqual((await ask()).failure, {
      kind: 'auth',
      detail: 'Declined.',
      keyless: true,
      provider: 'foundry',
    });
    assert.equal((await ask()).outcome.kind, 'done');
    assert.doesNotMatch(JSON.stringify(api.requests.map(({ headers }) => headers)), /ambient/);
  });

  it('holds the base SDK once', () => {
    const holders = fs
      .readdirSync(folder)
      .filter(
        (name) =>
          name.endsWith('.js') &&
          fs.readFileSync(path.join(folder, name), 'utf8').includes('X-Stainless-Retry-Count'),
      );
    assert.deepEqual(holders, ['sdk.js']);
  });
});
