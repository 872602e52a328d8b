// Finding, moving and sharing conversations: the list, other workspaces and a second window.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { filesHolding } from '../support/editor/traces.mjs';
import { until } from '../support/editor/until.mjs';
import { allText, journey, moveTo, PanelUser, spoken } from '../support/journey.mjs';

describe('History in the editor', () => {
  const scene = journey();

  async function pressInList(title, button) {
    const row = scene.window.row(title);
    await row.hover();
    await row.getByRole('button', { name: button }).click();
  }

  it('searches the text of messages, and opens a conversation at the match', async () => {
    const { user, window } = scene;
    await user.say('About fruit', 'A quince is hard.');
    await user.say('Tell me more', 'A line.\n\n'.repeat(60));
    await user.startAfresh();
    await user.say('About boats');

    await window.command('Cairn: Show History');
    assert.deepEqual((await window.choices('About boats')).slice(0, 2), ['About boats', 'About fruit']);
    await window.filter('quince');
    await window.row('About fruit').filter({ hasText: 'A quince is hard.' }).waitFor();
    assert.deepEqual(await window.choices('About fruit'), ['About fruit']);
    await window.pick('About fruit');
    await until('the match to be in sight', () => user.isInSight(user.replies.filter({ hasText: 'quince' })));
  });

  it('renames and deletes in the list', async () => {
    const { user, window, editor } = scene;
    await user.say('A walrus question');
    await window.command('Cairn: Show History');
    await pressInList('A walrus question', 'Rename');
    await window.answerInput('Rename Conversation', 'Walrus $(bug) notes');
    await pressInList('Walrus $(bug) notes', 'Delete');
    assert.match(await window.answerModal('Delete'), /Delete "Walrus \$\(bug\) notes"\?/);
    await user.questions.waitFor({ state: 'detached' });
    await until('the text to be gone', () => filesHolding(editor, 'alrus').length === 0);
  });

  it('imports from other tools, finds a phrase in Browse History, and lets the model recall it', async () => {
    const { user, window, editor } = scene;
    const fixture = (name) => fileURLToPath(new URL(`../fixtures/import/${name}`, import.meta.url));
    const line = (uuid, parentUuid, role, content) =>
      JSON.stringify({
        type: role,
        sessionId: 's',
        cwd: window.folder,
        uuid,
        parentUuid,
        timestamp: '2025-03-01T12:00:00Z',
        message: { role, content },
      });
    const sessions = path.join(editor.root, 'home', '.claude', 'projects', 'project');
    fs.mkdirSync(sessions, { recursive: true });
    const lines = [
      line('a', null, 'user', 'How large may the café cache be?'),
      line('b', 'a', 'assistant', 'Cap the LRU cache at 750 entries.'),
    ];
    fs.writeFileSync(path.join(sessions, 's.jsonl'), lines.join('\n'));

    await user.button('Import from other tools').click();
    const title = 'How large may the café cache be?';
    assert.deepEqual(await window.choices(title), [title]);
    await window.page.keyboard.press('Enter');
    await window.notification('Imported 1 conversation.');
    await user.log.getByText('Sat 1 Mar 2025').waitFor();
    await user.importFrom(fixture('copilot-export.json'));
    await user.question('Cap the cache at 750.').waitFor();

    await window.command('Cairn: Browse History');
    const rows = user.panel.getByRole('list', { name: 'Conversations' }).getByRole('listitem');
    await rows.filter({ hasText: 'Copilot Chat' }).waitFor();
    await user.panel
      .getByRole('searchbox', { name: 'Search history' })
      .pressSequentially('"lru cache" cafe 750');
    await window.page.keyboard.press('Enter');
    await user.replies.filter({ hasText: 'Cap the LRU cache' }).waitFor();

    await user.startAfresh();
    await user.box.pressSequentially('@history');
    await user.panel.getByRole('option', { name: /^@?history/ }).click();
    const recall = { tools: [{ name: 'recall', input: { query: 'LRU cache size' } }] };
    assert.match(allText(await user.say('What did we decide?', recall, '750.')), /Cap the LRU cache at 750/);
  });

  it('renames, deletes and brings back in Browse History, by keyboard', async () => {
    const { user, window, editor } = scene;
    const { keyboard } = window.page;
    await user.say('A narwhal question');
    await window.command('Cairn: Browse History');
    const first = user.panel.getByRole('list', { name: 'Conversations' }).getByRole('listitem').first();
    await first.filter({ hasText: 'A narwhal question' }).waitFor();
    for (const key of ['ArrowDown', 'F2']) await keyboard.press(key);
    await user.panel.getByRole('textbox', { name: 'Title' }).fill('Narwhal notes');
    await keyboard.press('Enter');
    await first.filter({ hasText: 'Narwhal notes' }).waitFor();
    await keyboard.press('Delete');
    await user.button('Undo').waitFor();
    assert.deepEqual(filesHolding(editor, 'arwhal'), []);
    await keyboard.press('ControlOrMeta+z');
    await first.filter({ hasText: 'Narwhal notes' }).waitFor();
    await keyboard.press('Escape');
    await user.question('A narwhal question').waitFor();
    await user.boxHasFocus();
  });

  it('copies the conversation and the draft as a prompt', async () => {
    const { user, window } = scene;
    await user.say('Why?', 'Because.');
    await user.box.fill('And how?');
    assert.equal(
      await window.copiedBy(() => window.command('Cairn: Copy as Prompt')),
      'Previous conversation:\nQ1: Why?\nA1: Because.\n\nCurrent question:\nAnd how?',
    );
  });

  it('names the place where an import cannot be read', async () => {
    const { user, window, editor } = scene;
    const folder = editor.makeFolder({ 'broken.json': '[\n{"role": "user", "content": oops}\n]' });
    await user.importFrom(path.join(folder, 'broken.json'));
    assert.match(await window.notification('broken.json was not imported.'), /line 2/i);
  });

  it('shows every message once, in one order, in two windows on one conversation', async () => {
    const { user, window, editor, api } = scene;
    await user.say('From the first', 'One');
    const second = await editor.openWindow({ folder: window.folder });
    await second.openChat();
    const other = new PanelUser(second, api);
    await other.question('From the first').waitFor();

    const gate = await user.beginReply('First again', 'Tw', 'o');
    await other.type('From the second');
    await other.panel.getByText('Waiting for a reply in another window').waitFor();
    api.script('Three');
    const request = await other.requestAfter(gate.release);
    assert.deepEqual(spoken(request), ['From the first', 'One', 'First again', 'Two', 'From the second']);
    for (const { replies, questions } of [user, other]) {
      await replies.filter({ hasText: 'Three' }).waitFor();
      assert.deepEqual(await questions.allTextContents(), [
        'From the first',
        'First again',
        'From the second',
      ]);
    }
    assert.equal(api.requests.length, 3);
    await second.close();
  });

  it('offers the history of a folder that was renamed, and goes on with it', async () => {
    const { folder } = scene.window;
    await scene.user.say('Before the move', 'Remembered');
    await scene.window.close();
    const moved = `${folder}-renamed`;
    fs.renameSync(folder, moved);
    await moveTo(scene, moved);

    const { user, window } = scene;
    await user.button('Recover History').click();
    await window.row('project').filter({ hasText: 'missing' }).click();
    await window.notification('Recovered');
    await user.question('Before the move').waitFor();
    assert.deepEqual(spoken(await user.say('After')), ['Before the move', 'Remembered', 'After']);
  });

  it('goes on in another workspace from an export', async () => {
    const file = path.join(scene.editor.makeFolder(), 'history.json');
    await scene.user.say('Packed', 'And ready');
    await scene.user.exportTo(file, 'JSON');
    await scene.window.notification('Exported 1 conversation');
    await moveTo(scene, scene.editor.makeFolder({}, 'elsewhere'));

    const { user, window } = scene;
    await user.panel.getByRole('heading', { name: 'Chat beside your code' }).waitFor();
    await user.importFrom(file);
    await window.notification('Imported 1 conversation.');
    await user.question('Packed').waitFor();
    assert.deepEqual(spoken(await user.say('Unpacked')), ['Packed', 'And ready', 'Unpacked']);
  });
});
