// The chat beside a real repository: attachments, tools, secrets, and code that goes back to the editor.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { filesHolding, storesHolding } from '../support/editor/traces.mjs';
import { until } from '../support/editor/until.mjs';
import { allText, journey, spoken } from '../support/journey.mjs';

const STYLE = ['.title {', '  colr: red;', '}', ''];
const FILES = {
  'AGENTS.md': 'Indent with two spaces.\n',
  '.gitignore': 'build/\n',
  'build/style.css': '.ignored { colr: blue; }\n',
  'style.css': STYLE.join('\n'),
  'docs/long.txt': Array.from({ length: 200 }, (_, index) => `Line ${index + 1}\n`).join(''),
  'icon.png': fs.readFileSync(path.join(ROOT, 'media', 'icon.png')),
};

describe('The workspace in the editor', () => {
  const scene = journey({ files: FILES, prepare: (folder, editor) => editor.makeRepository(folder) });
  const press = (keys) => scene.window.page.keyboard.press(keys);
  const codeIs = (lines) =>
    until(`the editor to show ${lines}`, async () => `${await scene.window.codeLines()}` === `${lines}`);

  it('attaches a selection and the problems, lets the model search and read, inserts its code and undoes that', async () => {
    const { user, window } = scene;
    await window.openFile('style.css');
    await window.page.locator('.squiggly-warning').waitFor();
    await window.code.getByText('colr').click();
    await press('ControlOrMeta+L');
    await press('ControlOrMeta+Alt+Comma');
    await user.chip('style.css:2').waitFor();
    await user.boxHasFocus();
    await window.page.keyboard.type('@prob');
    await user.panel.getByRole('option', { name: /problems/ }).waitFor();
    await press('Enter');
    await user.chip('problems').waitFor();

    const request = await user.say(
      'Fix this',
      { tools: [{ name: 'search_workspace', input: { query: 'colr' } }] },
      { tools: [{ name: 'read_file', input: { path: 'style.css' } }] },
      '```css\n  color: red;\n```',
    );
    const [asked, , found, , read] = request.messages.map((turn) => allText({ messages: [turn] }));
    assert.match(asked, /colr: red;[^]*Unknown property: 'colr'/);
    assert.match(found, /style\.css:2/);
    assert.doesNotMatch(found, /ignored/);
    assert.match(read, /1\W+title \{/);

    await user.press('Insert at cursor', user.replies.locator('.code-block'));
    await codeIs(STYLE.with(1, '  color: red;'));
    await user.log.getByText('Applied to style.css').waitFor();
    await press('ControlOrMeta+Z');
    await codeIs(STYLE);
  });

  it('compares code with the file, and opens it as a new file', async () => {
    const { user, window } = scene;
    await window.openFile('style.css');
    await user.say('A new style', '```css\n.fresh {}\n```');
    await user.press('Compare', user.replies.locator('.code-block'));
    await window.activeTab.filter({ hasText: "↔ Cairn's code" }).waitFor();
    await window.page.locator('.monaco-diff-editor .modified').getByText('.fresh').waitFor();

    await user.press('New file', user.replies.locator('.code-block'));
    await window.activeTab.filter({ hasText: 'Untitled-1' }).waitFor();
    await until('the code to show', async () => (await window.codeLines())[0] === '.fresh {}');
    await window.page.locator('#status\\.editor\\.mode').filter({ hasText: 'CSS' }).waitFor();
    await window.command('View: Revert and Close Editor');
    // While a comparison is open, Go to File also lists its sides under the file's name.
    const comparison = window.activeTab.filter({ hasText: "↔ Cairn's code" });
    await comparison.click({ button: 'middle' });
    await comparison.waitFor({ state: 'detached' });
  });

  it('opens a path in a reply at its line', async () => {
    const { user, window } = scene;
    await user.say('Where?', 'See `docs/long.txt:150`.');
    await user.replies.getByRole('link').click();
    await window.activeTab.filter({ hasText: 'long.txt' }).waitFor();
    await window.page.locator('.statusbar').getByText('Ln 150, Col 1').waitFor();
  });

  it('opens the chat, and adds the file, by their keys', async () => {
    const { user, window } = scene;
    await window.openFile('style.css');
    await window.code.click();
    await press('ControlOrMeta+B');
    await window.sideBar.waitFor({ state: 'hidden' });
    await press('ControlOrMeta+Alt+Semicolon');
    await user.boxHasFocus();

    await window.code.click();
    await press('ControlOrMeta+Alt+Comma');
    await user.chip('style.css').waitFor();
    assert.match(allText(await user.say('The whole file')), /\.title \{\n {2}colr: red;\n\}/);
  });

  it('asks before a secret is stored or sent', async () => {
    const { user, window, editor, api } = scene;
    const token = ['ghp', 'Zq8Lm3Vx7Rt2Kd9Wb4Hn6Yc1Fs5Jg0PaEu3T'].join('_');
    const message = `Why is ${token} refused?`;
    await user.type(message);
    assert.match(await window.answerModal('Cancel'), /Line 1 of the message/);
    await user.boxHolds(message);
    assert.equal(api.requests.length, 0);

    await user.box.press('Enter');
    const request = await user.requestAfter(() => window.answerModal('Mask'));
    assert.match(spoken(request)[0], /^Why is .+ refused\?$/);
    assert.ok(!JSON.stringify(request).includes(token));
    await until('the state to be saved', async () => (await storesHolding(window, 'refused?')).length > 0);
    assert.deepEqual([...filesHolding(editor, token), ...(await storesHolding(window, token))], []);
  });

  it('sends AGENTS.md, and offers a change to it', async () => {
    const { user, window } = scene;
    assert.match(allText(await user.say('First')), /Indent with two spaces\./);
    await user.log.getByText('AGENTS.md').first().waitFor();

    fs.writeFileSync(path.join(window.folder, 'AGENTS.md'), 'Indent with tabs.\n');
    await user.button('Use the New Version').waitFor();
    assert.doesNotMatch(allText(await user.say('Second')), /tabs/);
    await user.button('Use the New Version').click();
    assert.match(allText(await user.say('Third')), /Indent with tabs\./);
  });

  it('adds an image from its tab, even while the view is hidden', async () => {
    const { user, window } = scene;
    await window.openFile('icon.png');
    await window.command('View: Show Explorer');
    await window.command('Cairn: Add File to Chat');
    await user.chip('icon.png').waitFor();
    await user.boxHasFocus();
    await window.command('View: Close All Editors');
    await user.chip('icon.png').getByRole('button').first().click();
    const viewer = window.page.frameLocator('iframe.webview.ready[src*="media-preview"]');
    await viewer.frameLocator('#active-frame').locator('body.ready img').waitFor();
    const { messages } = await user.say('What is this?');
    const { source } = messages[0].content.find(({ type }) => type === 'image');
    assert.equal(source.media_type, 'image/png');
    assert.equal(Buffer.from(source.data, 'base64').toString('latin1', 1, 4), 'PNG');
  });
});
