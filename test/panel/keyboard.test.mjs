import assert from 'node:assert/strict';
import { toolNamed } from '../../src/chat/tools/registry.ts';
import { usePanel } from './support/panel.mjs';
import { exchange, exchanges, reply } from './support/views.mjs';

describe('the keyboard and the folds', () => {
  const panel = usePanel();
  const press = (key) => panel.page.keyboard.press(key);
  const focusedText = () => panel.page.evaluate(() => document.activeElement.innerText.split('\n')[0]);

  it('lists commands after a slash, and runs the chosen one', async () => {
    await panel.open();
    await panel.box.fill('/');
    assert.equal(await panel.page.getByRole('listbox', { name: 'Commands' }).getByRole('option').count(), 7);
    await panel.box.fill('/re');
    for (const key of ['ArrowDown', 'Enter']) await press(key);
    await panel.box.fill('/remember use pnpm');
    await press('Enter');
    assert.deepEqual(
      (await panel.take('slash')).map(({ command, text }) => [command, text]),
      [
        ['remember', ''],
        ['remember', 'use pnpm'],
      ],
    );
    assert.deepEqual([await panel.box.inputValue(), await panel.take('send')], ['', []]);
  });

  it('completes a command on Tab, and runs none', async () => {
    await panel.open();
    await panel.box.fill('/');
    await press('Tab');
    assert.equal(await panel.box.inputValue(), '/new ');
    await press('Tab');
    assert.notEqual(await panel.focusedName(), 'Message');
    await panel.box.fill('/rem');
    await press('Tab');
    await panel.page.keyboard.type('use pnpm\n');
    assert.deepEqual(await panel.take('slash'), [{ type: 'slash', command: 'remember', text: 'use pnpm' }]);
  });

  it('goes from the box to the last message on Shift+Tab, and on with Up, also from a button', async () => {
    await panel.open({ list: exchanges(1, 2) });
    await panel.box.press('Shift+Tab');
    assert.equal(await panel.focusedName(), 'Assistant');
    await press('ArrowUp');
    assert.equal(await focusedText(), 'Question 2.');
    for (const key of ['Enter', 'ArrowUp']) await press(key);
    assert.equal(await panel.focusedName(), 'Assistant');
  });

  it('sends a message that begins with a path as it was typed', async () => {
    await panel.open();
    for (const text of ['/etc/hosts is empty', '/new returns 404', '/models', '/export/a.csv']) {
      await panel.box.fill(text);
      await press('Enter');
      assert.equal((await panel.next('send')).text, text);
    }
  });

  it('moves between messages with the arrows, and stops once on each with Tab', async () => {
    await panel.open({
      list: [
        exchange(1, 'Question 1.', 'A [link](https://example.com)\n\n```js\ncode\n```'),
        ...exchanges(2, 2),
      ],
    });
    await panel.questions.first().focus();
    for (const key of ['Tab', 'Tab']) await press(key);
    assert.equal(await focusedText(), 'Question 2.');
    await press('ArrowUp');
    await press('Enter');
    assert.equal(await focusedText(), 'link');
    await press('Escape');
    assert.equal(await panel.focusedName(), 'Assistant');
    for (const key of ['End', 'Tab']) await press(key);
    assert.equal(await panel.focusedName(), 'Message');
  });

  it('passes with the arrows over an exchange that is folded', async () => {
    const [first, second, third] = exchanges(1, 3);
    await panel.open({ list: [first, { ...second, applied: 'app.ts', isFolded: true }, third] });
    await panel.questions.first().focus();
    for (const key of ['ArrowDown', 'ArrowDown']) await press(key);
    assert.equal(await focusedText(), 'Question 3.');
  });

  it('folds a run of thinking and tool calls into one line, and keeps its sources in view', async () => {
    const call = (name, subject, rest) => ({
      kind: 'tool',
      name,
      wording: toolNamed(name).wording,
      subject,
      result: 'x',
      isError: false,
      ...rest,
    });
    const sources = [{ from: 'c0', title: 'Earlier', date: '2026-01-02', turn: 3, id: 'm3' }];
    const steps = [
      { kind: 'thinking', text: 'Hm.' },
      ...['a', 'b', 'a'].map((file) => call('read_file', file)),
      ...['x', 'y'].map((query) => call('search_workspace', query)),
      call('recall', 'job', { sources }),
      call('read_file', 'gone', { isError: true }),
    ];
    await panel.open({ list: [exchange(1, 'Why?', reply([...steps, { kind: 'text', text: 'Because.' }]))] });
    assert.deepEqual(await panel.replies.locator('summary').filter({ visible: true }).allInnerTexts(), [
      'Read 2 files, searched twice, looked up earlier turns, 1 attempt gave no result',
    ]);
    assert.deepEqual(await panel.press('Earlier, 2026-01-02, turn 3'), [
      { type: 'open-source', from: 'c0', id: 'm3', at: 'e1' },
    ]);
  });
});
