import assert from 'node:assert/strict';
import { matchesIn } from '../../../src/core/conversation/find.ts';
import { asPrompt } from '../../../src/core/export/copy-as-prompt.ts';
import { markdownExport } from '../../../src/core/export/markdown-export.ts';
import { blocksOf, chatScene, filler, storedText, turnsOf } from '../../support/chat-scene.mjs';

const tagged = (text, ...tags) => [text, ...tags.map((tag) => `<cairn>${tag}</cairn>`)].join('\n');

describe("a reply's tags", () => {
  const scene = chatScene();
  const say = (window, message, ...reply) => {
    scene.api.script(tagged(...reply));
    return window.say(message);
  };

  it('name the conversation, unless the user has, and the first name stands', async () => {
    let window = await scene.open();
    await say(window, 'Mein Parser ist kaputt.', 'Zeig her.', 'title: CSV <b>reparieren</b>');
    for (let turn = 0; turn < 9; turn++) await say(window, 'Weiter.', 'Gut.', 'title: Anders');
    window = await scene.reload(window);
    const posted = window.envelopes
      .flatMap(({ updates }) => updates)
      .flatMap(({ status }) => status?.title ?? []);
    assert.deepEqual(
      [...new Set([...posted, (await window.store.list())[0].title])],
      ['CSV <b>reparieren</b>'],
    );
    await window.session.recorder.record({ type: 'title', text: 'Mine' });
    await window.settled();
    assert.equal(window.status.title, 'Mine');
  });

  it('never reach the page as text, and are sent again on the cached prefix', async () => {
    const window = await scene.open();
    const text = tagged('Gut.', 'title: walrus');
    const gate = scene.api.gate('text', 'Gut.\n<cairn>title: wal'.length);
    scene.api.script({ text, gate });
    await window.type(filler(5000));
    await gate.reached;
    await window.until(() => window.replies[0]?.startsWith('Gut.'));
    gate.release();
    await window.settled();
    await window.say('Weiter.');
    assert.doesNotMatch(JSON.stringify(window.envelopes), /<c|cairn>/);
    assert.deepEqual([window.replies[0], turnsOf(scene.sent)[1][1]], ['Gut.', text]);
    const [first, second, third] = scene.api.requests;
    assert.deepEqual([second.usage.cache_read_input_tokens, third], [first.inputTokens, undefined]);
  });

  it('are in no copy, export, search, quote, pin or brief', async () => {
    const window = await scene.open();
    await say(window, 'one', 'First.', 'title: Parser');
    await say(window, 'two', 'The otter parses.', 'done: walrus');
    await window.do({ type: 'pin', id: window.exchanges[1].id, speaker: 'assistant', on: true });
    const { conversation } = window;
    assert.deepEqual([...matchesIn(conversation, 'walrus')], []);
    const exported = [...markdownExport([conversation], { formatTime: String })].join('');
    scene.api.script(tagged('The brief.', 'done: walrus'));
    await window.do({ type: 'card', answer: 'handoff' });
    assert.equal(window.screen.handoff, 'The brief.');
    await window.do({ type: 'handoff-start', text: window.screen.handoff });
    scene.api.script({ tools: [{ name: 'recall', input: { query: 'otter' } }] });
    await window.say('next');
    assert.match(blocksOf(scene.sent, 'tool_result')[0].content, /otter parses/);
    for (const text of [exported, asPrompt(conversation, ''), scene.sentText]) {
      assert.match(text, /otter parses/);
      assert.doesNotMatch(text, /walrus|cairn>/);
    }
  });

  it('put their words on the card, and take them along on Delete', async () => {
    const window = await scene.open();
    await window.say('Mein Parser ist kaputt.');
    await say(window, 'Jetzt klappt es!', 'Schön.', 'title: Walrus', 'done: walrus fields parse');
    assert.deepEqual(
      [window.status.card.reason, window.status.title],
      ['Done: walrus fields parse', 'Walrus'],
    );
    await window.do({ type: 'delete', id: window.exchanges[1].id });
    const window2 = await scene.reload(window);
    assert.doesNotMatch(
      JSON.stringify([window2.status, window2.options.memento]) + storedText(scene.root),
      /walrus/i,
    );
  });

  it('are not asked of a small model that has no tools', async () => {
    const window = await scene.open();
    const isAsked = async (size) => {
      window.session.inputs.description.window = size;
      await window.say('Hello');
      return JSON.stringify(scene.sent.system).includes('<cairn>');
    };
    await window.say('Hello');
    const withTools = await isAsked(8192);
    window.session.inputs.refusals.features.add('tools');
    assert.deepEqual([withTools, await isAsked(32_768), await isAsked(8192)], [true, true, false]);
  });

  it('leave an empty reply, and no card, when there is nothing else', async () => {
    const window = await scene.open();
    await window.say('one');
    await say(window, 'two', '', 'done: all');
    const { parts, remark } = window.exchanges[1].reply;
    assert.deepEqual(
      [parts.filter(({ kind }) => kind === 'text'), remark, window.status.card],
      [[], 'The model sent an empty reply.', null],
    );
  });

  describe('for a new topic', () => {
    async function moved() {
      const window = await scene.open();
      await say(window, 'an old otter turn', 'Old.', 'title: Old');
      await window.say('a pinned rule');
      await window.do({ type: 'pin', id: window.exchanges[1].id, speaker: 'user', on: true });
      await say(window, 'Now the walrus script.', 'Use a tag.', 'topic: release script');
      assert.deepEqual(
        [window.status.card.reason, window.status.card.canMove],
        ['New topic: release script', true],
      );
      const old = window.screen.conversation;
      await window.do({ type: 'draft', text: 'half typed' });
      await Promise.all([1, 2].map(() => window.do({ type: 'card', answer: 'move' })));
      return { window, old, fresh: window.screen.conversation };
    }

    it('move that exchange, the pins and the draft, and leave the rest to recall', async () => {
      const { window } = await moved();
      const { title, card, handoff, meter } = window.status;
      assert.deepEqual(
        [title, card, handoff, window.screen.draft],
        ['release script', null, null, 'half typed'],
      );
      assert.deepEqual(
        [scene.api.requests.length, (await window.store.list()).length, meter.costs.conversation.dollars],
        [3, 2, undefined],
      );
      await window.say('Go on.');
      assert.match(scene.sentText, /a pinned rule.*walrus script.*Use a tag.*Go on/);
      assert.doesNotMatch(scene.sentText, /otter|<handoff/);
      scene.api.script({ tools: [{ name: 'recall', input: { query: 'otter' } }] });
      await window.say('What came before?');
      assert.match(blocksOf(scene.sent, 'tool_result')[0].content, /an old otter turn/);
    });

    it('take along the conversation that was attached for it, and what was recalled there', async () => {
      const window = await scene.open();
      await say(window, 'The walrus script is in tools.', 'Noted.', 'title: Walrus');
      await window.do({ type: 'action', action: 'new' });
      await window.say('an old otter turn');
      window.answers.conversation = 'Walrus';
      await window.do({ type: 'attach-mention', value: 'chat' });
      scene.api.script({ tools: [{ name: 'recall', input: { query: 'script' } }] });
      await say(window, 'Now to that script.', 'Found.', 'topic: release script');
      await window.do({ type: 'card', answer: 'move' });
      await window.say('Go on.');
      assert.doesNotMatch(scene.sentText, /otter/);
      assert.match(turnsOf(scene.sent)[0][1], /<chat [^]*Now to that script/);
      assert.match(blocksOf(scene.sent, 'tool_result')[0].content, /walrus script/);
    });

    for (const where of ['old', 'fresh']) {
      it(`are erased with both copies of the exchange, from the ${where} conversation`, async () => {
        const { window, [where]: id } = await moved();
        await window.do({ type: 'open-conversation', id });
        await window.do({ type: 'delete', id: window.exchanges.at(-1).id });
        await scene.reload(window);
        assert.doesNotMatch(storedText(scene.root), /walrus|release script/);
      });
    }
  });
});
