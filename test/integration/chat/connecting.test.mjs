// Connect, Select Model, Set Window and Disconnect, judged by what is saved and by who gets the next request.
import assert from 'node:assert/strict';
import { connect } from '../../../src/chat/models/connect.ts';
import { disconnect, selectModel, setWindow } from '../../../src/chat/models/server-commands.ts';
import { Connections } from '../../../src/chat/models/connections.ts';
import { defaultOwner } from '../../../src/chat/models/model-owner.ts';
import { endpointOf, targetOf } from '../../../src/core/endpoint.ts';
import { checkSettings } from '../../../src/core/settings.ts';
import { loadServer } from '../../support/load-server.mjs';
import { FakeMemento } from '../../support/memento.mjs';
import { KEY, prompt, PROVIDERS, useProviders } from '../../support/providers.mjs';
import { editorWithModels } from '../../support/stand-in/editor-models.mjs';
import { useStandIns } from '../claude/requests.mjs';

const MODELS = [{ id: 'small' }, { id: 'large' }];
const PAGE = { raw: '<html>Sign in</html>', headers: { 'content-type': 'text/html' } };

describe('connecting', () => {
  const start = useStandIns();
  const startProvider = useProviders();
  let state,
    editorApi,
    offered,
    old,
    stored,
    overrides,
    secrets,
    keys,
    editor,
    connection,
    problems,
    shown,
    before;

  const saved = () => structuredClone({ settings: editor.settings(), secrets });

  beforeEach(async () => {
    ({ api: old } = await start({ key: 'old-key' }));
    stored = { baseUrl: old.url };
    overrides = {};
    state = new FakeMemento();
    editorApi = editorWithModels();
    secrets = new Map([[`address ${old.url}`, 'old-key']]);
    keys = {
      get: async (origin) => secrets.get(origin),
      set: async (origin, key) => void secrets.set(origin, key),
      forget: async (origin) => void secrets.delete(origin),
    };
    editor = {
      settings: () => checkSettings((name) => overrides[name] ?? stored[name]).settings,
      updateSettings: async (changes) => void Object.assign(stored, changes),
    };
    connection = openConnection();
    [problems, shown, before] = [[], [], saved()];
  });

  function openConnection() {
    return new Connections({
      keys,
      state,
      createServer: (access) => loadServer(access, editorApi),
      now: Date.now,
    });
  }

  const owner = () => defaultOwner(editor, connection);
  const select = (answer) =>
    answering([['pick', answer]], (dialogs) => selectModel(connection, owner(), dialogs, owner().current()));

  async function sendNext() {
    const { endpoint, model } = targetOf(editor.settings());
    return (await connection.server(endpoint)).stream(
      prompt({ model }),
      () => undefined,
      new AbortController().signal,
    );
  }

  /** A user who expects exactly these `[question, answer]` pairs, in order. */
  async function answering(pairs, command) {
    const answer = (question, problem) => {
      const [expected, value] = pairs.shift() ?? [];
      assert.equal(question, expected, problem);
      if (problem) problems.push(problem);
      return Promise.resolve(typeof value === 'function' ? value() : value);
    };
    await command({
      askForServer: (_current, editorModel) => ((offered = editorModel), answer('server')),
      askForKey: (_address, problem) => answer('key', problem),
      askForWorkspaceId: (problem) => answer('workspace', problem),
      askForModel: (_models, _current, problem) => answer('model', problem),
      pickModel: (servers) => ((offered = servers), answer('pick')),
      askForWindow: () => answer('window'),
      waitFor: (_title, work) => work(new AbortController().signal),
      showInfo: (text) => shown.push(text),
      showError: (text) => shown.push(text),
    });
    assert.deepEqual(pairs, [], `Not asked. ${shown}`);
  }

  const messagesAt = (baseUrl) => ({ provider: 'anthropic', baseUrl });
  const connectTo = (place, ...pairs) =>
    answering([['server', place.provider ? place : messagesAt(place)], ...pairs], (dialogs) =>
      connect(connection, owner(), dialogs),
    );

  /** Sends a message with what is in force, and gives it as `api` got it. */
  async function nextMessageAt(api) {
    const count = api.requests.length;
    const { outcome } = await sendNext();
    assert.deepEqual([outcome.kind, api.requests.length], ['done', count + 1]);
    return api.requests.at(-1);
  }

  async function assertNothingChanged(message) {
    assert.deepEqual(saved(), before);
    if (message) assert.match(shown.join('|'), message);
    assert.doesNotMatch(shown.join('|'), /Connected/);
    await nextMessageAt(old);
  }

  for (const dialect of ['anthropic', 'llama.cpp', 'ollama']) {
    it(`sends the next message to a server like ${dialect}, with the chosen model`, async () => {
      const { api } = await start({ dialect, models: MODELS });
      await connectTo(api.url, ['model', 'small']);
      assert.deepEqual(shown, [`Connected to ${new URL(api.url).host}.`]);
      assert.ok(api.requests.every(({ body }) => body.max_tokens <= 16));
      assert.equal((await nextMessageAt(api)).body.model, 'small');
      assert.deepEqual([api.refusals, problems, old.requests], [[], [], []]);
    });
  }

  it('takes one message, and no choice, when the server has the current model', async () => {
    const { api } = await start();
    await connectTo(api.url);
    assert.equal(api.requests.length, 1);
    await nextMessageAt(api);
  });

  it('asks for a key when only the messages need one, and again until it is right', async () => {
    const { api } = await start({ models: MODELS });
    const gate = (_body, { headers }) => (headers.authorization === 'Bearer right' ? 'OK' : { status: 401 });
    api.respondWith(gate);
    await connectTo(api.url, ['model', 'large'], ['key', 'wrong'], ['key', ''], ['key', 'right']);
    assert.deepEqual(
      problems.map((problem) => /none was sent|did not accept/.exec(problem)[0]),
      ['none was sent', 'did not accept', 'none was sent'],
    );
    assert.equal((await nextMessageAt(api)).body.model, 'large');
  });

  it('asks for the key of a llama.cpp that lists its model for anyone', async () => {
    const { api } = await start({ dialect: 'llama.cpp', key: 'right' });
    await connectTo(api.url, ['key', 'right'], ['model', 'local-model']);
    await nextMessageAt(api);
  });

  it('asks for the workspace until it is right, and keeps it with the key', async () => {
    const { api } = await start({ key: 'right', workspaceId: 'wrkspc_1' });
    await connectTo(api.url, ['key', 'right'], ['workspace', 'wrkspc_2'], ['workspace', 'wrkspc_1']);
    connection = openConnection();
    assert.equal((await nextMessageAt(api)).headers['anthropic-workspace-id'], 'wrkspc_1');
    stored.baseUrl = old.url;
    assert.equal((await nextMessageAt(old)).headers['anthropic-workspace-id'], undefined);
  });

  it('asks for an id where no models are listed, and again if the server lacks it', async () => {
    const { api } = await start({ models: MODELS, listsModels: false });
    await connectTo(api.url, ['model', 'smal'], ['model', 'small']);
    assert.match(problems.join(), /not found.*smal/);
    assert.equal((await nextMessageAt(api)).body.model, 'small');
  });

  it('offers another model when the key may not use the current one', async () => {
    const { api } = await start({ key: 'right', models: [{ id: editor.settings().model }, ...MODELS] });
    api.script({ status: 403, message: 'This key may not use that model' });
    await connectTo(api.url, ['key', 'right'], ['model', 'small']);
    assert.equal((await nextMessageAt(api)).body.model, 'small');
  });

  it('keeps the working address and key after a wrong path on the same server', async () => {
    await connectTo(`${old.url}/wrong`, ['key', 'old-key']);
    await assertNothingChanged(/^Not connected.*Messages API/);
  });

  for (const [name, reply, message] of [
    ['has no Messages route', { status: 404, raw: 'Not Found' }, /Messages API/],
    ['says "not found" as the API would', { status: 404 }, /Messages API/],
    ['answers with a web page', PAGE, /Messages API/],
    ["answers in another API's form", { raw: '{"choices":[]}' }, /Messages API/],
    ['is behind a proxy that blocks it', { status: 403, ...PAGE }, /proxy/],
    ['has no credit', { status: 402 }, /billing/],
    ['asks for a long wait', { status: 429, headers: { 'retry-after': '3600' } }, /1 hour/],
  ]) {
    it(`saves nothing for a server that lists models but ${name}`, async () => {
      const { api } = await start();
      api.respondWith(() => reply);
      await connectTo(api.url);
      await assertNothingChanged(message);
    });
  }

  it('saves nothing for an address where nothing listens', async () => {
    const { api } = await start();
    await api.close();
    await connectTo(api.url);
    await assertNothingChanged(/Nothing is listening/);
  });

  const STEPS = [
    ['key', 'right'],
    ['workspace', 'wrkspc_1'],
    ['model', 'small'],
  ];
  STEPS.forEach(([question], index) => {
    it(`saves nothing when cancelled at the ${question}`, async () => {
      const { api } = await start({ key: 'right', workspaceId: 'wrkspc_1', models: MODELS });
      await connectTo(api.url, ...STEPS.slice(0, index), [question, undefined]);
      await assertNothingChanged();
    });
  });

  for (const name of ['baseUrl', 'model']) {
    it(`names an override of ${name}, and undoes the rest`, async () => {
      const { api } = await start({ key: 'right', models: MODELS });
      overrides[name] = editor.settings()[name];
      await connectTo(api.url, ['key', 'right'], ['model', 'small']);
      await assertNothingChanged(new RegExp(`overrides cairn.${name}`));
    });
  }

  it('undoes the address when the model cannot be saved', async () => {
    const { api } = await start({ models: MODELS });
    const { updateSettings } = editor;
    editor.updateSettings = (changes) =>
      changes.model ? Promise.reject(new Error('The file has errors.')) : updateSettings(changes);
    await connectTo(api.url, ['model', 'small']);
    await assertNothingChanged(/cairn.model could not be saved: The file has errors/);
  });

  it('needs the keyring only for a key', async () => {
    keys.set = () => Promise.reject(new Error('Locked.'));
    await connectTo((await start({ key: 'right' })).api.url, ['key', 'right']);
    await assertNothingChanged(/secret storage.*Locked/);
    const { api } = await start();
    await connectTo(api.url);
    await nextMessageAt(api);
  });

  it('selects a model, unless an override or a change of server defeats that', async () => {
    const { api } = await start({ models: MODELS });
    const target = (model) => ({ endpoint: messagesAt(api.url), model });
    stored.baseUrl = api.url;
    await select(target('large'));
    assert.equal((await nextMessageAt(api)).body.model, 'large');
    overrides.model = 'large';
    await select(target('small'));
    delete overrides.model;
    await select(() => ((stored.baseUrl = old.url), target('small')));
    assert.equal(editor.settings().model, 'large');
    assert.match(shown.join('|'), /^[^|]*overrides cairn.model.*\|.*server has changed/);
  });

  for (const provider of Object.keys(PROVIDERS).filter((name) => !['anthropic', 'vscode'].includes(name))) {
    it(`connects to ${provider}, and gives neither server the other's key`, async () => {
      const { api, endpoint } = await startProvider(provider, { models: MODELS });
      await connectTo(endpoint, ['key', KEY], ['model', 'small']);
      connection = openConnection();
      assert.equal((await nextMessageAt(api)).body.model, 'small');
      await select({ endpoint: messagesAt(old.url), model: 'claude-opus-5-6' });
      assert.equal((await nextMessageAt(old)).headers.authorization, 'Bearer old-key');
      assert.doesNotMatch(
        JSON.stringify([...api.requests, ...api.otherRequests].map(({ headers }) => headers)),
        /old-key/,
      );
    });
  }

  it("sends a cloud's login to no address but the cloud's own", async () => {
    secrets.set('https://gateway.example.com', '');
    for (const provider of ['bedrock', 'vertex', 'foundry']) {
      stored = { provider, baseUrl: 'https://gateway.example.com' };
      assert.equal(await connection.server(endpointOf(editor.settings())), undefined);
    }
  });

  it('finds the /v1 of an OpenAI-compatible server', async () => {
    const { api } = await startProvider('openai', { key: undefined });
    await connectTo({ provider: 'openai', baseUrl: api.url });
    assert.equal(stored.baseUrl, `${api.url}/v1`);
    await nextMessageAt(api);
  });

  it("takes the editor's models with one choice and no key, and tests it", async () => {
    const { api, endpoint, ...started } = await startProvider('vscode', { models: MODELS });
    ({ editorApi } = started);
    await connectTo(endpoint);
    assert.deepEqual([offered.id, api.requests.length, secrets], ['small', 1, before.secrets]);
    assert.equal((await nextMessageAt(api)).body.model, 'small');
  });

  it('offers the models of every connection, also while one is down, until it is disconnected', async () => {
    const [{ api: down }, { api: up }] = [await start(), await start({ models: MODELS })];
    await connectTo(down.url);
    await connectTo(up.url, ['model', 'large']);
    await down.close();
    connection = openConnection();
    const listed = async () => (
      await select(undefined),
      offered.map(({ endpoint, models, problem }) => [endpoint.baseUrl, models.length, !!problem])
    );
    assert.deepEqual(await listed(), [
      [up.url, 2, false],
      [down.url, 0, true],
      [old.url, 6, false],
    ]);
    await answering([], (dialogs) =>
      disconnect(connection, messagesAt(down.url), messagesAt(up.url), dialogs),
    );
    assert.deepEqual(await listed(), [
      [up.url, 2, false],
      [old.url, 6, false],
    ]);
  });

  it('keeps a window for one model of one server', async () => {
    const target = (baseUrl, model) => ({ endpoint: messagesAt(baseUrl), model });
    await answering([['window', 8192]], (dialogs) => setWindow(connection, target(old.url, 'a'), dialogs));
    const { remembered } = openConnection();
    const targets = [target(old.url, 'a'), target(old.url, 'b'), target('http://127.0.0.1:9', 'a')];
    assert.deepEqual(
      targets.map((each) => remembered.windowOf(each)),
      [8192, undefined, undefined],
    );
    assert.deepEqual(saved(), before);
  });

  it('says that it has forgotten a key only when it has', async () => {
    const run = () =>
      answering([], (dialogs) => disconnect(connection, messagesAt(old.url), messagesAt(old.url), dialogs));
    const { forget } = keys;
    keys.forget = async () => undefined;
    await run();
    keys.forget = forget;
    await run();
    await run();
    assert.match(shown.join('|'), /could not be removed.*\|Cairn has forgotten.*\|Cairn had no key/);
    await sendNext();
    assert.equal(old.requests.at(-1).headers.authorization, undefined);
  });
});
