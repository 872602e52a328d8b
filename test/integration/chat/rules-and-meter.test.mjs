import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { previewOf } from '../../../src/chat/view/preview.ts';
import * as steering from '../../../src/chat/session/context-actions.ts';
import { textSize, tokensIn } from '../../../src/core/model/tokens/size.ts';
import { codeBlock, randomSource } from '../../bench/memory/planted.mjs';
import { chatScene, filler } from '../../support/chat-scene.mjs';

const RULES = ['Never add a dependency to the importer.', 'All dates must be day-first.'];
/** What a message may take of the budget and still leave room for the system prompt, the tools and the rules. */
const MESSAGE_SHARE = { small: 0.15, large: 0.5 };
const budgetOf = (tokens) => ({
  'context.maxTokens': tokens,
  'restart.exchanges': 0,
  'restart.characters': 0,
});
const trims = (window) => window.conversation.entries.filter(({ type }) => type === 'trim');
const trimNow = ({ session }) => steering.trimNow(session);
const noise = (bytes) => createHash('shake256', { outputLength: bytes }).update('seed').digest();

/** Types the text, and gives what the meter and Show Context then say. */
async function type(window, text) {
  await window.do({ type: 'draft', text });
  const { tokens, tokensPerByte, tokensPerDenseByte } = window.status.meter;
  return {
    meter: tokens + tokensIn(textSize(text), { plain: tokensPerByte, dense: tokensPerDenseByte }),
    preview: previewOf(
      window.conversation,
      await steering.planNext(window.session, { text, attachments: window.session.composer.attachments }),
      window.session.inputs.current(),
    ),
  };
}

function assertAgree({ meter, preview }, sent) {
  for (const shown of [meter, preview.tokens])
    assert.ok(
      Math.abs(shown - sent) <= sent * 0.05,
      `meter ${meter}, preview ${preview.tokens}, sent ${sent}`,
    );
}

describe('rules and trims', () => {
  const scene = chatScene();
  const assertRulesSent = () => RULES.forEach((rule) => assert.ok(scene.sentText.includes(rule), rule));
  async function chat(window, turns, bytes) {
    for (let turn = 1; turn <= turns; turn++) await window.say(filler(bytes, turn));
  }

  it('sends the rules between replies of 150 lines of code', async () => {
    const window = await scene.open({ settings: budgetOf(3000) });
    scene.api.respondWith(() => codeBlock(150, randomSource(1)));
    await window.say(RULES.join(' '));
    for (let turn = 1; turn <= 6; turn++) {
      await window.say('go on');
      assertRulesSent();
    }
    assert.ok(trims(window).length >= 4);
  });

  it('keeps the rules when the user trims after a long reply', async () => {
    const window = await scene.open();
    scene.api.script('Yes.', 'Yes.', 'Yes.', filler(3600));
    for (const text of [RULES.join(' '), 'two', 'three', 'four']) await window.say(text);
    await trimNow(window);
    await window.say('next');
    assert.equal(trims(window).length, 1);
    assertRulesSent();
  });

  for (const correction of ['use port 4100 instead of 3000', 'we changed the port from 3000 to 4100']) {
    it(`never quotes only the old value of "${correction}"`, async () => {
      const window = await scene.open();
      for (const text of ['Build a server.', 'It listens on 3000 now.', correction]) await window.say(text);
      for (let round = 1; round <= 3; round++) {
        await chat(window, 2, 200);
        await trimNow(window);
        await window.say('next');
        assert.ok(!scene.sentText.includes('3000') || scene.sentText.includes('4100'));
      }
      assert.equal(trims(window).length, 3);
    });
  }

  for (const [name, change, during] of [
    ['put back', (on) => ({ type: 'leave-out', on }), false],
    ['unpinned', (on) => ({ type: 'pin', speaker: 'user', on }), true],
  ]) {
    it(`quotes a rule that is ${name} after a trim`, async () => {
      const window = await scene.open({ settings: budgetOf(4000) });
      await window.say(RULES.join(' '));
      const { id } = window.exchanges[0];
      await window.do({ ...change(true), id });
      await chat(window, 12, 1500);
      assert.deepEqual([trims(window).length > 0, scene.sentText.includes(RULES[0])], [true, during]);
      await window.do({ ...change(false), id });
      await window.say('next');
      assertRulesSent();
    });
  }

  it('says in Show Context that the rules do not fit', async () => {
    const window = await scene.open({ settings: budgetOf(2000) });
    const names = noise(900)
      .toString('hex')
      .replace(/\d/g, (digit) => 'ghijklmnop'[digit])
      .match(/.{9}/g);
    while (names.length > 0)
      await window.say(
        Array.from({ length: 10 }, () => `Never mix ${names.pop()} with ${names.pop()} ever.`).join(' '),
      );
    await chat(window, 4, 1500);
    const { preview } = await type(window, 'next');
    assert.match(preview.remarks.join(), /\d+ of your goals and rules do not fit/);
  });

  it('shows the size of a pending trim', async () => {
    const window = await scene.open();
    const line = (_, index) => `09:${index % 60} INFO worker ${index} took job_${index * 7} from the queue`;
    scene.api.script(filler(160_000));
    await window.say(Array.from({ length: 9000 }, line).join('\n').slice(0, 450_000));
    const shown = await type(window, 'and now?');
    await window.say('and now?');
    assert.equal(trims(window).length, 1);
    assertAgree(shown, scene.api.requests.at(-1).inputTokens);
  });

  it('refuses dense text that is over the budget, though no usage has shown it', async () => {
    const window = await scene.open();
    for (const text of [
      noise(330_000).toString('base64'),
      noise(150_000).toString('hex'),
      '数据库'.repeat(45_000),
    ]) {
      await window.say(text);
      assert.match(window.status.alert.text, /^This message takes.*raise cairn\.context\.maxTokens/);
    }
    assert.equal(scene.api.requests.length, 0);
  });

  it('names the window when a larger budget would not help', async () => {
    for (const budget of [150_000, 4000]) {
      const window = await scene.open({ settings: { model: 'small-window', ...budgetOf(budget) } });
      await window.say(filler(30_000));
      assert.match(window.status.alert.text, /window of 8,000 tokens.*larger window/);
      assert.doesNotMatch(window.status.alert.text, /maxTokens/);
    }
  });
});

describe('a small budget', () => {
  const toolsOf = ({ body }) => body.tools.map(({ name }) => name);
  const notices = (window) => window.status.notices.map(({ text }) => text).join();

  describe('at one token a byte', () => {
    const scene = chatScene({ tokensPerByte: 1 });

    it('keeps recall, gives up the other tools and the tags, says so, and takes them back with room', async () => {
      const window = await scene.open({ settings: budgetOf(2000) });
      for (const text of ['one', 'two']) await window.say(text);
      assert.deepEqual(toolsOf(scene.api.requests[1]), ['recall', 'read_turns']);
      assert.doesNotMatch(scene.sent.system[0].text, /<cairn>/);
      assert.match(notices(window), /2,000 tokens.*cannot read the workspace.*titles.*maxTokens/);
      await window.change(budgetOf(8000));
      await window.say('three');
      assert.ok(toolsOf(scene.api.requests[2]).includes('read_file'));
      assert.deepEqual([/<cairn>/.test(scene.sent.system[0].text), notices(window)], [true, '']);
    });
  });

  describe('at a usual rate', () => {
    const scene = chatScene();

    it('has all the tools from the second reply on, and changes none within a reply', async () => {
      const window = await scene.open({ settings: budgetOf(2000) });
      await window.change({});
      assert.match(notices(window), /in its first reply/);
      scene.api.script({ tools: [{ name: 'recall', input: { query: 'x' } }] });
      for (const text of ['one', 'two']) await window.say(text);
      assert.deepEqual(
        [...scene.api.requests.map((request) => toolsOf(request).includes('read_file')), notices(window)],
        [false, false, true, ''],
      );
    });
  });
});

for (const [seed, tokensPerByte] of [0.2, 0.3, 0.45, 0.7, 1].entries()) {
  describe(`uneven exchanges at ${tokensPerByte} tokens a byte`, () => {
    const scene = chatScene({ tokensPerByte });

    for (const [budget, hasBase64] of [
      [2000, false],
      [3500, false],
      [20_000, false],
      [8000, true],
    ]) {
      it(`keep the rules, the meter and a budget of ${budget}${hasBase64 ? ', with base64' : ''}`, async () => {
        const random = randomSource(seed + budget);
        const settings = { ...budgetOf(budget), 'context.maxMessages': random.pick([0, 9]) };
        const window = await scene.open({ settings });
        const text = (most) => {
          const bytes = Math.round(10 * (most / 10) ** ((random.below(101) / 100) ** 0.5));
          return !hasBase64 || random.below(4) > 0
            ? filler(bytes, random.below(99))
            : noise(Math.ceil(bytes / 5)).toString('base64');
        };
        await window.say(RULES.join(' '));
        assert.ok(scene.api.requests[0].inputTokens <= budget);
        for (let turn = 1; turn <= 20; turn++) {
          if (random.below(6) === 0) await trimNow(window);
          const isRefused = turn > 3 && random.below(8) === 0;
          if (isRefused) scene.api.script({ status: 400, message: 'prompt is too long' });
          scene.api.script(text(budget / tokensPerByte));
          const message = text((budget / tokensPerByte) * MESSAGE_SHARE[budget > 8000 ? 'large' : 'small']);
          const shown = await type(window, message);
          const before = scene.api.requests.length;
          await window.say(message);
          const requests = scene.api.requests.slice(before);
          // This server counts base64 like prose, which only its usage can teach.
          // Passages are looked up when the message is sent.
          const isUnforeseen = isRefused || hasBase64 || window.conversation.exchanges.at(-1).recalled;
          assertAgree(shown, isUnforeseen ? shown.preview.tokens : requests[0].inputTokens);
          assert.ok(requests.length > 0, window.status.alert?.text);
          for (const { body, inputTokens = 0 } of requests) {
            assert.ok(inputTokens <= budget, `turn ${turn}: ${inputTokens} tokens`);
            for (const rule of RULES) assert.ok(JSON.stringify(body).includes(rule), `turn ${turn}: ${rule}`);
          }
        }
        assert.ok(trims(window).length > 0);
      });
    }
  });
}
