// The chat against each large service's own rule for what must be sent back.
import assert from 'node:assert/strict';
import { connect } from '../../../src/chat/models/connect.ts';
import { sessionOwner } from '../../../src/chat/session/own-model.ts';
import { chatScene, storedText } from '../../support/chat-scene.mjs';
import { loadServer } from '../../support/load-server.mjs';
import { prompt } from '../../support/providers.mjs';
import { editorWithModels } from '../../support/stand-in/editor-models.mjs';
import { chunk, refusal, said, startService } from '../../support/stand-in/service.mjs';

const LIST = { name: 'list_files', arguments: '{}' };
const called = (more) =>
  chunk({ tool_calls: [{ index: 0, id: 'call_1', type: 'function', function: LIST, ...more }] }, 'stop');
const ownerOf = ({ session, chat }) => sessionOwner(session, () => [], chat, false);
const isAfterResult = ({ messages }) => messages.at(-1).role === 'tool';
const calling = ({ messages }) => messages.filter((message) => message.tool_calls);

describe('the services', () => {
  const scene = chatScene();
  const started = [];
  afterEach(() => Promise.all(started.splice(0).map(({ close }) => close())));
  async function serve(answer, model = 'model') {
    const service = await startService(answer, [model]);
    started.push(service);
    const endpoint = { provider: 'openai', baseUrl: `${service.url}/v1` };
    return {
      ...service,
      endpoint,
      open: () => scene.open({ settings: { ...endpoint, model } }),
      target: { endpoint, model },
    };
  }
  const statuses = ({ requests }) => requests.map(({ status }) => status);
  async function afterClaudesCall() {
    const window = await scene.open();
    scene.api.script({ tools: [{ name: 'list_files', input: {} }] }, 'None.');
    await window.say('list');
    return window;
  }
  const connecting = (window, endpoint, answers = {}) => {
    const errors = [];
    const dialogs = {
      askForServer: async () => endpoint,
      askForKey: async () => answers.keys?.shift(),
      askForModel: async () => answers.model,
      waitFor: (_, work) => work(new AbortController().signal),
      showInfo: () => undefined,
      showError: (text) => errors.push(text),
    };
    return connect(window.chat.connections, ownerOf(window), dialogs).then((isSaved) => isSaved || errors);
  };

  it('OpenAI: tools with reasoning go by the Responses API, which gets its items back and stores nothing', async () => {
    const reasoning = { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'sealed-heron' };
    const call = { type: 'function_call', id: 'fc_1', call_id: 'call_1', ...LIST };
    const message = {
      type: 'message',
      id: 'msg_1',
      phase: 'final_answer',
      role: 'assistant',
      content: [{ type: 'output_text', text: 'None.', annotations: [] }],
    };
    const service = await serve(({ tools, input, store, include }, { url }) => {
      if (!url.endsWith('/responses'))
        return tools
          ? refusal(
              "Function tools with reasoning_effort are not supported for gpt-5.6 in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
            )
          : said('OK');
      assert.deepEqual([store, include], [false, ['reasoning.encrypted_content']]);
      const items = input.at(-1).type === 'function_call_output' ? [message] : [reasoning, call];
      return [
        ...items.map((item, at) => ({ type: 'response.output_item.done', output_index: at, item })),
        { type: 'response.completed', response: {} },
      ];
    });
    let window = await scene.open();
    assert.equal(await connecting(window, service.endpoint, { model: 'model' }), true);
    assert.equal(service.requests.at(-1).url, '/v1/responses');
    await window.say('list');
    window = await scene.reload(window);
    const asked = service.requests.length;
    await window.say('again');
    assert.deepEqual(window.replies, ['None.', 'None.']);
    const [, ...returned] = service.requests[asked].body.input;
    assert.deepEqual([returned[0], returned[1], returned[3]], [reasoning, call, message]);

    await ownerOf(window).choose({
      endpoint: { provider: 'anthropic', baseUrl: scene.api.url },
      model: 'claude-sonnet-5-6',
    });
    await window.say('and you?');
    assert.doesNotMatch(scene.sentText, /sealed/);
    for (const { id } of window.exchanges.slice(0, 2)) await window.do({ type: 'delete', id });
    await window.store.flush();
    assert.doesNotMatch(storedText(scene.root), /sealed-heron/);
  });

  it("Gemini: a call's signature goes back, and another model's call gets the documented value", async () => {
    const signatureOf = ({ tool_calls: [call] }) => call.extra_content?.google.thought_signature;
    const service = await serve((body) => {
      if (!calling(body).every(signatureOf))
        return refusal('Function call is missing a thought_signature in functionCall parts.');
      return isAfterResult(body)
        ? said('None.')
        : [called({ extra_content: { google: { thought_signature: 'c2ln' } } })];
    });
    const window = await afterClaudesCall();
    await ownerOf(window).choose(service.target);
    await window.say('again');
    assert.deepEqual(calling(service.requests.at(-1).body).map(signatureOf), [
      'skip_thought_signature_validator',
      'c2ln',
    ]);
    assert.equal(window.replies.at(-1), 'None.');
  });

  it('DeepSeek: the reasoning goes back with its call, also when an earlier turn is left out', async () => {
    const service = await serve((body) => {
      if (!calling(body).every((message) => message.reasoning_content))
        return refusal('The `reasoning_content` in the thinking mode must be passed back to the API.');
      return isAfterResult(body)
        ? said('None.')
        : [chunk({ reasoning_content: 'I should ' }), chunk({ reasoning_content: 'look.' }), called()];
    });
    const window = await afterClaudesCall();
    await ownerOf(window).choose(service.target);
    await window.say('two');
    await window.do({ type: 'leave-out', id: window.exchanges[0].id, on: true });
    await window.say('three');
    assert.deepEqual(statuses(service), [400, 200, 200, 200, 200]);
    assert.deepEqual(
      calling(service.requests.at(-1).body).map((message) => message.reasoning_content),
      ['I should look.', 'I should look.'],
    );
  });

  it('any gateway: a field of unknown shape goes back, until it is refused', async () => {
    let isStrict = false;
    const service = await serve((body) => {
      if (isStrict && calling(body).some((message) => message.state_blob))
        return refusal("property 'state_blob' is unsupported");
      return isAfterResult(body) ? said('None.') : [chunk({ state_blob: { a: [1] }, token_id: 7 }), called()];
    });
    const window = await service.open();
    await window.say('one');
    assert.deepEqual(Object.entries(calling(service.requests[1].body)[0])[0], ['state_blob', { a: [1] }]);
    isStrict = true;
    await window.say('two');
    assert.deepEqual(
      [statuses(service), window.replies],
      [
        [200, 200, 400, 200, 200],
        ['None.', 'None.'],
      ],
    );
  });

  it("Mistral: no user's turn follows a tool's", async () => {
    const service = await serve(({ messages }) => {
      if (messages.some(({ role }, at) => role === 'user' && messages[at - 1].role === 'tool'))
        return refusal("Unexpected role 'user' after role 'tool'");
      if (messages.at(-1).role === 'tool') return refusal('Broken.');
      return messages.length === 2 ? [called()] : said('Going on.');
    });
    const window = await service.open();
    await window.say('list');
    await window.say('go on');
    assert.equal(window.replies.at(-1), 'Going on.');
  });

  const DRAFT = '```diff\n--- a/a.js\n+++ b/a.js\n@@ -1 +1 @@\n-one\n+two\n```\nNo.';
  for (const [open, close] of [
    ['<think>', '</think>'],
    ['\n[THINK]', '[/THINK]'],
    ['<thought>', '</thought>\n\n'],
    ['', '</think>'],
  ])
    it(`thinking that ends with ${close.trim()}${open ? '' : ' alone'} is no answer and no edit`, async () => {
      scene.makeFolder('project', { 'a.js': 'one\n' });
      const service = await serve(() => [
        ...[...`${open}${DRAFT}${close}Leave it.`].map((content) => chunk({ content })),
        chunk({}, 'stop'),
      ]);
      const window = await service.open();
      await window.say('well?');
      const { reply, changes } = window.exchanges[0];
      assert.deepEqual(
        [reply.parts.map(({ kind }) => kind), window.replies, changes],
        [['thinking', 'text'], ['Leave it.'], undefined],
      );
      const deltas = [];
      await (
        await loadServer(service.endpoint)
      ).stream(prompt(), (delta) => deltas.push(delta), new AbortController().signal);
      if (open)
        assert.equal(deltas.flatMap(({ kind, text }) => (kind === 'text' ? text : [])).join(''), 'Leave it.');
    });

  it('a mark that is only spoken of stays text', async () => {
    for (const text of [
      'Strip the </think> tag.',
      'Use `a</think>`.',
      '```\n</think>\n```',
      'It has <think>x</think> in it.',
      '<thin',
    ]) {
      const window = await (await serve(() => said(text))).open();
      await window.view.startNew();
      await window.settled();
      await window.say('what?');
      assert.equal(window.replies.at(-1), text);
    }
  });

  it('a whole call is answered, whatever the stop reason', async () => {
    for (const stop of ['end_turn', 'stop_sequence', 'max_tokens']) {
      const window = await scene.open({ folder: scene.makeFolder(stop, { 'heron.js': '' }) });
      scene.api.script({ tools: [{ name: 'list_files', input: { glob: '*' } }], stop }, 'One.');
      await window.say('list');
      assert.match(scene.sentText, /heron\.js/);
    }
  });

  it("OpenRouter: Claude is marked for the cache, and an error gives its maker's words", async () => {
    const raw = JSON.stringify({ type: 'error', error: { message: 'Output blocked by policy' } });
    const service = await serve(
      ({ messages }) =>
        messages.length > 2 ? refusal('Provider returned error', 400, { metadata: { raw } }) : said('Hi.'),
      'anthropic/claude-sonnet-5.6',
    );
    const window = await service.open();
    await window.say('one');
    await window.say('two');
    assert.deepEqual(
      service.requests[1].body.messages.map(({ content }) => content.at(-1).cache_control?.type),
      ['ephemeral', 'ephemeral', undefined, 'ephemeral'],
    );
    assert.match(window.status.alert.text, /Output blocked by policy/);
  });

  for (const status of [413, 429])
    it(`a quota for the minute (${status}) lowers the output limit, and then trims`, async () => {
      const service = await serve((body) => {
        const requested = body.max_tokens + Math.ceil(JSON.stringify(body).length / 4);
        return requested > 8000
          ? refusal(
              `Request too large for model on tokens per minute (TPM): Limit 8000, Requested ${requested}, please reduce your message size and try again.`,
              status,
            )
          : said('Yes.');
      });
      const window = await service.open();
      for (let turn = 0; turn < 8; turn++) await window.say(`${turn} ${'walk on and on '.repeat(250)}`);
      assert.deepEqual(
        [window.replies.at(-1), window.pauses.filter((ms) => ms >= 1000), statuses(service).slice(0, 2)],
        ['Yes.', [], [status, 200]],
      );
      assert.ok(window.conversation.trim);
    });

  it("Copilot: its agents' models are not offered, and each error has its cause", async () => {
    const failing = (id, error) => ({ id, vendor: 'copilot', sendRequest: () => Promise.reject(error) });
    const models = [
      { id: 'cli', vendor: 'copilotcli' },
      { id: 'code', vendor: 'claude-code' },
      failing(
        'quota',
        Object.assign(new Error("You've reached your monthly limit."), { name: 'ChatQuotaExceeded' }),
      ),
      failing('filter', new Error('Response got filtered.')),
      failing('long', new Error('Response too long.')),
    ];
    const editorApi = editorWithModels(undefined, models);
    const server = await loadServer({ provider: 'vscode', baseUrl: '' }, editorApi);
    const causes = [];
    for (const { id } of (await server.listModels()).value) {
      const { outcome } = await server.stream(
        prompt({ model: id }),
        () => undefined,
        new AbortController().signal,
      );
      causes.push(outcome.stop ?? outcome.failure.kind);
    }
    assert.deepEqual(causes, ['spend-limit', 'refusal', 'max_tokens']);
    const [error] = await connecting(await scene.open({ editorApi }), { provider: 'vscode', baseUrl: '' });
    assert.match(error, /quota is used up/);
  });

  it("Azure: a resource's origin and a deployment's own name will do", async () => {
    const service = await serve(({ model }, { url }) => {
      if (!url.startsWith('/openai/v1/')) return refusal('Resource not found', 404, { code: '404' });
      return model === 'our-gpt'
        ? said('OK')
        : refusal('The API deployment for this resource does not exist.', 404, {
            code: 'DeploymentNotFound',
          });
    });
    const window = await scene.open();
    assert.equal(
      await connecting(window, { provider: 'openai', baseUrl: service.url }, { model: 'our-gpt' }),
      true,
    );
    await window.say('hello');
    assert.deepEqual(window.replies, ['OK']);
  });

  it("Bedrock's ids have their endings", async () => {
    const { value } = await (
      await loadServer({ provider: 'bedrock', baseUrl: scene.api.url, region: 'us-east-1', key: 'made-up' })
    ).listModels();
    assert.deepEqual(
      value
        .map(({ id }) => id)
        .filter((id) => id.includes('-v1'))
        .map((id) => id.slice('global.anthropic.claude-'.length)),
      ['opus-4-6-v1', 'opus-4-5-20251101-v1:0', 'haiku-4-5-20251001-v1:0'],
    );
  });

  it("Connect clears a refused key's alert, and uses the saved key the next time", async () => {
    const service = await serve(({ messages }, { headers }) => {
      if (headers.authorization !== 'Bearer right') return refusal('Incorrect API key provided', 401);
      return messages.at(-1).content.endsWith('two') ? refusal('Invalid model output') : said('OK');
    });
    const window = await service.open();
    await window.say('one');
    assert.match(window.status.alert.text, /key/);
    assert.equal(await connecting(window, service.endpoint, { keys: ['right'] }), true);
    await window.change({});
    assert.equal(window.status.alert, null);
    assert.equal(await connecting(window, service.endpoint), true);
    window.clock.offset += 1000;
    await window.say('two');
    assert.match(window.status.alert.text, /^The server refused the request \(400\)\. Invalid model output/);
  });

  for (const lost of ['<cair>stuck: no failure reported</cair>', ''])
    it(`a model that answers the tags' instruction with "${lost}" is asked again without it`, async () => {
      const service = await serve(({ messages }) =>
        said(messages[0].content.includes('<cairn>') ? lost : 'A function.'),
      );
      const window = await service.open();
      await window.say('What is a closure?');
      await window.say('Again?');
      assert.deepEqual([window.replies, service.requests.length], [['A function.', 'A function.'], 3]);
    });
});
