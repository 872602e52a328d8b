// The main job on the installed extension: chatting, coming back, exporting and clearing.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { cairnLog, filesHolding, storesHolding } from '../support/editor/traces.mjs';
import { until } from '../support/editor/until.mjs';
import { journey, spoken } from '../support/journey.mjs';

describe('Chatting in the editor', () => {
  const scene = journey();

  it('opens with under 200 KB of script, and says hello in under 6,000 bytes', async () => {
    const { user, window, api } = scene;
    const request = await user.say('hello');
    assert.ok(request.tools.some(({ name }) => name === 'propose_edit'));
    assert.ok(api.requests[0].bytes < 6000, `${api.requests[0].bytes} bytes`);

    const frame = await window.panelFrame();
    const loaded = await frame.evaluate(() =>
      performance.getEntriesByType('resource').map(({ name }) => name),
    );
    const scripts = loaded.map((url) => path.basename(url)).filter((name) => name.endsWith('.js'));
    const sizes = scripts.map((name) => fs.statSync(path.join(ROOT, 'dist', 'webview', name)).size);
    const total = sizes.reduce((sum, size) => sum + size, 0);
    assert.ok(scripts.includes('main.js'));
    assert.ok(total < 200_000, `${total} bytes in ${scripts.join(', ')}`);
  });

  it('goes on after Reload Window as if nothing had happened', async () => {
    const { user, window } = scene;
    await user.say('One', 'Uno');
    await user.say('Two', 'Dos');
    const before = await user.say('Three', 'Tres');
    await window.reload();
    await user.replies.filter({ hasText: 'Tres' }).waitFor();
    assert.deepEqual(await user.questions.allTextContents(), ['One', 'Two', 'Three']);

    const request = await user.say('Four');
    assert.deepEqual(spoken(request), ['One', 'Uno', 'Two', 'Dos', 'Three', 'Tres', 'Four']);
    const unmarked = (body) =>
      JSON.stringify(body, (key, value) => (key === 'cache_control' ? undefined : value));
    assert.equal(unmarked({ ...request, messages: request.messages.slice(0, -2) }), unmarked(before));
  });

  it('keeps the draft, and goes on with the reply, while the view is hidden', async () => {
    const { user, window, api } = scene;
    const gate = await user.beginReply('Tell me', 'The first half', ' and the second.');
    await user.box.pressSequentially('Half a thought');
    await window.page.keyboard.press('ControlOrMeta+Shift+E');
    await window.page.locator('iframe.webview').waitFor({ state: 'detached' });
    gate.release();
    await api.requests[0].closed;

    await window.openChat();
    await user.replies.filter({ hasText: 'The first half and the second.' }).waitFor();
    await user.boxHolds('Half a thought');
    await user.boxHasFocus();
  });

  it('keeps the text so far and pauses the queue when the host is killed in mid-reply', async () => {
    const { user, window, editor, api } = scene;
    await user.say('Before', 'Fine');
    await user.beginReply('Explain', 'Words before the crash', ' and words never sent.');
    await user.type('Waiting its turn');
    for (const text of ['Words before the crash', 'Waiting its turn']) {
      await until(`"${text}" to be saved`, () => filesHolding(editor, text).length > 0);
    }
    await window.crashAndRecover();

    await user.replies.filter({ hasText: 'Words before the crash' }).waitFor();
    await user.button('Resume').waitFor();
    assert.equal(api.requests.length, 2, 'Nothing is sent unasked.');
    const request = await user.requestAfter(() => user.button('Resume').click());
    assert.deepEqual(spoken(request).slice(0, 2), ['Before', 'Fine']);
    assert.match(JSON.stringify(request.messages.slice(2)), /"Explain".*"Waiting its turn"/);
    assert.deepEqual(await user.questions.allTextContents(), ['Before', 'Explain', 'Waiting its turn']);
  });

  it('suggests a restart at the tenth exchange, and leaves the focus in the box', async () => {
    const { user } = scene;
    for (let turn = 1; turn < 10; turn++) await user.say(`Question ${turn}`);
    assert.equal(await user.card.count(), 0);
    await user.say('Question 10');
    assert.match(await user.card.innerText(), /10 exchanges/);
    await user.boxHasFocus();

    await user.button('Start empty').click();
    await user.questions.first().waitFor({ state: 'detached' });
    assert.deepEqual(spoken(await user.say('Afresh')), ['Afresh']);
  });

  it('copies code to the clipboard with its tabs', async () => {
    const { user, window } = scene;
    const code = 'all:\n\tcc -o a a.c\n\t\t# <b> &amp; "quoted"';
    await user.say('A makefile, please', `\`\`\`make\n${code}\n\`\`\``);
    const copied = await window.copiedBy(() => user.press('Copy code', user.replies.locator('.code-block')));
    assert.equal(copied.trimEnd(), code);
  });

  it('fetches no image that a message names', async () => {
    const { user, window, api } = scene;
    const images = `![one](${api.url}/one.png) <img src="${api.url}/two.png">`;
    await user.say(images, `${images} [run](command:workbench.action.closeSidebar)`);
    assert.equal(await user.log.locator('img, a[href^="command"]').count(), 0);

    // Were one to get into the page, the page's policy would stop it.
    const frame = await window.panelFrame();
    const broken = await frame.evaluate(
      (url) =>
        new Promise((resolve) => {
          document.addEventListener('securitypolicyviolation', (event) => resolve(event.violatedDirective));
          new Image().src = url;
        }),
      `${api.url}/three.png`,
    );
    assert.equal(broken, 'img-src');
    const fetched = api.otherRequests.filter((request) => request.path.endsWith('.png'));
    assert.deepEqual(fetched, []);
  });

  it('exports Markdown and JSON', async () => {
    const { user, window } = scene;
    await user.say('Où est le café?', 'Près du `pont`.');
    const exported = async (name, format) => {
      await user.exportTo(path.join(window.folder, name), format);
      assert.match(await window.notification(name), /^Exported 1 conversation to/);
      return fs.readFileSync(path.join(window.folder, name), 'utf8');
    };
    assert.match(await exported('chat.md', 'Markdown'), /Où est le café\?[^]*Près du `pont`\./);
    const { conversations } = JSON.parse(await exported('chat.json', 'JSON'));
    assert.equal(conversations.length, 1);
    assert.equal(conversations[0].entries.find(({ type }) => type === 'message').text, 'Où est le café?');
  });

  it('says why an export failed, and leaves the existing file as it was', async () => {
    const { user, window, editor } = scene;
    const link = path.join(editor.makeFolder(), 'notes.md');
    fs.symlinkSync(fileWithNoRoomBeside(editor.makeFolder(), 'My notes'), link);
    await user.say('Something to export');
    await user.exportTo(link, 'Markdown');
    await window.agreeToOverwrite();

    assert.match(await window.notification('Could not write'), /notes\.md: .*too long/);
    assert.doesNotMatch((await window.notifications()).join(), /Exported/);
    assert.equal(fs.readFileSync(link, 'utf8'), 'My notes');
  });

  it('clears the text from every file, log and store, and can undo that', async () => {
    const { user, window, editor } = scene;
    await user.say('The marmalade plan', 'More marmalade.');
    await user.box.fill('A marmalade draft');
    const traces = async (text) => [...filesHolding(editor, text), ...(await storesHolding(window, text))];
    await until('the draft to be stored', async () => (await traces('marmalade draft')).length > 0);
    assert.notDeepEqual(filesHolding(editor, 'marmalade'), []);
    await until(
      'the editor to store it too',
      async () => (await storesHolding(window, 'marmalade')).length > 0,
    );

    await window.command('Cairn: Clear History');
    await window.pick('This conversation');
    assert.match(await window.answerModal('Clear'), /Clear this conversation\?/);
    await window.notification('Cleared 1 conversation.');
    assert.deepEqual(filesHolding(editor, 'marmalade'), []);
    await user.questions.waitFor({ state: 'detached' });
    await until('the stores to be saved', async () => (await traces('marmalade')).length === 0);

    await window.command('Cairn: Undo Clear');
    await user.question('The marmalade plan').waitFor();
    assert.deepEqual(spoken(await user.say('Go on')), ['The marmalade plan', 'More marmalade.', 'Go on']);
  });

  it('logs request ids and failures, and no text', async () => {
    const { user, api, editor } = scene;
    const before = cairnLog(editor).length;
    await user.say('A private question', 'A private answer');
    api.script({ status: 403, message: 'No access to: A private retort' });
    await user.type('A private retort');
    await user.alert.waitFor();

    const news = () => cairnLog(editor).slice(before);
    await until('both requests in the log', () => /req_1[^]*req_2/.test(news()));
    assert.match(news(), /permission/);
    assert.doesNotMatch(cairnLog(editor), /private/);
  });
});

/** Permissions do not stop root. A path at the system's limit stops anyone from writing a file beside it. */
function fileWithNoRoomBeside(root, content) {
  let file = path.join(root, 'kept.md');
  fs.writeFileSync(file, content);
  for (;;) {
    const deeper = path.join(path.dirname(file), 'one-level-further-down', 'kept.md');
    try {
      fs.mkdirSync(path.dirname(deeper));
      fs.renameSync(file, deeper);
      file = deeper;
    } catch (error) {
      if (error.code === 'ENAMETOOLONG') return file;
      throw error;
    }
  }
}
