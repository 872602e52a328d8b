import assert from 'node:assert/strict';
import { usePanel } from './support/panel.mjs';
import { snapshot, status } from './support/views.mjs';

const CHIP = { name: 'src/a.ts', kind: 'text', tokens: 40 };

describe('the message box', () => {
  const panel = usePanel();
  const lastDraft = async () => (await panel.take('draft')).at(-1)?.text;

  async function send(text) {
    await panel.box.fill(text);
    await panel.take();
    await panel.box.press('Enter');
    return panel.next('send');
  }

  it('sends on Enter, adds a line on Shift+Enter, and saves the draft at every change', async () => {
    await panel.open();
    for (const key of ['a', 'Shift+Enter', 'b', 'Enter']) await panel.box.press(key);
    assert.deepEqual(
      (await panel.take()).map(({ type, text }) => [type, text]),
      [
        ['draft', 'a'],
        ['draft', 'a\n'],
        ['draft', 'a\nb'],
        ['send', 'a\nb'],
      ],
    );
    assert.equal(await panel.box.inputValue(), '');
  });

  it("does not take a sent text back from the host's copy of the draft", async () => {
    await panel.open();
    const { token } = await send('Sum it up');
    await panel.tell({ type: 'draft', text: 'Sum it up' }, { type: 'send-result', token, accepted: true });
    assert.equal(await panel.box.inputValue(), '');
  });

  it('runs a command from Send as from Enter', async () => {
    await panel.open();
    await panel.box.fill('/remember we use tabs');
    assert.deepEqual((await panel.press('Send')).at(-1), {
      type: 'slash',
      command: 'remember',
      text: 'we use tabs',
    });
  });

  it('takes a double click on a button for one click', async () => {
    await panel.open();
    await panel.tell(status({ attachments: [CHIP] }));
    await panel.page.getByRole('button', { name: /^Remove/ }).dblclick();
    assert.equal((await panel.take('remove-attachment')).length, 1);
  });

  it('sends a blank message only with attachments, and only once', async () => {
    await panel.open();
    await panel.box.fill(' \n ');
    await panel.box.press('Enter');
    assert.deepEqual(await panel.take('send'), []);
    await panel.tell(status({ attachments: [CHIP] }));
    await panel.box.press('Enter');
    await panel.box.press('Enter');
    assert.equal((await panel.take('send')).length, 1);
  });

  it('does not send on the Enter that accepts a composition', async () => {
    await panel.open();
    await panel.box.focus();
    const input = await panel.page.context().newCDPSession(panel.page);
    await input.send('Input.imeSetComposition', { text: 'とうきょう', selectionStart: 5, selectionEnd: 5 });
    await input.send('Input.dispatchKeyEvent', {
      type: 'rawKeyDown',
      key: 'Enter',
      windowsVirtualKeyCode: 13,
    });
    await input.send('Input.insertText', { text: '東京' });
    assert.deepEqual(await panel.take('send'), []);
    await panel.box.press('Enter');
    assert.equal((await panel.next('send')).text, '東京');
  });

  it('empties the saved draft only when the send is accepted', async () => {
    await panel.open();
    const { token } = await send('why is List<Item> empty');
    assert.equal(await lastDraft(), undefined);
    await panel.tell({ type: 'send-result', token, accepted: true });
    assert.equal(await lastDraft(), '');
  });

  it('shows a slow send as waiting, and puts a refused one back before what was typed since', async () => {
    await panel.open();
    const { token } = await send('too large');
    await panel.page.getByRole('region', { name: 'Queue' }).getByText('too large').waitFor();
    await panel.box.fill('next');
    assert.equal(await lastDraft(), 'too large\n\nnext');
    await panel.tell({ type: 'send-result', token, accepted: false });
    assert.equal(await panel.box.inputValue(), 'too large\n\nnext');
    assert.equal(await panel.page.getByRole('region', { name: 'Queue' }).count(), 0);
  });

  it('offers both Send and Stop while a reply streams', async () => {
    await panel.open({ busy: true, draft: 'and then' });
    assert.equal((await panel.press('Send'))[0].text, 'and then');
    assert.deepEqual(await panel.press('Stop'), [{ type: 'stop' }]);
    assert.equal(await panel.focusedName(), 'Message');
  });

  it('works before the host answers, and keeps both that text and the saved draft', async () => {
    await panel.load();
    await panel.box.fill('early');
    await panel.tell(...snapshot({ conversation: '' }));
    await panel.tell(...snapshot({ draft: 'one\ntwo\nthree' }));
    assert.equal(await panel.box.inputValue(), 'one\ntwo\nthree\n\nearly');
    assert.equal(await lastDraft(), 'one\ntwo\nthree\n\nearly');
  });

  it('gives each conversation its own draft, and keeps newer text when the state is sent again', async () => {
    await panel.open();
    await panel.box.fill('newer');
    await panel.tell(...snapshot({ draft: 'new' }));
    assert.equal(await panel.box.inputValue(), 'newer');
    await panel.tell(...snapshot({ conversation: 'c2', draft: 'other' }), {
      type: 'restore-text',
      text: 'back',
    });
    assert.deepEqual((await panel.take('draft')).at(-1), {
      type: 'draft',
      text: 'back\n\nother',
    });
    assert.equal(panel.addressee, 'c2');
  });

  it('keeps a send that is answered after a switch out of the other conversation', async () => {
    await panel.open();
    const { token } = await send('for the first');
    assert.equal(panel.addressee, 'c1');
    await panel.tell(...snapshot({ conversation: 'c2', draft: 'other' }));
    await panel.tell({ type: 'send-result', token, accepted: false });
    assert.deepEqual([await panel.box.inputValue(), await panel.take('draft')], ['other', []]);
  });

  it('returns a slow send to the box only when the host has let go of it', async () => {
    await panel.open();
    const { token } = await send('slow');
    assert.deepEqual(await panel.press('Return to the box'), [{ type: 'withdraw', token }]);
    assert.equal(await panel.box.inputValue(), '');
    await panel.tell({ type: 'send-result', token, accepted: false });
    assert.equal(await panel.box.inputValue(), 'slow');
  });

  it('stops a reply on Escape, and does nothing when none runs', async () => {
    await panel.open();
    await panel.box.press('Escape');
    await panel.tell({ type: 'status', status: { busy: true } });
    await panel.box.press('Escape');
    assert.equal((await panel.take('stop')).length, 1);
  });

  it('walks earlier messages with Up and Down, but never over typed text', async () => {
    await panel.open();
    for (const [key, back, text, shown] of [
      ['ArrowUp', 1, 'second', 'second'],
      ['ArrowUp', 2, 'first', 'first'],
      ['ArrowUp', 3, null, 'first'],
      ['ArrowDown', 1, 'second', 'second'],
    ]) {
      await panel.box.press(key);
      assert.equal((await panel.next('earlier-message')).back, back);
      await panel.tell({ type: 'earlier-message', back, text });
      assert.equal(await panel.box.inputValue(), shown);
    }
    await panel.box.press('ArrowDown');
    assert.equal(await panel.box.inputValue(), '');
    await panel.box.fill('mine');
    await panel.box.press('ArrowUp');
    assert.deepEqual(await panel.take('earlier-message'), []);
  });

  describe('completing @', () => {
    const answer = (query, ...values) =>
      panel.tell({
        type: 'completions',
        query,
        mentions: values.map((value) => ({ value, detail: '', needsChoice: value === 'history' })),
      });

    it('chooses by keyboard in the middle of the text', async () => {
      await panel.open({ draft: 'see  now' });
      await panel.box.evaluate((box) => (box.focus(), box.setSelectionRange(4, 4)));
      await panel.page.keyboard.type('@s');
      await answer('s', 'src/a.ts', 'src/b.ts');
      await panel.box.press('ArrowDown');
      await panel.box.press('ArrowDown');
      const active = await panel.page.getByRole('option', { name: 'src/b.ts' }).getAttribute('id');
      assert.equal(await panel.box.getAttribute('aria-activedescendant'), active);
      await panel.box.press('Enter');
      await panel.page.keyboard.type('right ');
      assert.equal(await panel.box.inputValue(), 'see @src/b.ts right now');
      assert.equal((await panel.next('attach-mention')).value, 'src/b.ts');
      assert.deepEqual(await panel.take('send'), []);
    });

    it('waits for the list that fits the text when the user is ahead of it', async () => {
      await panel.open();
      await panel.box.fill('@');
      await answer('', 'a.ts', 'problems');
      await panel.page.keyboard.type('pro\n');
      await answer('p', 'package.json');
      await answer('pro', 'problems');
      assert.equal(await panel.box.inputValue(), '@problems ');
    });

    it('attaches exact names that are typed straight through, but never the history, before the message leaves', async () => {
      await panel.open();
      await panel.box.pressSequentially('fix @history, @al and @walk.mjs\n');
      await answer('history', 'history', 'src/history.ts');
      for (const query of ['al', 'al and']) await answer(query, 'lib/walk.mjs');
      await answer('walk.mjs', 'lib/walk.mjs');
      const posted = (await panel.take()).filter(({ type }) => type === 'attach-mention' || type === 'send');
      assert.deepEqual(
        posted.map(({ value, text }) => value ?? text),
        ['lib/walk.mjs', 'fix @history, @al and @walk.mjs'],
      );
    });

    for (const [name, file] of [
      ['al', 'walk.mjs'],
      ['sam', 'src/sample.ts'],
    ]) {
      it(`sends "thanks @${name}" on Enter, without ${file}`, async () => {
        await panel.open();
        await panel.box.pressSequentially(`thanks @${name}`);
        await answer(name, file);
        await panel.box.press('Enter');
        await answer(name, file);
        const posted = (await panel.take()).filter(
          ({ type }) => type === 'attach-mention' || type === 'send',
        );
        assert.deepEqual(
          posted.map(({ text }) => text),
          [`thanks @${name}`],
        );
      });
    }

    for (const [text, query, value] of [
      ['看看@tides', 'tides', 'tides.md'],
      ['see @Trip Notes/day', 'Trip Notes/day', 'Trip Notes/day 1.md'],
    ]) {
      it(`lists and chooses for ${text}`, async () => {
        await panel.open();
        await panel.box.pressSequentially(text);
        await answer(query, value);
        await panel.box.press('Enter');
        assert.equal((await panel.next('attach-mention')).value, value);
        assert.equal(await panel.box.inputValue(), `${text.replace(query, value)} `);
      });
    }

    it('closes on Escape, and leaves mail addresses alone', async () => {
      await panel.open();
      await panel.box.fill('me@example');
      assert.deepEqual(await panel.take('complete'), []);
      await panel.box.fill('@a');
      await answer('a', 'a.ts');
      await panel.box.press('Escape');
      await panel.box.press('Enter');
      assert.equal((await panel.next('send')).text, '@a');
    });
  });

  it('opens and removes attachments', async () => {
    await panel.open({ attachments: [CHIP, { ...CHIP, name: 'b.ts' }] });
    await panel.page.getByRole('button', { name: /^b\.ts/ }).click();
    assert.deepEqual(await panel.take(), [{ type: 'open-attachment', id: null, index: 1 }]);
    assert.deepEqual(await panel.press('Remove b.ts'), [{ type: 'remove-attachment', index: 1 }]);
  });

  it('adds the typed bytes to the meter, as an estimate', async () => {
    await panel.open();
    const meter = panel.page.getByRole('meter', { name: 'Context' });
    assert.equal(await meter.getAttribute('aria-valuetext'), '1,200 of 150,000 tokens');
    await panel.box.fill('東'.repeat(100));
    assert.equal(await meter.getAttribute('aria-valuenow'), '1290');
    assert.match(await meter.textContent(), /^~1\.29k/);
    assert.deepEqual(await panel.press('claude-sonnet-5-6'), [{ type: 'action', action: 'selectModel' }]);
    await panel.press('Usage details');
    assert.deepEqual(await panel.press('Show Context'), [{ type: 'action', action: 'context' }]);
  });

  describe('images', () => {
    /** A PNG in base64. Noise cannot be compressed. */
    const png = (width, height, isNoise = false) =>
      panel.page.evaluate(
        ([width, height, isNoise]) => {
          const canvas = Object.assign(document.createElement('canvas'), { width, height });
          const pixels = new ImageData(width, height);
          let seed = 1;
          for (let index = 0; isNoise && index < pixels.data.length; index++) {
            seed = (seed * 48271) % 2147483647;
            pixels.data[index] = index % 4 === 3 ? 255 : seed & 255;
          }
          canvas.getContext('2d').putImageData(pixels, 0, 0);
          return canvas.toDataURL().split(',')[1];
        },
        [width, height, isNoise],
      );

    it('resizes a pasted strip, and attaches it before a send that follows at once', async () => {
      await panel.open({ draft: 'look' });
      await panel.box.evaluate(
        (box, data) => {
          const clipboardData = new DataTransfer();
          const bytes = Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0));
          clipboardData.items.add(new File([bytes], 'strip.png', { type: 'image/png' }));
          box.dispatchEvent(new ClipboardEvent('paste', { clipboardData }));
          box.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter' }));
        },
        await png(9000, 2),
      );
      await panel.page.waitForFunction(() => window.intents.length === 2);
      const [{ image }, sent] = await panel.take();
      assert.deepEqual(
        [image.width, image.height, image.mediaType, sent.type],
        [1568, 1, 'image/png', 'send'],
      );
    });

    it('keeps a small image as it is, under the type of its bytes', async () => {
      await panel.open();
      const data = await png(20, 10);
      const [chooser] = await Promise.all([
        panel.page.waitForEvent('filechooser'),
        panel.press('Attach image'),
      ]);
      await chooser.setFiles({ name: 'a.jpg', mimeType: 'image/jpeg', buffer: Buffer.from(data, 'base64') });
      assert.deepEqual((await panel.next('attach-image')).image, {
        kind: 'image',
        name: 'a.jpg',
        mediaType: 'image/png',
        data,
        width: 20,
        height: 10,
      });
    });

    it('brings a heavy image under a megabyte, and reports one that it cannot read', async () => {
      await panel.open();
      await panel.tell(
        { type: 'raw-image', name: 'broken.png', data: btoa('not an image') },
        { type: 'raw-image', name: 'noise.png', data: await png(700, 700, true) },
      );
      assert.equal((await panel.next('image-unreadable')).name, 'broken.png');
      const { image } = await panel.next('attach-image');
      assert.equal(image.mediaType, 'image/jpeg');
      assert.ok(image.data.length <= 1_000_000);
    });
  });
});

// A page of its own, since a clock cannot be taken out again.
describe('a name whose look-up never answers', () => {
  const panel = usePanel();

  it('keeps the message in the box with a notice, and sends it on the next Enter', async () => {
    await panel.page.clock.install();
    await panel.open();
    await panel.box.pressSequentially('review @diff\n');
    await panel.page.clock.fastForward(5000);
    await panel.page.getByText('@diff could not be looked up in time').waitFor();
    assert.deepEqual([await panel.box.inputValue(), await panel.take('send')], ['review @diff', []]);
    await panel.box.press('Enter');
    assert.equal((await panel.next('send')).text, 'review @diff');
  });
});
