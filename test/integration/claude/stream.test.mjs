import assert from 'node:assert/strict';
import fc from 'fast-check';
import { assistant, RECALL, request, text, THINKING, user, useStandIns } from './requests.mjs';

const joined = (deltas, kind) => deltas.flatMap((delta) => (delta.kind === kind ? delta.text : [])).join('');
const ofType = (blocks, type) => blocks.filter((block) => block.type === type);

describe('a streamed reply', () => {
  const start = useStandIns();

  it('sends the body exactly as given', async () => {
    const { api, ask } = await start();
    const fields = {
      thinking: THINKING,
      output_config: { effort: 'low' },
      tools: [RECALL],
      messages: [user(text('héllo 🪨', { cache_control: { type: 'ephemeral', ttl: '1h' } }))],
    };
    await ask(fields);
    assert.equal(JSON.stringify(api.requests[0].body), JSON.stringify(request(fields)));
    assert.deepEqual(api.refusals, []);
  });

  it('gives deltas, then blocks that the server takes back', async () => {
    const { api, ask } = await start();
    api.script({ thinking: 'Let me see.', redacted: true, text: 'The answer.', chunk: 4 });
    const { outcome, blocks, deltas, requestId } = await ask({ thinking: THINKING });
    assert.deepEqual(outcome, { kind: 'done', stop: 'end_turn' });
    assert.deepEqual(
      blocks.map((block) => block.type),
      ['thinking', 'redacted_thinking', 'text'],
    );
    assert.deepEqual([joined(deltas, 'thinking'), joined(deltas, 'text')], ['Let me see.', 'The answer.']);
    assert.equal(requestId, 'req_1');

    const next = await ask({ messages: [user('Hello'), assistant(...blocks), user('More')] });
    assert.equal(next.outcome.kind, 'done');
  });

  it('keeps thinking that has a signature and no text', async () => {
    const { ask } = await start();
    const [first] = (await ask()).blocks;
    assert.equal(first.thinking, '');
    assert.notEqual(first.signature, '');
  });

  it('takes each count of usage as a total, not as an increase', async () => {
    const { api, ask } = await start();
    const usage = {
      input_tokens: 5,
      cache_read_input_tokens: 70,
      cache_creation_input_tokens: null,
      output_tokens: 9,
    };
    api.script({ text: 'Hi', usage });
    assert.deepEqual((await ask()).usage, { input: 5, cacheRead: 70, cacheWrite: 0, output: 9 });
  });

  it('finishes without usage when the server reports none', async () => {
    const { api, ask } = await start();
    api.script({ text: 'Hi', usage: null });
    const response = await ask();
    assert.equal(response.outcome.kind, 'done');
    assert.equal('usage' in response, false);
  });

  for (const stop of [
    'stop_sequence',
    'max_tokens',
    'model_context_window_exceeded',
    'pause_turn',
    'novel',
  ]) {
    it(`passes on the stop reason ${stop}, with the text and no tool call`, async () => {
      const { api, ask } = await start();
      api.script({
        thinking: false,
        text: 'So far',
        tools: [{ name: 'recall', json: '{"query":"po' }],
        stop,
      });
      const { outcome, blocks } = await ask({ tools: [RECALL] });
      assert.deepEqual({ outcome, blocks }, { outcome: { kind: 'done', stop }, blocks: [text('So far')] });
    });
  }

  it('tells the category and the explanation of a refusal', async () => {
    const { api, ask } = await start();
    api.script(
      { stop: 'refusal', stopDetails: { category: 'cyber', explanation: 'It looks like malware.' } },
      { stop: 'refusal', stopDetails: { category: null, explanation: null } },
    );
    assert.deepEqual((await ask()).outcome, {
      kind: 'done',
      stop: 'refusal',
      detail: 'cyber: It looks like malware.',
    });
    assert.deepEqual((await ask()).outcome, { kind: 'done', stop: 'refusal' });
  });

  it('ends an empty reply as done, with no blocks', async () => {
    const { api, ask } = await start();
    api.script({ thinking: false });
    const { outcome, blocks } = await ask();
    assert.deepEqual([outcome.kind, blocks], ['done', []]);
  });

  it('ignores unknown events, and keeps text whose block was never announced', async () => {
    const { api, ask } = await start();
    const events = [
      { type: 'novel' },
      { type: 'content_block_start', index: 0, content_block: { type: 'novel', text: 'hidden' } },
      { type: 'content_block_delta', index: 0, delta: { type: 'novel_delta', text: 'hidden' } },
      { type: 'content_block_delta', index: 1, delta: { type: 'text_delta', text: 'Kept' } },
      { type: 'message_stop' },
    ];
    api.script({ events });
    const { outcome, blocks } = await ask();
    assert.deepEqual([outcome, blocks], [{ kind: 'done', stop: 'end_turn' }, [text('Kept')]]);
  });

  it('gives well-formed text wherever the deltas are cut', async () => {
    const { api, ask } = await start();
    const anyText = fc.string({
      unit: fc.constantFrom('a', '🪨', '語', '\ud83e', '\udea8', '\n'),
      minLength: 1,
    });
    const property = fc.asyncProperty(anyText, fc.integer({ min: 1, max: 4 }), async (sent, chunk) => {
      api.script({ thinking: sent, text: sent, chunk });
      const { blocks, deltas } = await ask({ thinking: THINKING });
      const expected = sent.toWellFormed();
      assert.ok(deltas.every((delta) => delta.text.isWellFormed()));
      assert.deepEqual([joined(deltas, 'thinking'), joined(deltas, 'text')], [expected, expected]);
      assert.deepEqual([blocks[0].thinking, blocks[1].text], [expected, expected]);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  describe('with tool calls', () => {
    async function callsOf(tools) {
      const { api, ask } = await start();
      api.script({ tools, chunk: 1 });
      return ofType((await ask({ tools: [RECALL] })).blocks, 'tool_use');
    }

    it('joins the pieces of their input', async () => {
      const call = { id: 'call_1', name: 'recall', input: { query: '🪨', constructor: [1] } };
      assert.deepEqual(await callsOf([call]), [{ type: 'tool_use', ...call }]);
    });

    it('makes malformed input an empty object', async () => {
      const calls = await callsOf(
        ['{"query":"po', '[1]', 'null', ''].map((json) => ({ name: 'recall', json })),
      );
      assert.deepEqual(
        calls.map((call) => call.input),
        [{}, {}, {}, {}],
      );
    });

    it('mends half a surrogate pair in the input', async () => {
      const [call] = await callsOf([{ name: 'recall', json: '{"\\ud83e":["\\ud83e"]}' }]);
      assert.deepEqual(call.input, { '\ufffd': ['\ufffd'] });
    });

    it('replaces an id that is missing, repeated or not valid', async () => {
      const calls = await callsOf(
        [null, 'a', 'a', 'functions.recall:0'].map((id) => ({ id, name: 'recall' })),
      );
      assert.equal(new Set(calls.map((call) => call.id)).size, 4);
      assert.equal(calls[1].id, 'a');
      for (const { id } of calls) assert.match(id, /^[\w-]+$/);
    });
  });

  describe('that is stopped', () => {
    async function stopAt(gatePlace, stopsOn) {
      const { api, ask } = await start();
      const stop = new AbortController();
      api.script({ thinking: 'Let me see', text: 'Hello world', gate: api.gate(gatePlace, 5) });
      const onDelta = (delta) => delta.kind === stopsOn && stop.abort();
      const response = await ask({ thinking: THINKING }, { signal: stop.signal, onDelta });
      await api.requests[0].closed;
      assert.deepEqual(response.outcome, { kind: 'stopped' });
      return response.blocks;
    }

    it('keeps the text so far and hangs up', async () => {
      assert.deepEqual((await stopAt('text', 'text')).at(-1), text('Hello'));
    });

    it('leaves unfinished thinking unsigned', async () => {
      assert.deepEqual(await stopAt('thinking', 'thinking'), [
        { type: 'thinking', thinking: 'Let m', signature: '' },
      ]);
    });

    it('ends while it waits for the headers', async () => {
      const { api, ask } = await start();
      const stop = new AbortController();
      const gate = api.gate('headers');
      api.script({ text: 'Late', gate });
      const pending = ask({}, { signal: stop.signal });
      await gate.reached;
      stop.abort();
      assert.deepEqual(await pending, { outcome: { kind: 'stopped' }, blocks: [], deltas: [] });
    });

    it('sends nothing if it was stopped beforehand', async () => {
      const { api, ask } = await start();
      assert.deepEqual((await ask({}, { signal: AbortSignal.abort() })).outcome, { kind: 'stopped' });
      assert.equal(api.requests.length, 0);
    });
  });

  describe('that breaks off', () => {
    const kindOfFault = { cut: 'cut', 'no-stop': 'cut', error: 'overloaded', silence: 'silent' };
    for (const [fault, kind] of Object.entries(kindOfFault)) {
      it(`fails as ${kind} on the fault "${fault}", with the text so far and no retry`, async () => {
        const { api, ask } = await start({ idleTimeoutMs: fault === 'silence' ? 1000 : undefined });
        api.script({ thinking: false, text: 'Hello world', fault, after: 5 });
        const { outcome, blocks } = await ask();
        assert.deepEqual([outcome.failure.kind, blocks, api.requests.length], [kind, [text('Hello')], 1]);
      });
    }

    it('gives no tool call, even one that is whole', async () => {
      const { api, ask } = await start();
      api.script({ thinking: false, tools: [{ name: 'recall' }], fault: 'no-stop', at: 'end' });
      const { outcome, blocks } = await ask({ tools: [RECALL] });
      assert.deepEqual([outcome.failure.kind, blocks], ['cut', []]);
    });

    it('counts a hang-up before the headers as a cut', async () => {
      const { api, ask } = await start();
      api.script({ fault: 'cut', at: 'headers' });
      assert.equal((await ask()).outcome.failure.kind, 'cut');
    });
  });

  it('counts what llama.cpp reuses of the last prompt as read from the cache', async () => {
    const { ask } = await start({ dialect: 'llama.cpp', tokensPerByte: 1 });
    await ask();
    const { usage } = await ask({ messages: [user('Hello'), assistant('Hi'), user('More')] });
    assert.deepEqual([usage.cacheRead, usage.input], ['Be brief.Hello'.length, 'HiMore'.length]);
  });

  it('is plain text from a llama.cpp model that drops the tools', async () => {
    const { api, ask } = await start({ dialect: 'llama.cpp', models: [{ id: 'm', ignoresTools: true }] });
    api.script({ tools: [{ name: 'recall' }] });
    assert.deepEqual((await ask({ tools: [RECALL] })).outcome, { kind: 'done', stop: 'end_turn' });
  });

  for (const dialect of ['llama.cpp', 'ollama']) {
    it(`is put together from the events of ${dialect}`, async () => {
      const { api, ask } = await start({ dialect });
      const call = { id: 'a', name: 'recall', input: { query: 'port' } };
      api.script({ thinking: 'Hm.', text: 'Looking.', tools: [call], chunk: 3 });
      const { outcome, blocks, usage } = await ask({ model: 'local-model', tools: [RECALL] });
      assert.deepEqual(outcome, { kind: 'done', stop: 'tool_use' });
      const thinking = { type: 'thinking', thinking: 'Hm.', signature: '' };
      assert.deepEqual(blocks, [thinking, text('Looking.'), { type: 'tool_use', ...call }]);
      assert.deepEqual(
        [usage.input, usage.output],
        [api.requests[0].inputTokens, api.requests[0].usage.output_tokens],
      );
    });
  }
});
