import assert from 'node:assert/strict';
import { chatScene } from '../../support/chat-scene.mjs';

const TOKEN = `ghp_${'Zq7Lm2Xv9Rt4'.repeat(3)}`;

describe('secrets that nobody was asked about', () => {
  const scene = chatScene();

  it('are masked in a note that came from a file, in the same bytes on every turn', async () => {
    const window = await scene.open();
    await window.chat.notes.add([{ id: 'n', at: 1, text: `Deploy with ${TOKEN}` }]);
    await window.say('One');
    const first = scene.sent.messages[0].content.map(({ text }) => text);
    await (await scene.reload(window)).say('Two');
    assert.match(first.join(), /remember: Deploy with \[masked\]/);
    assert.deepEqual(
      scene.sent.messages[0].content.map(({ text }) => text),
      first,
    );
  });

  it('leave a note as it is that the user chose to send', async () => {
    const window = await scene.open();
    window.answers.secrets = 'send';
    window.answers.notes = [`Deploy with ${TOKEN}`];
    await window.chat.notes.edit({ text: '' }, 10_000);
    await (await scene.reload(window)).say('One');
    assert.ok(scene.sentText.includes(TOKEN));
  });
});
