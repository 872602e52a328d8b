import assert from 'node:assert/strict';
import axe from 'axe-core';
import { usePanel } from './support/panel.mjs';
import { SAMPLE_LOG, SAMPLE_REPLY } from './support/reading-sample.mjs';
import { THEMES } from './support/themes.mjs';
import { delta, exchange, items, streaming } from './support/views.mjs';

const fenced = (language, code) => `\`\`\`${language}\n${code}\n\`\`\``;
const FLOWCHART = 'graph TD\nA[Start] --> B[Finish]';
const HEBREW = 'הקובץ config נמצא בתיקייה.';

describe('reading a conversation', () => {
  const panel = usePanel();
  const show = (text) => panel.open({ list: [exchange(1, 'Hello', text)] });
  const inReply = (selector) => panel.replies.locator(selector);
  /** Besides the page and the highlighter, which any code block may load. */
  const fetched = () =>
    panel.requests
      .filter((url) => !/^data:|\.(css|html)$|\/(highlight|chunk-\w+)\.js$/.test(url))
      .map((url) => url.replace(panel.site.origin, ''));
  const setTheme = (theme) =>
    panel.page.evaluate((theme) => (document.body.className = `vscode-${theme}`), theme);
  const styleOf = (locator, name) =>
    locator.evaluate((element, name) => getComputedStyle(element)[name], name);

  describe('diagrams and maths', () => {
    it('draws a diagram from a file of its own, and shows its source on a click', async () => {
      await show(fenced('mermaid', FLOWCHART));
      const address = await panel.replies.getByRole('img', { name: 'Diagram' }).getAttribute('src');
      assert.match(decodeURIComponent(address), />Start<[^]*>Finish</);
      assert.deepEqual(fetched(), ['/main.js', '/diagram.js']);
      assert.equal(await inReply('pre').count(), 0);
      await panel.button('Show source').click();
      assert.deepEqual(await panel.press('Copy code'), [{ type: 'copy', text: FLOWCHART }]);
    });

    it('draws maths from a file of its own, and shows its source on a click', async () => {
      await show('So $a_1$ is $5:\n$$\n\\frac{1}{2}\n$$');
      await inReply('math[display=block] mfrac').waitFor();
      assert.deepEqual(fetched(), ['/main.js', '/formula.js']);
      await inReply('p math').click();
      assert.equal(await inReply('p').textContent(), 'So $a_1$ is $5:');
      await panel.button('Show source').click();
      assert.equal(await inReply('pre').textContent(), '\\frac{1}{2}');
    });

    it('draws a bare environment with a blank line in it', async () => {
      await show('\\begin{align}\na &= b \\\\\n\nc &= d\n\\end{align}');
      await inReply('math mtable').waitFor();
    });

    it('loads nothing for prices, shell variables and TeX in code', async () => {
      await show('From $5 to $10 in $HOME/$USER, and `$x$`.');
      assert.equal(await inReply('p').textContent(), 'From $5 to $10 in $HOME/$USER, and $x$.');
      assert.deepEqual(fetched(), ['/main.js']);
    });

    it('shows the source while a block streams, and draws it once the reply moves on', async () => {
      await panel.open({ list: [exchange(1, 'Hello', streaming())] });
      await panel.tell(delta('e1', `\`\`\`mermaid\n${FLOWCHART}`));
      assert.equal(await inReply('pre').textContent(), FLOWCHART);
      assert.deepEqual(fetched(), ['/main.js']);
      await panel.tell(delta('e1', '\n```\n$$\na \\\\\n- b'));
      await inReply('img').waitFor();
      assert.equal(await inReply('p').textContent(), '$$\na \\\\\n- b');
      await panel.tell(delta('e1', '\n$$\nDone.'));
      await inReply('math').waitFor();
    });

    it('draws the new source when a reply is replaced', async () => {
      await show('$$x^2$$');
      await inReply('msup').waitFor();
      await panel.tell(items([exchange(1, 'Hello', '$$y_2$$')]));
      await inReply('msub').waitFor();
      assert.equal(await inReply('msup').count(), 0);
    });

    const UNDRAWN = {
      'a broken diagram': ['mermaid', 'graph TD\nA -->', /cannot read "A -->"/],
      'a long diagram': ['mermaid', `graph TD\nA[${'long '.repeat(1000)}]`, /over 5000 characters/],
      'broken TeX': ['math', '\\nothing{1}', /\\nothing/],
      'a macro': ['math', '\\def\\a{\\a\\a}\\a', /defines a macro/],
      'TeX that loads a picture': ['math', '\\includegraphics{/seen.png}', /trust/],
      'TeX with a link': ['math', '\\ref{a}', /link/],
    };
    for (const [name, [language, source, cause]] of Object.entries(UNDRAWN)) {
      it(`shows the source of ${name}, and the cause`, async () => {
        await show(fenced(language, source));
        assert.match(await inReply('.not-drawn').textContent(), cause);
        assert.equal(await inReply('pre').textContent(), source);
      });
    }

    it('keeps markup in labels and formulas out of the page', async () => {
      const markup = `<img src='${panel.site.origin}/seen.png'>`;
      const tex = `\\text{${markup}} \\pmb{x} \\sideset{_a^b}{}\\sum \\color{black} y`;
      await show(`${fenced('mermaid', `graph TD\nA["${markup}"]`)}\n${fenced('math', tex)}`);
      await Promise.all([inReply('img').waitFor(), inReply('math').waitFor()]);
      assert.equal(await inReply('img, svg, a').count(), 1);
      assert.equal(await styleOf(inReply('mi').last(), 'color'), await styleOf(panel.replies, 'color'));
      assert.deepEqual(fetched().sort(), ['/diagram.js', '/formula.js', '/main.js']);
    });

    it("repaints a diagram in each theme's text colour", async () => {
      await show(fenced('mermaid', FLOWCHART));
      for (const theme of THEMES) {
        await inReply('img').waitFor();
        await setTheme(theme);
        const colour = await styleOf(panel.replies, 'color');
        assert.ok(
          decodeURIComponent(await inReply('img').getAttribute('src')).includes(`--fg:${colour}`),
          theme,
        );
      }
    });
  });

  it('draws tasks and callouts, and leaves other brackets as text', async () => {
    await show('- [x] one\n- [ ] two\n- [y] three\n\n> [!WARNING]\n> Careful.\n\n> [!OTHER]\n> Quoted.');
    const ticks = await panel.replies
      .getByRole('checkbox')
      .evaluateAll((boxes) => boxes.map((box) => box.checked));
    assert.deepEqual(ticks, [true, false]);
    assert.deepEqual(await inReply('li').allTextContents(), ['one', 'two', '[y] three']);
    assert.deepEqual(await panel.replies.getByRole('note').allTextContents(), ['WarningCareful.']);
  });

  it('colours added lines green and removed lines red', async () => {
    await show(fenced('diff', ' same\n-old\n+new'));
    const channels = async (selector) =>
      (await styleOf(inReply(selector), 'color')).match(/\d+/g).map(Number);
    const [added, removed] = [await channels('.hljs-addition'), await channels('.hljs-deletion')];
    assert.ok(added[1] > added[0] && removed[0] > removed[1]);
  });

  describe('the direction of text', () => {
    /** For each full stop, whether it lies to the left of the character before it. */
    const stopsAtLeft = (locator) =>
      locator.evaluate((element) => {
        const nodes = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
        const leftOf = (node, offset) => {
          const range = new Range();
          range.setStart(node, offset);
          range.setEnd(node, offset + 1);
          return range.getBoundingClientRect().left;
        };
        const sides = [];
        for (let node; (node = nodes.nextNode());)
          for (const { index } of node.data.matchAll(/\./g))
            sides.push(leftOf(node, index) < leftOf(node, index - 1));
        return sides;
      });

    it('is that of each paragraph, heading, item, quote and cell of a reply', async () => {
      const [a, b] = [HEBREW, 'English.'];
      await show(
        `${a}\n${b}\n\n# ${a}\n- ${b}\n- ${a}\n\n> ${a}\n>\n> ${b}\n\n|${b}|${a}|\n|-|-|\n\n\`npm\` ${a}`,
      );
      const expected = [true, false, true, false, true, true, false, false, true, true];
      assert.deepEqual(await stopsAtLeft(panel.replies), expected);
      assert.equal(await styleOf(inReply('li').last(), 'direction'), 'rtl');
      assert.equal(await styleOf(inReply('blockquote'), 'borderRightWidth'), '3px');
    });

    it("is that of each line of the user's message", async () => {
      await panel.open({ list: [exchange(1, `English.\n${HEBREW}`)] });
      assert.deepEqual(await stopsAtLeft(panel.questions), [false, true]);
    });

    it('is that of each line in the box', async () => {
      await panel.open();
      await panel.box.fill(`English.\n${HEBREW}`);
      const caretAfterClickAtLeft = async (y) => {
        await panel.box.click({ position: { x: 3, y } });
        return panel.box.evaluate((box) => box.selectionStart);
      };
      assert.equal(await caretAfterClickAtLeft(16), 0);
      assert.equal(await caretAfterClickAtLeft(36), `English.\n${HEBREW}`.length);
    });
  });

  describe('tables', () => {
    const rows = (first, count) =>
      Array.from(
        { length: count },
        (_, n) => `| ${first + n} | **some** words in the second cell | $5 |\n`,
      ).join('');

    it('shows 800 rows as one table, and keeps them as more arrive', async () => {
      await panel.open({
        list: [exchange(1, 'Hello', streaming(`| n | a | b |\n|-|-|-|\n${rows(0, 800)}`))],
      });
      const early = await inReply('tbody tr').nth(790).elementHandle();
      await panel.tell(delta('e1', `${rows(800, 5)}\nDone.`));
      await inReply('p').waitFor();
      const numbers = await inReply('td:first-child').allTextContents();
      assert.deepEqual(numbers.map(Number), [...Array(805).keys()]);
      assert.equal(await inReply('table').count(), 1);
      assert.ok(await early.evaluate((row) => row.isConnected));
    });

    it('wraps three columns of prose to fit 300 pixels, and breaks a line at <br>', async () => {
      await show(
        '|Way|Good|Bad|\n|-|-|-|\n| Keep it all in a file | It is easy to read by hand, and to copy | Slow<br>Large |',
      );
      await panel.page.setViewportSize({ width: 300, height: 700 });
      assert.ok(await inReply('.table').evaluate((table) => table.scrollWidth <= table.clientWidth));
      assert.equal(await inReply('td br').count(), 1);
    });

    it('scrolls a wide table sideways at 300 pixels, with low rows', async () => {
      const row = `|${' a cell with several ordinary words in it, as models write |'.repeat(5)}\n`;
      await show(`${row}|-|-|-|-|-|\n${row}`);
      await panel.page.setViewportSize({ width: 300, height: 700 });
      assert.ok((await inReply('tbody tr').boundingBox()).height < 70);
      assert.ok(await inReply('.table').evaluate((table) => table.scrollWidth > table.clientWidth));
    });
  });

  it('folds a pasted log into a fixed-width block, and keeps the question in view', async () => {
    const text = `Why does this fail?\n${SAMPLE_LOG}\nAny idea?`;
    await panel.open({ list: [exchange(1, text)] });
    assert.deepEqual((await panel.questions.innerText()).split(/\n+/), ['Why does this fail?', 'Any idea?']);
    assert.equal(await panel.questions.textContent(), text);
    await panel.questions.locator('summary').click();
    const block = panel.questions.locator('pre');
    assert.equal((await block.innerText()).trim(), SAMPLE_LOG);
    assert.match(await styleOf(block, 'fontFamily'), /monospace/);
  });

  it('passes axe in every theme, and fits 250 pixels', async () => {
    await panel.open({ list: [exchange(1, `Why?\n${SAMPLE_LOG}`, SAMPLE_REPLY)] });
    await panel.page.setViewportSize({ width: 250, height: 3000 });
    for (const selector of ['img', 'math', '.hljs-addition', '.not-drawn'])
      await inReply(selector).first().waitFor();
    await panel.questions.locator('summary').click();
    await panel.button('Show source').first().click();
    await panel.page.evaluate(axe.source);
    for (const theme of THEMES) {
      await setTheme(theme);
      const { violations } = await panel.page.evaluate(() =>
        window.axe.run({ rules: { 'page-has-heading-one': { enabled: false } } }),
      );
      assert.deepEqual(
        violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${theme}: ${id} at ${target}`)),
        [],
      );
    }
    assert.ok(await panel.page.locator('.item').evaluate((item) => item.scrollWidth <= item.clientWidth));
  });
});
