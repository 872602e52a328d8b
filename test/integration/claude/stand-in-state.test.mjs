import assert from 'node:assert/strict';
import { assistant, RECALL, text, THINKING, user, useStandIns } from './requests.mjs';

const withoutThinking = ({ content }) => assistant(...content.filter((block) => block.type !== 'thinking'));
const marked = (words, ttl) => text(words, { cache_control: { type: 'ephemeral', ttl } });

describe('the stand-in', () => {
  const start = useStandIns();

  describe('checks signatures, and', () => {
    /** Three exchanges and a new question. `verdict` sends them, with some messages or fields replaced. */
    async function converse() {
      const { ask } = await start();
      const messages = [user('One')];
      for (const next of ['Two', 'Three', 'Four']) {
        messages.push(assistant(...(await ask({ messages, thinking: THINKING })).blocks), user(next));
      }
      async function verdict(changed, fields) {
        const { outcome } = await ask({ messages: changed, ...fields });
        return outcome.failure?.detail ?? 'accepted';
      }
      const omit = (...indexes) =>
        messages.map((sent, index) => (indexes.includes(index) ? withoutThinking(sent) : sent));
      return { messages, verdict, omit };
    }
    const BOUND = /The block is bound to a different conversation/;

    it('accepts a cut tail, markers, other options and another model', async () => {
      const { messages, verdict } = await converse();
      assert.equal(await verdict(messages.slice(0, 3)), 'accepted');
      assert.equal(await verdict(messages.with(0, user(marked('One')))), 'accepted');
      assert.equal(await verdict(messages, { output_config: { effort: 'max' } }), 'accepted');
      assert.equal(await verdict(messages.slice(2), { model: 'claude-opus-5-6' }), 'accepted');
    });

    it('refuses any change to what came before', async () => {
      const { messages, verdict } = await converse();
      assert.match(await verdict(messages.with(2, user('2'))), BOUND);
      assert.match(await verdict(messages.slice(2)), BOUND);
      assert.match(await verdict(messages, { system: [text('Be long.')] }), BOUND);
      assert.match(await verdict(messages, { tools: [RECALL] }), BOUND);
    });

    it('lets the oldest, the newest or all thinking go, but none from the middle', async () => {
      const { verdict, omit } = await converse();
      for (const indexes of [[1], [5], [1, 3, 5]]) assert.equal(await verdict(omit(...indexes)), 'accepted');
      assert.match(await verdict(omit(3)), BOUND);
    });

    it('refuses thinking whose text was changed', async () => {
      const { messages, verdict } = await converse();
      const [thinking, answer] = messages[1].content;
      assert.match(
        await verdict(messages.with(1, assistant({ ...thinking, thinking: 'x' }, answer))),
        /Invalid `signature`/,
      );
    });

    it('wants the thinking of an open tool round, and not of a finished one', async () => {
      const { api, ask } = await start();
      api.script({ tools: [{ id: 'x', name: 'recall' }] });
      const calling = assistant(...(await ask({ tools: [RECALL] })).blocks);
      const results = user({ type: 'tool_result', tool_use_id: 'x', content: 'Found' });
      const outcomeOf = async (...rest) =>
        (await ask({ tools: [RECALL], messages: [user('Hello'), ...rest] })).outcome;
      assert.equal((await outcomeOf(calling, results)).kind, 'done');
      assert.match((await outcomeOf(withoutThinking(calling), results)).failure.detail, /open tool round/);
      assert.equal(
        (await outcomeOf(withoutThinking(calling), results, assistant('So'), user('b'))).kind,
        'done',
      );
    });
  });

  describe('keeps a cache that', () => {
    const LONG = 'a'.repeat(4000);

    async function startCache() {
      const clock = { minutes: 0 };
      const { ask } = await start({ now: () => clock.minutes * 60_000 });
      async function counts(blocks, fields) {
        const { usage } = await ask({ system: [], messages: [user(...blocks)], ...fields });
        return [usage.input, usage.cacheWrite, usage.cacheRead];
      }
      return { clock, counts };
    }

    it('is written up to a marker and read from there', async () => {
      const { counts } = await startCache();
      assert.deepEqual(await counts([marked(LONG), 'tail']), [1, 1000, 0]);
      assert.deepEqual(await counts([LONG, marked('tailtail')]), [0, 2, 1000]);
      assert.deepEqual(await counts([LONG]), [1000, 0, 0]);
      assert.deepEqual(await counts([LONG], { cache_control: { type: 'ephemeral' } }), [0, 0, 1000]);
    });

    it('holds nothing below the minimum', async () => {
      const { counts } = await startCache();
      assert.deepEqual(await counts([marked('a'.repeat(2044))]), [511, 0, 0]);
    });

    it('looks back twenty positions', async () => {
      const { counts } = await startCache();
      await counts([marked(LONG)]);
      assert.equal((await counts([LONG, ...Array(18).fill('b'), marked('c')]))[2], 1000);
      assert.equal((await counts([LONG, ...Array(19).fill('d'), marked('c')]))[2], 0);
    });

    it('is lost with a change of model or effort', async () => {
      const { counts } = await startCache();
      await counts([marked(LONG)]);
      assert.equal((await counts([marked(LONG)], { model: 'claude-opus-5-6' }))[2], 0);
      assert.equal((await counts([marked(LONG)], { output_config: { effort: 'low' } }))[2], 0);
    });

    for (const [ttl, minutes] of [
      ['5m', 5],
      ['1h', 60],
    ]) {
      it(`lasts ${ttl} from its last use`, async () => {
        const { clock, counts } = await startCache();
        const reads = [];
        for (const pause of [0, minutes - 1, minutes - 1, minutes]) {
          clock.minutes += pause;
          reads.push((await counts([marked(LONG, ttl)]))[2]);
        }
        assert.deepEqual(reads, [0, 1000, 1000, 0]);
      });
    }
  });

  it('answers from the script, then from the responder, and with a number after a reset', async () => {
    const { api, ask } = await start();
    const answer = async () => (await ask()).blocks.at(-1).text;
    api.script('First');
    api.respondWith((body) => `Echo ${body.messages[0].content[0].text}`);
    await ask({ temperature: 1 });
    assert.deepEqual([await answer(), await answer()], ['First', 'Echo Hello']);
    api.reset();
    assert.deepEqual([await answer(), api.refusals], ['Reply 1.', []]);
  });

  it('does not list a scripted error as a refusal', async () => {
    const { api, ask } = await start();
    api.script({ status: 400 });
    assert.equal((await ask()).outcome.failure.status, 400);
    assert.deepEqual(api.refusals, []);
  });

  it('calls no tool under tool_choice none', async () => {
    const { api, ask } = await start();
    api.script({ tools: [{ name: 'recall' }] });
    const { outcome, blocks } = await ask({ tools: [RECALL], tool_choice: { type: 'none' } });
    assert.deepEqual([outcome.stop, blocks.at(-1).type], ['end_turn', 'text']);
  });

  it('holds a reply at a gate until it is released', async () => {
    const { api, ask } = await start();
    const gate = api.gate('text', 5);
    api.script({ text: 'Hello world', gate });
    const pending = ask();
    const [{ body }] = await api.waitForRequests(1);
    assert.equal(body.model, 'claude-sonnet-5-6');
    await gate.reached;
    assert.equal(await Promise.race([pending.then(() => 'held'), ask().then(() => 'later')]), 'later');
    gate.release();
    assert.deepEqual(
      (await pending).deltas.map((delta) => delta.text),
      ['Hello', ' world'],
    );
  });
});
