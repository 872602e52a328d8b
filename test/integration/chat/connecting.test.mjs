// Connect, Select Model, Set Window and Disconnect, judged by what is saved and by who gets the next request.
import assert from 'node:assert/strict';
import { connect } from '../../../src/chat/models/connect.ts';
import { disconnect, selectModel, setWindow } from '../../../src/chat/models/server-commands.ts';
import { Connection } from '../../../src/chat/models/connection.ts';
import { createServer } from '../../../src/providers/anthropic/server.ts';
import { checkSettings } from '../../../src/core/settings.ts';
import { send, useStandIns } from '../claude/requests.mjs';

const MODELS = [{ id: 'small' }, { id: 'large' }];
const PAGE = { raw: '<html>Sign in</html>', headers: { 'content-type': 'text/html' } };

describe('connecting', () => {
  const start = useStandIns();
  let old, stored, overrides, secrets, keys, editor, connection, problems, shown, before;

  const saved = () => structuredClone({ settings: editor.settings(), secrets });

  beforeEach(async () => {
    ({ api: old } = await start({ key: 'old-key' }));
    stored = { baseUrl: old.url };
    overrides = {};
    secrets = new Map([[old.url, 'old-key']]);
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
    return new Connection({
      keys,
      createServer: async (access) => createServer(access),
      settings: editor.settings,
    });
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
      askForServer: () => answer('server'),
      askForKey: (_address, problem) => answer('key', problem),
      askForWorkspaceId: (problem) => answer('workspace', problem),
      askForModel: (_models, _current, problem) => answer('model', problem),
      askForWindow: () => answer('window'),
      waitFor: (_title, work) => work(new AbortController().signal),
      showInfo: (text) => shown.push(text),
      showError: (text) => shown.push(text),
    });
    assert.deepEqual(pairs, [], `Not asked. ${shown}`);
  }

  const connectTo = (url, ...pairs) =>
    answering([['server', url], ...pairs], (dialogs) => connect(connection, editor, dialogs));

  /** Sends a message with what is in force, and gives it as `api` got it. */
  async function nextMessageAt(api) {
    const count = api.requests.length;
    const { outcome } = await send(await connection.server(), { model: editor.settings().model });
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
    const select = (answer) =>
      answering([['model', answer]], (dialogs) => selectModel(connection, editor, dialogs));
    stored.baseUrl = api.url;
    await select('large');
    assert.equal((await nextMessageAt(api)).body.model, 'large');
    overrides.model = 'large';
    await select('small');
    delete overrides.model;
    await select(() => ((stored.baseUrl = old.url), 'small'));
    assert.equal(editor.settings().model, 'large');
    assert.match(shown.join('|'), /^[^|]*overrides cairn.model.*\|.*server has changed/);
  });

  it('sets the window, unless an override defeats that', async () => {
    const set = (tokens) => answering([['window', tokens]], (dialogs) => setWindow(editor, dialogs));
    await set(8192);
    assert.deepEqual([editor.settings()['context.window'], shown], [8192, []]);
    overrides['context.window'] = 8192;
    await set(4096);
    assert.match(shown[0], /not changed.*overrides/);
  });

  it('says that it has forgotten a key only when it has', async () => {
    const run = () => answering([], (dialogs) => disconnect(connection, old.url, dialogs));
    const { forget } = keys;
    keys.forget = async () => undefined;
    await run();
    keys.forget = forget;
    await run();
    await run();
    assert.match(shown.join('|'), /could not be removed.*\|Cairn has forgotten.*\|Cairn had no key/);
    await send(await connection.server());
    assert.equal(old.requests.at(-1).headers.authorization, undefined);
  });
});
