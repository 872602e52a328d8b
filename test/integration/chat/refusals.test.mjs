import assert from 'node:assert/strict';
import { blocksOf, chatScene } from '../../support/chat-scene.mjs';
import { imageAttachment } from '../../support/image.mjs';

const BAD_IMAGE = { status: 400, message: 'messages.0.content.1.image.source: Could not process image' };
const OFFER_AGAIN = { type: 'action', action: 'forgetRefusals' };

describe('a refusal', () => {
  const scene = chatScene({ models: [{ id: 'claude-sonnet-5-6' }, { id: 'other' }] });
  const imagesSent = () => blocksOf(scene.sent, 'image').length;
  const remarks = (window) =>
    window.exchanges.flatMap(({ attachments }) => attachments.map(({ remark }) => remark));
  const notices = (window) => window.status.notices.map(({ text }) => text).join();

  async function show(window, ...names) {
    for (const name of names) await window.do({ type: 'attach-image', image: imageAttachment(name) });
    await window.say('look');
  }

  for (const message of ['This model does not support image input', BAD_IMAGE.message]) {
    it(`of images ("${message}") holds for that model alone`, async () => {
      const window = await scene.open();
      await show(window, 'a.png');
      await show(window, 'b.png');
      await window.change({ model: 'other' });
      scene.api.respondWith((body) =>
        body.model === 'other' && blocksOf(body, 'image').length ? { status: 400, message } : 'Fine.',
      );
      await window.say('and you?');
      assert.deepEqual([imagesSent(), window.replies.at(-1)], [0, 'Fine.']);
      assert.match(notices(window), /other refused/);
      await window.change({ model: 'claude-sonnet-5-6' });
      await window.say('back');
      assert.deepEqual([imagesSent(), remarks(window), notices(window)], [2, [undefined, undefined], '']);
    });
  }

  it('of one old image costs no other, and the user can have it tried again', async () => {
    const window = await scene.open();
    await show(window, 'bad.png');
    await show(window, 'good.png');
    scene.api.script(BAD_IMAGE, BAD_IMAGE);
    await window.say('one');
    await window.say('two');
    assert.deepEqual([imagesSent(), remarks(window)], [1, ['refused, not sent', undefined]]);
    await window.do(OFFER_AGAIN);
    await window.say('three');
    assert.equal(imagesSent(), 2);
  });

  it('that leaving out the images does not cure costs none of them', async () => {
    const window = await scene.open();
    scene.api.script(BAD_IMAGE, BAD_IMAGE);
    await show(window, 'a.png');
    await window.do({ type: 'action', action: 'retry' });
    assert.deepEqual([imagesSent(), remarks(window)], [1, [undefined]]);
  });

  for (const message of ['too many images: 6 > 5 maximum', 'Too many images in request']) {
    it(`of too many images ("${message}") leaves out the oldest, visibly`, async () => {
      const window = await scene.open();
      scene.api.respondWith((body) =>
        blocksOf(body, 'image').length > 5 ? { status: 400, message } : 'Seen.',
      );
      for (const turn of [1, 2, 3, 4]) await show(window, `${turn}a.png`, `${turn}b.png`);
      const { length: dropped } = remarks(window).filter(Boolean);
      assert.deepEqual(window.replies, Array(4).fill('Seen.'));
      assert.ok(imagesSent() >= 4 && imagesSent() + dropped === 8);
      assert.deepEqual(remarks(window).slice(0, dropped), Array(dropped).fill('too many images, not sent'));
      assert.equal(blocksOf({ messages: scene.sent.messages.slice(-1) }, 'image').length, 2);
      assert.match(notices(window), /oldest are left out/);
      await window.do({ type: 'action', action: 'context' });
      assert.ok(window.screen.preview.notSent.some(({ label }) => label === '1a.png'));
    });
  }

  it('of the tools is announced, holds for that model alone, and can be taken back', async () => {
    const window = await scene.open();
    scene.api.script({ status: 400, message: 'this model does not support tools' });
    await window.say('one');
    assert.equal(scene.sent.tools, undefined);
    assert.match(notices(window), /refused the tools/);
    await window.change({ model: 'other' });
    await window.say('two');
    assert.ok(scene.sent.tools.length > 0);
    await window.change({ model: 'claude-sonnet-5-6' });
    await window.do(OFFER_AGAIN);
    await window.say('three');
    assert.deepEqual([scene.sent.tools.length > 0, notices(window)], [true, '']);
  });
});
