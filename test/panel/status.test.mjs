import assert from 'node:assert/strict';
import { usePanel } from './support/panel.mjs';
import { CARD, STATES } from './support/states.mjs';
import { delta, exchange, items, snapshot, status, streaming } from './support/views.mjs';

describe('what the host tells the panel', () => {
  const panel = usePanel();

  it('asks for the state once after a gap, and draws nothing out of order', async () => {
    await panel.open({ list: [exchange(1, 'Hello', streaming('One'))] });
    panel.number++;
    await panel.tell(delta('e1', ' three'), { type: 'restore-text', text: 'mine' });
    await panel.tell(delta('e1', ' four'));
    assert.equal((await panel.take('ready')).length, 1);
    assert.equal(await panel.replies.textContent(), 'One');
    assert.equal(await panel.box.inputValue(), 'mine');

    await panel.tell(...snapshot({ list: [exchange(1, 'Hello', streaming('One two'))] }));
    await panel.tell(delta('e1', '!'));
    assert.equal(await panel.replies.textContent(), 'One two!');
  });

  it('refuses a malformed envelope, and says so instead of asking for ever', async () => {
    await panel.open();
    const malformed = { number: panel.number + 1, updates: [status({ busy: 'yes' })] };
    await panel.deliver(malformed);
    await panel.deliver(malformed);
    assert.deepEqual(await panel.take(), [{ type: 'ready' }]);
    assert.equal(await panel.button('Stop').count(), 0);
    assert.ok(await panel.page.getByText('could not read').isVisible());
  });

  it('says how to begin, and keeps the box', async () => {
    await STATES['first run'](panel);
    assert.deepEqual(await panel.press('Connect'), [{ type: 'action', action: 'connect' }]);
    assert.ok(await panel.box.isEditable());
  });

  it('shows one alert, the notices and the queue, with their buttons', async () => {
    await STATES['failure and queue'](panel);
    assert.deepEqual(await panel.press('Retry', panel.page.getByRole('alert')), [
      { type: 'action', action: 'retry' },
    ]);
    assert.deepEqual(await panel.press('Export'), [{ type: 'action', action: 'export' }]);
    assert.deepEqual(await panel.press('Dismiss'), [{ type: 'dismiss-notice', id: 'n1' }]);
    assert.deepEqual(await panel.press('Resume'), [{ type: 'resume' }]);
    const second = panel.page.getByRole('listitem').filter({ hasText: 'And this.' });
    assert.deepEqual(await panel.press('Cancel queued', second), [{ type: 'cancel-queued', id: 'q2' }]);
    await panel.tell(status({ paused: false }));
    assert.equal(await panel.button('Resume').count(), 0);
  });

  it('cancels one queued message for a double click', async () => {
    await panel.open({ queue: ['q1', 'q2'].map((id) => ({ id, text: id, attachments: [] })) });
    await panel.button('Cancel queued').first().dblclick();
    assert.deepEqual(await panel.take('cancel-queued'), [{ type: 'cancel-queued', id: 'q1' }]);
  });

  it('forks once, and asks for an exact edit once, for a double click', async () => {
    const changes = [
      { edits: ['d'], path: 'a.js', state: 'proposed', added: 0, removed: 0, isNew: false, refusal: 'No.' },
    ];
    await panel.open({ list: [exchange(1, 'Question', 'Answer', { changes })] });
    await panel.button('Ask for an exact edit').dblclick();
    await panel.log.getByText('Question').hover();
    await panel.button('Fork').dblclick();
    const posted = (await panel.take()).map(({ type }) => type);
    assert.deepEqual(
      posted.filter((type) => type === 'edits' || type === 'fork'),
      ['edits', 'fork'],
    );
  });

  it('gives a failed message one Retry, whether or not the alert has it', async () => {
    const failed = exchange(1, 'Question', undefined, { failure: 'The server had an error.' });
    await panel.open({
      list: [failed],
      alert: { text: 'Failed.', buttons: [{ action: 'retry', label: 'Retry' }] },
    });
    assert.doesNotMatch(await panel.log.innerText(), /Not answered/);
    assert.equal(await panel.button('Retry').count(), 1);
    await panel.tell(status({ alert: null }));
    assert.match(await panel.log.innerText(), /The server had an error/);
    assert.deepEqual(await panel.press('Retry'), [{ type: 'retry', id: 'e1' }]);
  });

  it('passes on each answer to the card', async () => {
    await panel.open({ card: CARD });
    const card = panel.page.getByRole('region', { name: 'Restart suggestion' });
    for (const [name, answer] of [
      ['Restart with handoff', 'handoff'],
      ['Start empty', 'empty'],
      ['Not now', 'not-now'],
      [CARD.turnOffLabel, 'turn-off'],
    ]) {
      assert.deepEqual(await panel.press(name, card), [{ type: 'card', answer }]);
    }
  });

  it('streams the handoff, and lets it be edited once it is written', async () => {
    await panel.open({ handoff: { writing: true, remarks: [] } });
    const brief = panel.page.getByRole('textbox', { name: 'Handoff' });
    await panel.tell(...['Goal: ', 'CSV'].map((text) => ({ type: 'handoff-text', text, append: true })));
    assert.ok(!(await brief.isEditable()));
    assert.ok(await panel.button('Start new conversation').isDisabled());

    await panel.tell(status({ handoff: { writing: false, remarks: [] } }), {
      type: 'focus',
      target: 'handoff',
    });
    await panel.page.keyboard.type('!');
    assert.deepEqual(await panel.take(), [{ type: 'handoff-edit', text: 'Goal: CSV!' }]);
    assert.deepEqual(await panel.press('Start new conversation'), [
      { type: 'handoff-start', text: 'Goal: CSV!', lookup: true },
    ]);
    assert.deepEqual(await panel.press('Cancel'), [{ type: 'handoff-cancel' }]);
  });

  it('previews the context until Escape', async () => {
    await STATES['context preview'](panel);
    const preview = panel.page.getByRole('region', { name: 'Next request' });
    assert.match(
      await preview.innerText(),
      /System prompt\s+~310\s+You are Claude.*Turn 2\s+Left out by you/s,
    );
    assert.deepEqual(await panel.press('Raw JSON'), [{ type: 'open-raw-request' }]);
    await panel.page.keyboard.press('Escape');
    assert.deepEqual(await panel.take(), [{ type: 'close-preview' }]);
    assert.ok(await panel.log.isVisible());
  });

  it('outlines a visited source until a message is sent', async () => {
    await panel.open({ list: [exchange(1, 'Hello', 'One')] });
    await panel.tell({ type: 'found', query: '', id: 'e1', index: 1, total: 1 });
    const outlined = panel.page.locator('.revealed');
    assert.equal(await outlined.count(), 1);
    await panel.box.fill('Next');
    await panel.box.press('Enter');
    await panel.drawn();
    assert.equal(await outlined.count(), 0);
  });

  it('leaves the focus in the editor until it is asked to take it', async () => {
    await panel.open({ list: [exchange(1, 'Hello', streaming('One'))], busy: true });
    await panel.page.evaluate(() => {
      const editor = document.body.appendChild(document.createElement('iframe'));
      editor.contentDocument.body.appendChild(document.createElement('input')).focus();
    });
    await panel.page.keyboard.type('let ');
    await panel.tell(
      items([exchange(1, 'Hello', 'One')]),
      status({ busy: false, card: CARD, alert: { text: 'No network.', buttons: [] } }),
      status({ handoff: { writing: false, remarks: [] } }),
      { type: 'found', query: 'One', id: 'e1', index: 1, total: 1 },
      { type: 'restore-text', text: 'back' },
    );
    await panel.page.keyboard.type('a;');
    assert.equal(await panel.page.frameLocator('iframe').locator('input').inputValue(), 'let a;');
    await panel.tell({ type: 'focus', target: 'message' });
    assert.equal(await panel.focusedName(), 'Message');
  });

  it('gives the box the focus that the page gets', async () => {
    await panel.open();
    await panel.page.evaluate(() => {
      document.activeElement.blur();
      window.dispatchEvent(new FocusEvent('focus'));
    });
    assert.equal(await panel.focusedName(), 'Message');
  });
});
