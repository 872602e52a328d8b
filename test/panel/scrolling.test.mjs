import assert from 'node:assert/strict';
import { usePanel } from './support/panel.mjs';
import { delta, exchange, exchanges, items, streaming } from './support/views.mjs';

describe('moving through the transcript', () => {
  const panel = usePanel();
  const lines = (count) => 'A line of the reply.\n\n'.repeat(count);
  const distanceToEnd = () =>
    panel.log.evaluate((log) => log.scrollHeight - log.clientHeight - log.scrollTop);
  const topOf = async (text) => (await panel.page.getByText(text, { exact: true }).boundingBox()).y;

  async function scrollTo(top) {
    await panel.log.evaluate((log, top) => (log.scrollTop = top), top);
    await panel.drawn();
  }

  it('follows a reply until the user scrolls up, and then offers the way down', async () => {
    await panel.open({ list: [exchange(1, 'Hello', streaming())], busy: true });
    await panel.tell(delta('e1', lines(100)));
    assert.ok((await distanceToEnd()) <= 1);
    assert.equal(await panel.button('Scroll to latest').count(), 0);

    await scrollTo(500);
    await panel.tell(delta('e1', lines(200)));
    assert.equal(await panel.log.evaluate((log) => log.scrollTop), 500);

    await panel.press('Scroll to latest');
    await panel.tell(delta('e1', lines(10)));
    assert.ok((await distanceToEnd()) <= 1);
  });

  it('asks once for older items at the top, and adds them without a jump', async () => {
    await panel.open({ list: exchanges(31, 60), paging: { hasOlder: true } });
    await scrollTo(100);
    await scrollTo(0);
    assert.deepEqual(await panel.take(), [{ type: 'page', to: 'older' }]);

    const before = await topOf('Question 31.');
    const long = exchange(30, 'Long', lines(2500));
    await panel.tell(items([...exchanges(1, 29), long, ...exchanges(31, 45)], { hasNewer: true }));
    await panel.page.waitForFunction(() => document.querySelectorAll('.markdown p').length === 2544);
    await panel.drawn();
    assert.ok(Math.abs((await topOf('Question 31.')) - before) <= 1);
  });

  it('asks for newer items at the bottom, and for the latest on the way down', async () => {
    await panel.open({ list: exchanges(1, 30) });
    await scrollTo(0);
    await panel.tell(items(exchanges(1, 30), { hasNewer: true }));
    await scrollTo(1e6);
    assert.deepEqual(await panel.take(), [{ type: 'page', to: 'newer' }]);

    const before = await topOf('Question 30.');
    await panel.tell(items(exchanges(20, 50), { hasOlder: true, hasNewer: true }));
    assert.ok(Math.abs((await topOf('Question 30.')) - before) <= 1);
    assert.deepEqual(await panel.press('Scroll to latest'), [{ type: 'page', to: 'latest' }]);
    await panel.tell(items(exchanges(70, 99), { hasOlder: true }));
    assert.ok((await distanceToEnd()) <= 1);
  });

  describe('find', () => {
    const field = () => panel.page.getByRole('searchbox', { name: 'Find' });
    const matches = () =>
      panel.page.evaluate(() => {
        const [current] = CSS.highlights.get('current-match') ?? [];
        const { top, bottom } = current?.getBoundingClientRect() ?? {};
        const view = document.querySelector('[role="log"]').getBoundingClientRect();
        return {
          all: [...(CSS.highlights.get('match') ?? [])].map(String),
          inView: top >= view.top && bottom <= view.bottom ? String(current) : null,
        };
      });

    it('asks the host, and shows each match, even in a fold or across nodes', async () => {
      const parts = [
        { kind: 'thinking', text: 'A Blue (heron).' },
        { kind: 'text', text: `${lines(60)}A **blue** (heron).` },
      ];
      await panel.open({ list: [exchange(1, 'Hello', streaming(parts)), ...exchanges(2, 20)] });
      await panel.box.press('ControlOrMeta+f');
      await panel.page.keyboard.insertText('blue (h');
      assert.deepEqual(await panel.take(), [{ type: 'find', query: 'blue (h', step: 0 }]);
      await panel.tell({ type: 'found', query: 'blue (h', id: 'e1', index: 1, total: 1 });
      assert.deepEqual(await matches(), { all: ['Blue (h', 'blue (h'], inView: 'blue (h' });

      await field().press('Enter');
      await panel.drawn();
      assert.equal((await matches()).inView, 'Blue (h');
      assert.deepEqual(await panel.take(), []);
      await field().press('Enter');
      assert.equal((await panel.next('find')).step, -1);

      await field().press('Escape');
      await panel.drawn();
      assert.deepEqual((await matches()).all, []);
      assert.equal(await panel.focusedName(), 'Message');
    });

    it('does not let a late answer undo typing', async () => {
      await panel.open({ list: exchanges(1, 2) });
      await panel.tell({ type: 'focus', target: 'find' });
      await panel.page.keyboard.type('qz');
      await panel.tell({ type: 'found', query: 'q', id: 'e2', index: 2, total: 2 });
      assert.equal(await field().inputValue(), 'qz');
      await panel.tell({ type: 'found', query: 'qz', id: null, index: 0, total: 0 });
      assert.ok(await panel.page.getByText('No results').isVisible());
    });

    it('opens at a match that the history list names, deep in a long reply', async () => {
      await panel.open();
      await panel.tell(
        items([exchange(1, 'Hello', `${lines(3000)}heron\n\n${lines(500)}`), ...exchanges(2, 9)]),
        {
          type: 'found',
          query: 'heron',
          id: 'e1',
          index: 1,
          total: 1,
        },
      );
      await panel.page.waitForFunction(() => document.querySelectorAll('.markdown p').length === 3509);
      await panel.drawn();
      await panel.drawn();
      assert.equal((await matches()).inView, 'heron');
      assert.equal(await field().inputValue(), 'heron');
    });
  });
});
