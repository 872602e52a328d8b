import assert from 'node:assert/strict';
import MarkdownIt from 'markdown-it';
import { usePanel } from './support/panel.mjs';
import { delta, exchange, snapshot, streaming } from './support/views.mjs';

describe('the weight of the panel', () => {
  const panel = usePanel();

  it('opens a conversation with one script of under 200 KB', async () => {
    await panel.open({ list: [exchange(1, 'Hello', 'Some **Markdown**.')] });
    const scripts = panel.requests.filter((url) => url.endsWith('.js'));
    const bytes = scripts.map((url) => Buffer.byteLength(panel.site.files.get(new URL(url).pathname)));
    assert.equal(bytes.length, 1, 'A second file would be a second wait.');
    assert.ok(bytes[0] < 200_000);
  });

  it('decodes named entities as markdown-it does with its own table', async () => {
    const text =
      '&copy; &lt;b&gt; &amp;amp; &quot; &NotEqualTilde; &Afr; &frac12; &notable; &ampx; &copy &nope; &#65;';
    await panel.open({ list: [exchange(1, 'Hello', text)] });
    const expected = new MarkdownIt().parseInline(text, {})[0].children.map(({ content }) => content);
    assert.match(expected.join(''), /^© <b> &amp; " /);
    assert.equal(await panel.replies.locator('.markdown').textContent(), expected.join(''));
  });

  const PARAGRAPH = `Some **bold** words and \`code\`. ${'More words follow. '.repeat(24)}§\n\n`;
  const HUGE = {
    'a megabyte of Markdown': PARAGRAPH.repeat(2100),
    'a megabyte of code': `\`\`\`js\n${'const value = compute(first, second); // §\n'.repeat(24_000)}\`\`\``,
    'a line of 100,000 characters': '§'.repeat(100_000),
    '5,000 nested quotes': `${'> '.repeat(5000)}§\n\n§`,
    '3,000 nested emphases': `${'*a '.repeat(3000)}§${' a*'.repeat(3000)}`,
  };
  for (const [name, text] of Object.entries(HUGE)) {
    it(`shows all of ${name}, and still takes typing`, async () => {
      await panel.open({ list: [exchange(1, 'Hello', streaming())] });
      await panel.tell(delta('e1', text));
      await panel.box.fill('still here');
      await panel.page.waitForFunction(
        (count) => document.querySelector('.markdown').textContent.split('§').length === count,
        text.split('§').length,
        { polling: 100 },
      );
      assert.equal((await panel.next('draft')).text, 'still here');
    });
  }

  it('levels off over 500 replies, and lets go of them on a clear', async () => {
    await panel.open();
    const devtools = await panel.page.context().newCDPSession(panel.page);
    async function measure() {
      await panel.drawn();
      await devtools.send('HeapProfiler.collectGarbage');
      const { nodes } = await devtools.send('Memory.getDOMCounters');
      return { nodes, heap: (await devtools.send('Runtime.getHeapUsage')).usedSize };
    }

    /** Like the host, it keeps only the newest exchanges loaded. */
    async function streamReplies(first, last) {
      panel.number = await panel.page.evaluate(
        async ({ first, last, number, blank }) => {
          const tell = (update) =>
            new Promise((resolve) => {
              window.addEventListener('message', resolve, { once: true });
              window.postMessage({ number: ++number, updates: [update] });
            });
          for (let turn = first; turn <= last; turn++) {
            const id = `e${turn}`;
            const ids = Array.from({ length: 20 }, (_, index) => `e${turn - 19 + index}`);
            await tell({
              type: 'items',
              ids,
              changed: [{ ...blank, id, turn }],
              hasOlder: false,
              hasNewer: false,
            });
            const text = `Reply **${turn}**. ${'word '.repeat(800)}\n\n\`\`\`js\nlet a;\n\`\`\`\n\nDone.`;
            await tell({ type: 'delta', id, kind: 'text', text });
          }
          return number;
        },
        { first, last, number: panel.number, blank: exchange(0, 'Go on.', streaming()) },
      );
      await panel.page.locator('.item:last-child .hljs-keyword').waitFor();
      return measure();
    }

    const early = await streamReplies(1, 200);
    const late = await streamReplies(201, 500);
    await panel.tell(...snapshot({ conversation: 'c2' }));
    const cleared = await measure();
    // The text of 300 more replies alone is 1.2 MB.
    assert.ok(late.heap - early.heap < 600_000, `the heap grew by ${late.heap - early.heap} bytes`);
    assert.ok(late.nodes < early.nodes * 1.2, `${early.nodes} nodes became ${late.nodes}`);
    assert.ok(cleared.nodes < late.nodes / 3, `${cleared.nodes} of ${late.nodes} nodes are left`);
    assert.ok(cleared.heap < late.heap);
  });
});
