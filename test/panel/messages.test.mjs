import assert from 'node:assert/strict';
import { toolNamed } from '../../src/chat/tools/registry.ts';
import { usePanel } from './support/panel.mjs';
import { delta, exchange, items, reply, status, streaming } from './support/views.mjs';

describe('messages in the transcript', () => {
  const panel = usePanel();
  const show = (text) => panel.open({ list: [exchange(1, 'Hello', text)] });

  it("shows the user's text as typed", async () => {
    const text = 'why is List<Item> **empty**\n\t# here &amp; there';
    await panel.open({ list: [exchange(1, text)] });
    assert.equal(await panel.questions.innerText(), text);
  });

  it('draws Markdown with tables', async () => {
    await show('# Title\n\n3. **bold** ~~gone~~\n\n| a | b |\n|---|--:|\n| 1 | 2 |');
    assert.equal(await panel.replies.getByRole('heading').textContent(), 'Title');
    assert.equal(await panel.replies.locator('ol[start="3"] strong').textContent(), 'bold');
    assert.deepEqual(await panel.replies.getByRole('cell').allTextContents(), ['1', '2']);
  });

  it('keeps a fence inside a longer fence as one block', async () => {
    await show('````md\n```js\nlet a;\n```\n````');
    assert.deepEqual(await panel.replies.locator('pre').allTextContents(), ['```js\nlet a;\n```']);
  });

  it('copies and uses exactly the chosen block, with its tabs', async () => {
    const code = 'func a() {\n\treturn "<b>"\n}';
    await show(`\`\`\`js\nfirst\n\`\`\`\n\n\`\`\`go title\n${code}\n\`\`\``);
    const block = panel.page.locator('.code-block').nth(1);
    await block.locator('.hljs-keyword').first().waitFor();
    assert.equal(await block.locator('pre').textContent(), code);
    assert.deepEqual(await panel.press('Copy code', block), [{ type: 'copy', text: code }]);
    for (const [name, how] of Object.entries({
      'Insert at cursor': 'insert',
      Compare: 'compare',
      'New file': 'new-file',
    })) {
      assert.deepEqual(await panel.press(name, block), [
        { type: 'use-code', how, id: 'e1', code, language: 'go' },
      ]);
    }
  });

  it('leaves HTML, images and other links inert', async () => {
    const image = `${panel.site.origin}/seen.png`;
    await show(
      `<b>raw</b> <img src="/seen.png"> ![chart](${image}) [run](command:quit) [x](javascript:alert(1))`,
    );
    assert.equal(await panel.replies.locator('b, img, a').count(), 0);
    assert.equal(
      await panel.replies.innerText(),
      `<b>raw</b> <img src="/seen.png"> [Image: chart ${image}] [run](command:quit) [x](javascript:alert(1))`,
    );
    assert.ok(!panel.requests.includes(image));
  });

  it("hands links and paths to the host, and hides the click from the editor's own handler", async () => {
    await show(
      '[docs](https://example.com/a) `src/a.ts:12`, lib/b.py:3 and [notes](docs/c.md#L4), not main.py',
    );
    await panel.page.evaluate(() =>
      window.addEventListener('click', () => window.reportProblem('a second click')),
    );
    for (const link of await panel.replies.getByRole('link').all()) await link.click();
    assert.deepEqual(await panel.take(), [
      { type: 'open-link', url: 'https://example.com/a' },
      { type: 'open-path', path: 'src/a.ts', line: 12 },
      { type: 'open-path', path: 'lib/b.py', line: 3 },
      { type: 'open-path', path: 'docs/c.md', line: 4 },
    ]);
  });

  it('folds thinking and tool calls, and opens the file of a call', async () => {
    const file = { path: 'src/a.ts', line: 9 };
    await show(
      reply([
        { kind: 'thinking', text: 'Let me look.' },
        {
          kind: 'tool',
          name: 'read_file',
          wording: toolNamed('read_file').wording,
          subject: 'src/a.ts',
          file,
          result: 'let a;',
          isError: false,
        },
        { kind: 'text', text: 'Done.' },
      ]),
    );
    assert.doesNotMatch(await panel.replies.innerText(), /Let me look|let a;/);
    await panel.page.getByText('Read 1 file').click();
    await panel.page.getByText('read_file').click();
    assert.match(await panel.replies.innerText(), /let a;/);
    await panel.page.getByRole('link', { name: 'Open src/a.ts' }).click();
    assert.deepEqual(await panel.take(), [{ type: 'open-path', ...file }]);
    assert.deepEqual(await panel.press('Copy', panel.replies), [{ type: 'copy', text: 'Done.' }]);
  });

  it('streams into the last block and leaves the nodes before it alone', async () => {
    await panel.open({ list: [exchange(1, 'Hello', streaming())], busy: true });
    await panel.tell(delta('e1', 'Hm.', 'thinking'), delta('e1', '```js\nlet a;\n```\n\nOne **tw'));
    const keyword = await panel.page.locator('.hljs-keyword').elementHandle();
    await panel.tell(delta('e1', 'o**\n\nThree\n\nFour'));
    assert.equal(await panel.replies.getAttribute('aria-busy'), 'true');
    assert.equal(await panel.replies.locator('strong').textContent(), 'two');

    const parts = [
      { kind: 'thinking', text: 'Hm.' },
      { kind: 'text', text: '```js\nlet a;\n```\n\nOne **two**\n\nThree\n\nFour' },
    ];
    await panel.tell(items([exchange(1, 'Hello', reply(parts))]), status({ busy: false }));
    assert.equal(await panel.replies.getAttribute('aria-busy'), 'false');
    assert.ok(await keyword.evaluate((node) => node.isConnected));
  });

  it('announces a finished reply once, and neither tokens nor old replies', async () => {
    const old = exchange(1, 'Earlier', 'Done.');
    await panel.open({ list: [old] });
    assert.equal(await panel.page.locator('.unseen[aria-live]').textContent(), '');
    assert.equal(await panel.log.getAttribute('aria-live'), 'off');
    await panel.page.evaluate(() => {
      window.spoken = [];
      for (const region of document.querySelectorAll('[aria-live="polite"]')) {
        const changes = new MutationObserver(() => window.spoken.push(region.textContent));
        changes.observe(region, { childList: true, characterData: true, subtree: true });
      }
    });
    await panel.tell(items([old, exchange(2, 'Hello', streaming())]));
    for (const word of ['One ', 'two']) await panel.tell(delta('e2', word));
    await panel.tell(items([old, exchange(2, 'Hello', 'One two')]));
    await panel.tell(
      items([exchange(0, 'Older', 'Yes.'), old, exchange(2, 'Hello', 'One two', { pinned: true })]),
    );
    assert.deepEqual(await panel.page.evaluate(() => window.spoken), ['Reply finished.']);
  });

  it('offers the actions of every message, and more on the last reply', async () => {
    await panel.open({
      list: [
        exchange(1, 'One', 'First', { pinned: true, leftOut: 'by-user' }),
        exchange(2, 'Two', reply('Second', { canContinue: true })),
      ],
    });
    const [question, last] = [panel.questions.first(), panel.replies.last()];
    assert.equal(await panel.button('Pin', question).getAttribute('aria-pressed'), 'true');
    for (const [name, within, intent] of [
      ['Copy', question, { type: 'copy', text: 'One' }],
      ['Pin', question, { type: 'pin', id: 'e1', speaker: 'user', on: false }],
      ['Leave out', question, { type: 'leave-out', id: 'e1', on: false }],
      ['Pin', last, { type: 'pin', id: 'e2', speaker: 'assistant', on: true }],
      ['Leave out', last, { type: 'leave-out', id: 'e2', on: true }],
      ['Delete', last, { type: 'delete', id: 'e2' }],
      ['Try again', panel.page, { type: 'try-again' }],
      ['Take back', last, { type: 'take-back' }],
      ['Continue', panel.page, { type: 'continue' }],
    ]) {
      if (['Leave out', 'Delete', 'Take back'].includes(name)) await panel.press('More actions', within);
      assert.deepEqual(await panel.press(name, within), [intent]);
    }
  });

  it('makes a toolbar one tab stop, and returns to the box on Escape', async () => {
    await show('Hi');
    await panel.button('Copy', panel.questions).focus();
    for (const [key, name] of [
      ['ArrowRight', 'Pin'],
      ['End', 'More actions'],
      ['Enter', 'Leave out'],
      ['ArrowUp', 'Delete'],
      ['Escape', 'More actions'],
      ['Escape', 'You'],
      ['Tab', 'Assistant'],
      ['Escape', 'Message'],
    ]) {
      await panel.page.keyboard.press(key);
      assert.equal(await panel.focusedName(), name);
    }
  });

  it('marks what is trimmed or asked alone, and folds an applied exchange once it is not the last', async () => {
    const list = [
      exchange(1, 'One', 'First'),
      exchange(2, 'Two', 'Second', { alone: true }),
      exchange(3, 'Three', 'Third', { applied: 'a.ts' }),
    ];
    await panel.open({ list, trimmedThrough: 1 });
    assert.deepEqual(await panel.questions.allTextContents(), [
      'OneTrimmed',
      'TwoAsked without history',
      'Three',
    ]);
    assert.deepEqual(await panel.press('Remove the applied mark'), [{ type: 'unmark-applied', id: 'e3' }]);
    await panel.tell(
      items([...list.with(2, { ...list[2], isFolded: true }), exchange(4, 'Four')]),
      status({ lastExchange: 'e4' }),
    );
    assert.ok(await panel.page.getByText('Third').isHidden());
    await panel.page.getByText('Changed a.ts for “Three”').click();
    assert.ok(await panel.page.getByText('Third').isVisible());
  });

  it('unpins and deletes a carried pin, and follows a link to another conversation', async () => {
    const carried = { title: 'Pin', text: 'Use tabs.', unfolded: true, pinned: true, deletable: true };
    await panel.open({
      list: [
        { kind: 'document', id: 'd1', icon: 'carried', ...carried },
        {
          kind: 'marker',
          id: 'm1',
          icon: 'continued',
          text: 'Continued',
          link: { label: 'Go', conversation: 'c2' },
        },
      ],
    });
    assert.deepEqual(await panel.press('Pin'), [{ type: 'pin', id: 'd1', speaker: 'user', on: false }]);
    assert.deepEqual(await panel.press('Delete'), [{ type: 'delete', id: 'd1' }]);
    assert.deepEqual(await panel.press('Go'), [{ type: 'open-conversation', id: 'c2' }]);
  });
});
