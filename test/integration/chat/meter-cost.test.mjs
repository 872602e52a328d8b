import assert from 'node:assert/strict';
import { chatScene, filler } from '../../support/chat-scene.mjs';
import { History } from '../../support/history.mjs';

describe('the meter, when a long history is due for a trim', () => {
  const scene = chatScene();

  it('plans the trim again for a large paste, and not for typing', async () => {
    const history = new History();
    for (let turn = 0; turn < 600; turn++) history.exchange(`Question ${turn}`, filler(300));
    const window = await scene.open({ settings: { 'context.maxTokens': 20_000 } });
    await window.store.adopt({ id: 'long', entries: [...history.entries] }, { persist: true });
    await window.do({ type: 'open-conversation', id: 'long' });
    await window.change({});
    const tokensAfter = async (text) => {
      await window.do({ type: 'draft', text });
      return window.status.meter.tokens;
    };
    const planned = await tokensAfter('');
    assert.equal(await tokensAfter('some words '.repeat(150)), planned);
    assert.ok((await tokensAfter('some words '.repeat(1500))) < planned - 2000);
    assert.equal(await tokensAfter(''), planned);
  });
});
