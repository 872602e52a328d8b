import assert from 'node:assert/strict';
import { chatScene } from '../../support/chat-scene.mjs';

describe("the user's attention", () => {
  const scene = chatScene();

  it('is asked for by one thing at a time', async () => {
    const window = await scene.open();
    const asking = () => ['card', 'failedCommand', 'noteOffer'].filter((name) => window.status[name]);
    await window.say('Hello');
    window.files.state.terminal.failure = { command: 'make', output: '', exitCode: 2 };
    scene.api.script('Good.\n<cairn>done: the parser</cairn>\n<cairn>note: always use tabs</cairn>');
    await window.say('It works. And always use tabs');
    assert.deepEqual(asking(), ['card']);
    assert.match(window.status.card.why, /good moment.*Nothing is lost/);
    await window.do({ type: 'card', answer: 'not-now' });
    assert.deepEqual(asking(), ['failedCommand']);
    await window.act({ type: 'offer', how: 'drop-command' });
    await window.change({});
    assert.deepEqual(asking(), ['noteOffer']);
  });

  it('goes to a card before a tip, which comes back after it', async () => {
    const window = await scene.open({ settings: { model: 'claude-haiku-4-5', effort: 'max' } });
    const tips = () => window.status.notices.map(({ text }) => text);
    await window.say('Hello');
    assert.equal(tips().length, 1);
    scene.api.script('Good.\n<cairn>done: the parser</cairn>');
    await window.say('It works');
    assert.deepEqual([!!window.status.card, tips()], [true, []]);
    await window.do({ type: 'card', answer: 'not-now' });
    assert.equal(tips().length, 1);
  });

  it('goes to what is not saved, whatever else waits', async () => {
    const settings = { model: 'claude-haiku-4-5', effort: 'max', 'history.persist': false };
    const window = await scene.open({ settings });
    await window.say('Hello');
    scene.api.script('Good.\n<cairn>done: the parser</cairn>');
    await window.say('It works');
    await window.change({ 'history.persist': true });
    assert.ok(window.status.card);
    assert.deepEqual(
      window.status.notices.map(({ buttons }) => buttons[0]?.label),
      ['Save'],
    );
  });

  it('leaves Show Context for a message that is sent, and for another conversation', async () => {
    const window = await scene.open();
    for (const leave of [() => window.say('Hello'), () => window.view.startNew()]) {
      await window.do({ type: 'action', action: 'context' });
      assert.ok(window.screen.preview);
      await leave();
      await window.do({ type: 'draft', text: 'Typed' });
      assert.equal(window.screen.preview, null);
    }
  });

  it('is asked for once for one problem, and again for the next', async () => {
    const window = await scene.open({ settings: { 'restart.exchanges': 0 } });
    const cards = [];
    for (const tag of [...Array(12).fill('stuck: a'), 'topic: b', ...Array(10).fill('stuck: b')]) {
      scene.api.script(`Hm.\n<cairn>${tag}</cairn>`);
      await window.say('Look again');
      if (window.status.card) cards.push(window.status.card.reason);
    }
    assert.deepEqual(cards, ['Stuck: a', 'New topic: b', 'Stuck: b']);
  });

  it('goes to Retry after a reload in mid-reply, with the text so far', async () => {
    let window = await scene.open();
    scene.api.script({ text: 'The first half, and the rest.', gate: scene.api.gate('text', 14) });
    await window.type('Tell me');
    await window.until(() => window.replies[0]?.includes('half'));
    window = await scene.reload(window);
    assert.deepEqual(
      [window.replies, window.exchanges[0].reply.remark, window.status.alert.buttons[0].label],
      [['The first half'], 'Interrupted.', 'Retry'],
    );
  });
});
