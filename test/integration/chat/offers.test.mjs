import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { attach } from '../../../src/chat/view/view-actions.ts';
import { selectionIn } from '../../../src/core/prompt/selection.ts';
import { chatScene, storedText, turnsOf } from '../../support/chat-scene.mjs';

const SECRET = ['ghp', '_', 'Zx8Kq2Lm9Vb4Nc7Rt1Yw5Hd3Fs6Gj0Pa8UeQ'].join('');

describe('what the editor offers', () => {
  const scene = chatScene();
  const lastTurn = () => turnsOf(scene.sent).at(-1)[1];
  async function lookAt(window, name, selected, text = `const ${selected ?? 'heron'} = 1;\n`) {
    const file = path.join(scene.folder, name);
    fs.writeFileSync(file, text);
    const selection = selected && {
      lines: '1',
      ...selectionIn(text, [
        { start: text.indexOf(selected), end: text.indexOf(selected) + selected.length },
      ]),
    };
    window.files.state.active = {
      path: file,
      selection,
      visible: { lines: '1-40', read: () => ({ text: 'in view' }) },
      text: () => text,
    };
    await window.session.offers.refresh();
    await window.drawn();
  }

  it('sends the path and the lines in view, and again only after a change', async () => {
    const window = await scene.open();
    await lookAt(window, 'a.js');
    await window.do({ type: 'action', action: 'context' });
    assert.match(window.screen.preview.sent.at(-1).label, /a\.js from the editor/);
    await window.say('what does this do?');
    assert.match(lastTurn(), /name="a\.js".*lines 1-40/s);
    assert.doesNotMatch(lastTurn(), /heron/);
    await window.say('and?');
    assert.deepEqual([lastTurn(), window.status.activeFile.remark], ['and?', 'name only']);

    await lookAt(window, 'a.js', 'heron');
    await window.say('this?');
    assert.match(lastTurn(), /name="a\.js:1".*heron/s);
    assert.equal(window.status.activeFile.remark, 'already sent');
    await window.do({ type: 'take-back' });
    assert.deepEqual(window.status.attachments, []);
    await window.say('this one?');
    assert.match(lastTurn(), /heron/);
  });

  it('gives a model without tools the text, or of a long file the lines in view', async () => {
    const window = await scene.open();
    window.session.inputs.refusals.features.add('tools');
    await lookAt(window, 'a.js');
    await window.say('one');
    assert.match(lastTurn(), /const heron/);
    await lookAt(window, 'b.js', undefined, 'line\n'.repeat(9000));
    await window.say('two');
    assert.match(lastTurn(), /those lines\.\]\nin view\n<\/attachment>/);
  });

  it('stays dropped until the user selects something or opens another file', async () => {
    const window = await scene.open();
    await lookAt(window, 'a.js');
    await window.do({ type: 'offer', how: 'drop-file' });
    for (const text of ['one', 'two']) await window.say(text);
    assert.deepEqual([/a\.js/.test(scene.sentText), window.status.activeFile], [false, null]);
    await lookAt(window, 'a.js', 'heron');
    assert.equal(window.status.activeFile.name, 'a.js:1');
    await window.change({ 'context.editor': false });
    await window.say('three');
    assert.deepEqual([lastTurn(), window.status.activeFile], ['three', null]);
  });

  it('stays dropped over a reload', async () => {
    let window = await scene.open();
    await lookAt(window, 'a.js', 'heron');
    await window.do({ type: 'offer', how: 'drop-file' });
    window = await scene.reload(window);
    await lookAt(window, 'a.js', 'heron');
    await window.say('one');
    assert.doesNotMatch(scene.sentText, /a\.js|heron/);
  });

  const rows = (from, to) =>
    Array.from({ length: to - from }, (_, n) => `${from + n},ann${from + n},Xk${from + n}!pw9z\n`).join('');
  for (const [what, text, selected] of [
    ['rows far under a password column', `id,user,password\n${rows(0, 3000)}`, rows(2000, 2002)],
    ['only the value of a password', 'db:\n  password: "Xk2000!pw9z"\n', 'Xk2000!pw9z'],
  ]) {
    it(`asks about a selection of ${what}, and can mask it`, async () => {
      const window = await scene.open();
      window.answers.secrets = 'mask';
      await lookAt(window, 'users.csv', selected, text);
      await window.say('these?');
      await window.store.flush();
      assert.deepEqual(
        window.asked.map(([name]) => name),
        ['askAboutSecrets'],
      );
      assert.match(lastTurn(), /\[masked\]/);
      assert.doesNotMatch(scene.sentText + storedText(scene.root), /pw9z/);
    });
  }

  it('never sends a withheld file, even one that became so a moment ago', async () => {
    const window = await scene.open();
    for (const name of ['.env', '../outside.js']) {
      await lookAt(window, name, 'heron');
      assert.equal(window.status.activeFile, null);
    }
    await lookAt(window, 'a.js', 'heron');
    fs.writeFileSync(path.join(scene.folder, '.gitignore'), 'a.js\n');
    await window.say('one');
    assert.equal(lastTurn(), 'one');
  });

  it('asks once about a secret in the selection', async () => {
    const window = await scene.open();
    window.answers.secrets = 'mask';
    await lookAt(window, 'a.js', `token = "${SECRET}"`);
    for (const text of ['one', 'two']) await window.say(text);
    assert.deepEqual([window.asked.length, scene.sentText.includes(SECRET)], [1, false]);
    assert.match(scene.sentText, /\[masked\]/);
  });

  it('does not offer again a selection that was attached by hand', async () => {
    const window = await scene.open();
    await lookAt(window, 'a.js', 'kestrel');
    const attachment = { kind: 'text', name: 'a.js:1', text: 'kestrel' };
    await attach(window.view, window.session, () => [{ kind: 'attachment', attachment, isExcerpt: true }]);
    await window.say('one');
    await window.say('two');
    assert.equal(scene.sentText.match(/kestrel/g).length, 1);
  });

  it('sends a failed command only when clicked: clean, masked, and with its end', async () => {
    const window = await scene.open();
    const output = `FIRST\r\n${'passing ✓\r\n'.repeat(9000)}\x1b[31mAssertionError\x1b[0m ${SECRET}\r\n`;
    window.files.state.terminal.failure = { command: 'npm test', output, isCut: false, exitCode: 1 };
    await window.say('one');
    await window.store.flush();
    assert.equal(window.status.failedCommand, 'npm test');
    assert.doesNotMatch(scene.sentText + storedText(scene.root), /AssertionError/);
    await window.do({ type: 'offer', how: 'attach-command' });
    await window.say('why?');
    assert.match(
      lastTurn(),
      /\$ npm test\nFIRST\n[^]*lines left out\]\npassing ✓\n[^]*\nAssertionError \[masked\]\n\[Exit code 1\.\]/,
    );
    assert.equal(window.exchanges[1].attachments[0].remark, 'cut to fit');
  });

  it('says what to do when it has seen no command', async () => {
    const window = await scene.open();
    await window.do({ type: 'attach-mention', value: 'terminal' });
    assert.match(window.status.alert.text, /shell integration.*Select the text/);
  });

  it('keeps two selections of one line, and the same one once', async () => {
    const window = await scene.open();
    const selection = (text) => ({
      kind: 'attachment',
      attachment: { kind: 'text', name: 'a.js:1', text },
      isExcerpt: true,
    });
    await attach(window.view, window.session, () => ['left', 'right', 'right'].map(selection));
    await window.say('compare');
    assert.deepEqual(lastTurn().match(/left|right/g), ['left', 'right']);
  });
});
