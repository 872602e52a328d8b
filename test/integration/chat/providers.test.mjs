// One conversation over several servers, and servers that differ from Anthropic's.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { mock } from 'node:test';
import { sessionOwner } from '../../../src/chat/session/own-model.ts';
import { blocksOf, chatScene, filler } from '../../support/chat-scene.mjs';
import { KEY, MODEL, PROVIDERS, useProviders } from '../../support/providers.mjs';

const RULE = 'Never use tabs in this project, always indent with three spaces.';
const LOCAL = { id: 'local', thinking: 'none', efforts: [] };

describe('other servers', () => {
  const start = useProviders();
  const scene = chatScene();
  const notices = (page) => page.status.notices.map(({ text }) => text).join('|');
  const home = (model = MODEL) => ({ endpoint: { provider: 'anthropic', baseUrl: scene.api.url }, model });

  /** As the picker does. */
  async function choose(page, target, isDefault = true) {
    const { chat } = page;
    if (target.access) await chat.connections.saveAccess(target.access);
    const owner = sessionOwner(page.session, () => chat.sessions.all(), chat, isDefault);
    assert.equal(await owner.choose({ endpoint: target.endpoint, model: target.model ?? MODEL }), undefined);
    await page.settled();
  }

  async function openOn(provider, model, options, settings) {
    const { api, endpoint } = await start(provider, {
      key: undefined,
      models: [{ ...LOCAL, ...model }],
      ...options,
    });
    const window = await scene.open({
      settings: { provider, baseUrl: endpoint.baseUrl, model: 'local', ...settings },
    });
    await window.change({});
    return { api, window, endpoint };
  }

  /** Also waits until no kept-alive connection leads to it. */
  async function shutDown(api) {
    await api.close();
    while ((await fetch(api.url).catch((error) => error.cause.code)) !== 'ECONNREFUSED');
  }

  async function chatAtLength(window, api, exchanges) {
    api.respondWith((_, { number }) => filler(700, number));
    await window.say(RULE);
    for (let turn = 2; turn <= exchanges; turn++) await window.say(`Question ${turn}. ${filler(200, turn)}`);
  }

  for (const provider of Object.keys(PROVIDERS)) {
    it(`moves to ${provider} after a tool call and back, and sends signed thinking only where it came from`, async () => {
      const other = await start(provider);
      fs.writeFileSync(path.join(scene.folder, 'a.txt'), 'The port is 4100.');
      const window = await scene.open({ editorApi: other.editorApi });
      const read = { tools: [{ name: 'read_file', input: { path: 'a.txt' } }] };
      scene.api.script(read, 'It is 4100.');
      await window.say('Which port?');
      const signatures = (body) => blocksOf(body, 'thinking').map(({ signature }) => signature);
      const own = signatures(scene.sent);

      await choose(window, other);
      other.api.script(read, 'Still 4100.');
      await window.say('Sure?');
      assert.deepEqual(signatures(other.api.requests[0].body), []);
      assert.match(JSON.stringify(blocksOf(other.api.requests[0].body, 'tool_result')), /The port is 4100/);

      await choose(window, home());
      await window.say('Thanks');
      assert.deepEqual(
        [own.length, signatures(scene.sent).length, signatures(scene.sent)[0]],
        [1, 2, own[0]],
      );
      assert.equal(blocksOf(scene.sent, 'tool_result').length, 2);
      assert.deepEqual(
        [window.replies.slice(0, 2), other.api.refusals],
        [['It is 4100.', 'Still 4100.'], []],
      );
      const [first, second, third] = window.conversation.exchanges.map(
        ({ rounds }) => rounds[0].start.server,
      );
      assert.ok(first === third && second !== first);
      assert.doesNotMatch(JSON.stringify(scene.api.requests.map(({ headers }) => headers)), new RegExp(KEY));
    });
  }

  it('keeps the thinking of replies that name no server, until the server changes', async () => {
    const other = await start('anthropic');
    const window = await scene.open();
    await window.say('one');
    delete window.conversation.billed[0].start.server;
    await window.say('two');
    await choose(window, other);
    await window.say('three');
    assert.deepEqual(
      [scene.sent, other.api.requests[0].body].map((body) => blocksOf(body, 'thinking').length),
      [1, 0],
    );
  });

  for (const held of ['provider', 'baseUrl', 'model']) {
    it(`sends to the chosen server alone, when Enter comes before cairn.${held} is saved`, async () => {
      const other = await start('openai', { key: undefined, models: [LOCAL] });
      const window = await scene.open();
      const { editor, connections } = window.chat;
      const { updateSettings } = editor;
      const waits = mock.method(connections, 'untilUnchanging').mock;
      const hasLeft = () =>
        [scene.api, other.api].some((api) => api.requests.length + api.refusals.length > 0);
      editor.updateSettings = async (changes) => {
        if (held in changes) {
          await window.type('Private');
          await window.until(() => waits.callCount() > 0 || hasLeft());
        }
        return updateSettings(changes);
      };
      await choose(window, { endpoint: other.endpoint, model: 'local' });
      const models = ({ requests }) => requests.map(({ body }) => body.model);
      assert.deepEqual([models(scene.api), scene.api.refusals, models(other.api)], [[], [], ['local']]);
    });
  }

  it("keeps a tab on its own provider over a reload, and the side bar on the settings'", async () => {
    const other = await start('openai', { key: undefined });
    const window = await scene.open();
    const tab = await window.openTab();
    await tab.do({ type: 'action', action: 'new' });
    await choose(tab, { endpoint: other.endpoint }, false);
    await tab.say('one');
    const next = await scene.reload(window);
    await (await next.openTab(tab.session.id)).say('two');
    await next.say('three');
    assert.deepEqual([other.api.requests.length, scene.api.requests.length], [2, 1]);
  });

  it("shows the provider's own body as the raw request", async () => {
    const { window } = await openOn('openai');
    await window.do({ type: 'draft', text: 'Hi' });
    await window.do({ type: 'open-raw-request' });
    assert.deepEqual(
      JSON.parse(window.asked.at(-1)[1].text).messages.map(({ role }) => role),
      ['system', 'user'],
    );
  });

  for (const [provider, wire] of [['anthropic'], ['openai', 'openai']]) {
    it(`learns the window that Ollama loads a model with, and trims before it cuts (${provider})`, async () => {
      const { api, window } = await openOn(
        provider,
        { window: 4096 },
        { dialect: 'ollama', wire, loadsModels: true },
      );
      assert.ok(
        !api.otherRequests.some(({ path }) => path === '/api/generate'),
        'Opening the panel loads no model.',
      );
      assert.equal(notices(window), '');
      await chatAtLength(window, api, 18);
      assert.ok(api.requests.every(({ inputTokens, body }) => inputTokens + body.max_tokens <= 4096));
      assert.ok(window.status.trimmedThrough > 1 && JSON.stringify(api.requests.at(-1).body).includes(RULE));
    });
  }

  it('flags a count that stops growing, does not believe it, and trims once it is given the window', async () => {
    const { api, window, endpoint } = await openOn('anthropic', { window: 4096 }, { dialect: 'ollama' });
    await chatAtLength(window, api, 22);
    assert.match(notices(window), /counted only 4,096 tokens/);
    const { tokens, estimated } = window.status.meter;
    assert.ok(estimated && tokens > api.requests.at(-1).inputTokens * 0.9, `${tokens}`);
    await window.chat.connections.remembered.setWindow({ endpoint, model: 'local' }, 4096);
    await window.say('And now?');
    assert.ok(api.requests.at(-1).inputTokens < 3100);
    assert.equal(notices(window), '');
  });

  it('gives a window to one model, and the setting to the rest', async () => {
    const { window, endpoint } = await openOn(
      'openai',
      { described: false },
      {},
      { 'context.window': 20_000 },
    );
    await window.chat.connections.remembered.setWindow({ endpoint, model: 'local' }, 8000);
    await window.change({});
    assert.equal(window.status.meter.budget, 6000);
    await window.say(filler(30_000));
    assert.match(window.status.alert.text, /window of 8,000.*run Set Context Window/);
    await window.change({ model: 'another' });
    assert.equal(window.status.meter.budget, 15_000);
  });

  it('says that it waits for a slow first word, asks once, and lets Stop end it', async () => {
    const { api, window } = await openOn('openai');
    const gate = api.gate('headers');
    api.script({ text: 'Late', gate });
    await window.type('Hi');
    await gate.reached;
    window.clock.offset = 200_000;
    await window.until(() => /Waiting for the model.*3 min/.test(window.status.activity));
    await window.do({ type: 'stop' });
    assert.deepEqual([api.requests.length, window.status.activity, window.status.alert], [1, null, null]);
  });

  for (const [source, described, outputs] of [
    ['that vLLM states', true, [8192, 8192]],
    ["in vLLM's error", false, [32_000, 6554, 6554]],
  ]) {
    it(`takes the window ${source}, for the output too`, async () => {
      const { api, window } = await openOn('openai', { window: 32_768, described });
      await window.say(filler(4000));
      await window.say('hi');
      assert.deepEqual(
        api.requests.map(({ body }) => body.max_tokens),
        outputs,
      );
      assert.deepEqual([window.status.alert, window.status.trimmedThrough], [null, 0]);
    });
  }

  it('goes on without tools on a vLLM that was started without them, and says so', async () => {
    const { api, window } = await openOn('openai', { tools: false });
    await window.say('one');
    await window.say('two');
    assert.deepEqual(
      api.requests.map(({ status }) => status),
      [400, 200, 200],
    );
    assert.match(notices(window), /refused the tools/);
  });

  it('tells a model without tools of earlier calls in plain text, and keeps them calls for the next', async () => {
    const plain = await start('openai', { models: [{ id: MODEL, tools: false }] });
    fs.writeFileSync(path.join(scene.folder, 'a.txt'), 'The port is 4100.');
    const window = await scene.open();
    scene.api.script({ tools: [{ name: 'read_file', input: { path: 'a.txt' } }] }, 'Read.');
    await window.say('Which port?');
    await choose(window, plain);
    await window.say('Sure?');
    const sent = JSON.stringify(plain.api.requests.at(-1).wireBody);
    assert.match(sent, /Called read_file.*The port is 4100/);
    assert.doesNotMatch(sent, /tool_call/);
    await choose(window, home());
    await window.say('Thanks');
    assert.equal(blocksOf(scene.sent, 'tool_result').length, 1);
  });

  it('adds no passages for a model without tools where they would push out the message or a rule', async () => {
    const options = { dialect: 'ollama', loadsModels: true };
    const { api, window } = await openOn('anthropic', { window: 4096, tools: false }, options);
    await window.say('The heron valve leaks at night. '.repeat(40));
    await chatAtLength(window, api, 16);
    const question = 'heron valve leaks ';
    await window.say(question);
    assert.match(JSON.stringify(api.requests.at(-1).body.messages.at(-1)), /<recalled>/);
    const { budget, tokensPerByte } = window.status.meter;
    await window.say(question.repeat((budget * 0.85) / tokensPerByte / question.length));
    assert.equal(window.status.alert, null);
    assert.ok(JSON.stringify(api.requests.at(-1).body).includes(RULE));
  });

  it("gives one model's reasoning to no other behind the same gateway", async () => {
    const { api, window } = await openOn('openai', {}, { models: [LOCAL, { ...LOCAL, id: 'other' }] });
    const call = { index: 0, id: 'a', function: { name: 'recall', arguments: '{"query":"x"}' } };
    const delta = {
      reasoning_details: [{ type: 'reasoning.encrypted', data: 'sealed' }],
      tool_calls: [call],
    };
    api.script({ raw: JSON.stringify({ choices: [{ delta, finish_reason: 'tool_calls' }] }) });
    await window.say('one');
    await window.change({ model: 'other' });
    await window.say('two');
    assert.deepEqual(
      api.requests.map(({ wireBody }) => JSON.stringify(wireBody).includes('sealed')),
      [false, true, false],
    );
  });

  for (const [dialect, options] of [['llama.cpp'], ['ollama', { loadsModels: true }]]) {
    it(`takes a long message once ${dialect} is started again with a larger window`, async () => {
      const { api, window } = await openOn('anthropic', { window: 4096 }, { dialect, ...options });
      await window.say('Hi');
      await window.say(filler(30_000));
      assert.match(window.status.alert.text, /window of 4,096/);
      await shutDown(api);
      const { port } = new URL(api.url);
      const larger = await start('anthropic', {
        key: undefined,
        dialect,
        ...options,
        port,
        models: [{ ...LOCAL, window: 32_768 }],
      });
      await window.say(filler(30_000));
      assert.deepEqual([window.status.alert, larger.api.requests.length], [null, 1]);
    });
  }

  it('asks a server on this machine again after a minute, and undoes the trim that its old window forced', async () => {
    const { api, window } = await openOn('openai', { window: 4096 });
    await chatAtLength(window, api, 14);
    assert.ok(window.status.trimmedThrough > 0);
    await shutDown(api);
    await start('openai', {
      key: undefined,
      port: new URL(api.url).port,
      models: [{ ...LOCAL, window: 32_768 }],
    });
    window.clock.offset = 61_000;
    await window.say('And now?');
    assert.deepEqual([window.status.meter.budget, window.status.trimmedThrough], [24_576, 0]);
  });

  it('offers the tools again after Connect, also when their notice was dismissed', async () => {
    const { api, window, endpoint } = await openOn('openai');
    api.script({ status: 400, message: 'this model does not support tools' });
    await window.say('one');
    await choose(window, { endpoint, access: endpoint, model: 'local' });
    await window.say('two');
    assert.deepEqual(
      api.requests.map(({ body }) => !!body.tools?.length),
      [true, false, true],
    );
  });

  it('blames the setting for a reply that is cut off only if that was the limit', async () => {
    const { api, window } = await openOn('openai', { window: 4096 });
    api.respondWith(() => ({ text: 'Half', stop: 'max_tokens' }));
    await window.say('one');
    await window.change({ maxOutputTokens: 500 });
    await window.say('two');
    const [first, second] = window.exchanges.map(({ reply }) => reply.remark);
    assert.match(first, /1,024 tokens, the most that this model and its window allow/);
    assert.match(second, /cairn\.maxOutputTokens/);
  });

  it('names the model of a reply where it changes, and of none while there has been only one', async () => {
    const window = await scene.open();
    const models = (page) => page.exchanges.map(({ reply }) => reply?.model);
    for (const text of ['one', 'two']) await window.say(text);
    assert.deepEqual(models(window), [undefined, undefined]);
    await window.change({ model: 'text-only' });
    scene.api.script({ status: 401 });
    for (const text of ['fails', 'three', 'four']) await window.say(text);
    const expected = [MODEL, undefined, undefined, 'text-only', undefined];
    assert.deepEqual(models(window), expected);
    assert.deepEqual(models(await scene.reload(window)), expected);
  });

  it('offers no tools to a model that is known to have none, and says so', async () => {
    const { api, window } = await openOn(
      'anthropic',
      { tools: false },
      { dialect: 'ollama', loadsModels: true },
    );
    await window.say('one');
    assert.deepEqual(
      api.requests.map(({ status }) => status),
      [200],
    );
    assert.match(notices(window), /has no tools/);
  });

  it('sends the effort to a server that lists no levels, and says why when it cannot', async () => {
    const { api, window } = await openOn('openai', { efforts: ['low'] }, {}, { effort: 'low' });
    await window.say('one');
    await window.change({ effort: 'max' });
    await window.say('two');
    assert.deepEqual(
      api.requests.map(({ wireBody }) => wireBody.reasoning_effort),
      ['low', 'max', undefined],
    );
    assert.match(notices(window), /refused cairn.effort/);
    await choose(window, home('claude-haiku-4-5'));
    assert.match(notices(window), /no effort level "max"/);
  });

  it('leaves a failing list of models alone for a minute', async () => {
    const { api, endpoint } = await start('openai', { key: undefined, modelsStatus: 500 });
    const window = await scene.open({ settings: endpoint });
    await window.change({});
    const asked = api.otherRequests.length;
    const look = { tools: [{ name: 'recall', input: { query: 'x' } }] };
    api.script(look, look, 'Done');
    await window.say('one');
    assert.deepEqual([window.replies, api.otherRequests.length], [['Done'], asked]);
    window.clock.offset = 61_000;
    await window.say('two');
    assert.equal(api.otherRequests.length, asked + 1);
  });

  for (const [name, model, refusal] of [
    ['a small window', { window: 4096 }],
    ['"too long" with a limit', { window: 4096, described: false }],
    ['"too long" with none', {}, { status: 400, message: 'prompt is longer than the context length' }],
  ]) {
    it(`undoes a trim that ${name} forced, on a model with room`, async () => {
      const small = await start('anthropic', { models: [{ id: MODEL, ...model }] });
      const window = await scene.open();
      await chatAtLength(window, scene.api, 18);
      await choose(window, small);
      if (refusal) small.api.script(refusal);
      await window.say('Here?');
      await window.say('Still here?');
      assert.ok(window.status.trimmedThrough > 0 && !window.status.alert);
      assert.ok(small.api.requests.length <= 3, 'The trim stands while that model is in use.');
      const reloaded = await scene.reload(window);
      await choose(reloaded, home());
      await reloaded.say('And back');
      assert.deepEqual([reloaded.status.trimmedThrough, scene.sent.messages.length], [0, 41]);
    });
  }

  describe('costs', () => {
    const usage = (input) => ({
      usage: {
        input_tokens: input,
        cache_creation_input_tokens: 0,
        cache_read_input_tokens: 0,
        output_tokens: 1000,
      },
    });
    const rounded = ({ dollars, tokens }) => [dollars && Number(dollars.toFixed(6)), tokens];

    for (const [model, input, dollars] of [
      ['claude-haiku-4-5-20251001', 10_000, 0.015],
      ['claude-haiku-5-5', 10_000, 0.0015],
      ['claude-haiku-5-5', 120_000, 0.0625],
      ['claude-sonnet-5-5', 10_000, 0.03],
      ['us.anthropic.claude-opus-4-6-v1', 10_000, 0.075],
      ['claude-haiku-4-5@20251001', 10_000, 0.015],
      ['claude-sonnet-5-9', 10_000, undefined],
    ]) {
      it(`of ${input} tokens to ${model} are ${dollars ?? 'in tokens'}`, async () => {
        const { api, window } = await openOn('anthropic', { id: model }, {}, { model });
        api.script({ text: 'Hi', ...usage(input) });
        await window.say('Hi');
        assert.deepEqual(rounded(window.status.meter.costs.reply), [dollars, dollars ? 0 : input + 1000]);
      });
    }

    it("of a month take in other conversations, a fork's copies once, and nothing older", async () => {
      const window = await scene.open({
        clock: { offset: new Date(2026, 1, 27, 12) - Date.now(), today: '2026-02-27' },
      });
      const say = (input) => (scene.api.script({ text: 'Hi', ...usage(input) }), window.say(`Say ${input}`));
      await say(100_000);
      Object.assign(window.clock, { offset: new Date(2026, 2, 2, 12) - Date.now(), today: '2026-03-02' });
      await say(20_000);
      await say(30_000);
      await window.do({ type: 'fork', id: window.exchanges[2].id });
      await say(40_000);
      await window.change({ model: 'text-only' });
      await say(5000);
      await window.do({ type: 'action', action: 'countMonth' });
      const { meter, monthCost } = window.status;
      assert.deepEqual([meter.costs.reply, meter.costs.conversation, monthCost].map(rounded), [
        [undefined, 6000],
        [0.35, 6000],
        [0.21, 6000],
      ]);
    });
  });
});
