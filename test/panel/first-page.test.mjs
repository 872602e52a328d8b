import assert from 'node:assert/strict';
import { usePanel } from './support/panel.mjs';
import { exchange, snapshot } from './support/views.mjs';

describe("the page before the panel's script has run", () => {
  const panel = usePanel();

  /** Gives the function that lets the script come. */
  async function loadWithoutScript() {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    await panel.page.route('**/main.js', (route) => released.then(() => route.continue()), { times: 1 });
    await panel.page.goto(`${panel.site.origin}/index.html`);
    await panel.box.focus();
    return release;
  }

  it('hands over the text, the caret and the focus, and keeps the saved draft too', async () => {
    const release = await loadWithoutScript();
    await panel.page.keyboard.type('one');
    await panel.page.keyboard.press('Shift+Enter');
    await panel.page.keyboard.type('tw!');
    await panel.page.keyboard.press('ArrowLeft');
    release();
    await panel.next('ready');
    await panel.page.keyboard.type('o');
    assert.equal(await panel.box.inputValue(), 'one\ntwo!');
    await panel.tell({ type: 'reset', conversation: 'c1', draft: 'saved' });
    assert.equal((await panel.next('draft')).text, 'saved\n\none\ntwo!');
  });

  it('sends what was followed by Enter, and shows what the host posted meanwhile', async () => {
    const release = await loadWithoutScript();
    await panel.page.keyboard.type('first\n \nsecond\nthi');
    await panel.tell(...snapshot({ list: [exchange(1, 'Hello', 'Posted early.')] }));
    release();
    await panel.replies.getByText('Posted early.').waitFor();
    assert.deepEqual(
      (await panel.take('send')).map(({ text }) => text),
      ['first', 'second'],
    );
    assert.equal(await panel.box.inputValue(), 'thi');
  });

  it('lets an input method finish its word', async () => {
    const release = await loadWithoutScript();
    const devtools = await panel.page.context().newCDPSession(panel.page);
    await devtools.send('Input.imeSetComposition', { text: 'とう', selectionStart: 2, selectionEnd: 2 });
    await panel.page.evaluate(() => {
      const onLoad = ({ target }) => (window.hasRun ||= target.localName === 'script');
      document.addEventListener('load', onLoad, true);
    });
    release();
    await panel.page.waitForFunction(() => window.hasRun);
    await devtools.send('Input.insertText', { text: '東' });
    await panel.next('ready');
    assert.equal(await panel.box.inputValue(), '東');
  });
});
