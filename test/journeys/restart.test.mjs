// Restart advice from real git and a real terminal, and the handoff.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { jsonExport } from '../../src/core/export/json-export.ts';
import { until } from '../support/editor/until.mjs';
import { History } from '../support/history.mjs';
import { allText, journey, spoken } from '../support/journey.mjs';

const FILES = {
  'sum.mjs': 'export const sum = (a, b) => a - b;\n',
  'sum.test.mjs': "import { sum } from './sum.mjs';\nif (sum(1, 2) !== 3) throw new Error('Wrong sum');\n",
  'notes.txt': '',
};

describe('Restarting in the editor', () => {
  const scene = journey({ files: FILES, prepare: (folder, editor) => editor.makeRepository(folder) });
  const git = (...args) => scene.editor.git(scene.window.folder, ...args);
  const markers = () => scene.user.log.locator('.marker');
  const cardSaying = (text) => scene.user.card.filter({ hasText: text }).waitFor();

  async function twoExchanges() {
    await scene.user.say('An old question', 'An old answer');
    await scene.user.say('Another old question', 'Another old answer');
  }

  it('suggests a restart after a commit in the terminal', async () => {
    const { user, window } = scene;
    await twoExchanges();
    const { succeeded } = await window.runInTerminal('git commit --allow-empty -m "Add CSV import"');
    assert.ok(succeeded);
    await cardSaying('Committed: Add CSV import');
    assert.doesNotMatch(await user.card.innerText(), /tokens/, 'So short a chat gains nothing.');
    assert.deepEqual(await window.notifications(), []);

    await user.button('Not now').click();
    await user.card.waitFor({ state: 'detached' });
    assert.match(await markers().innerText(), /Committed: Add CSV import/);
  });

  it('passes over an amend, and notices a switch of branch', async () => {
    await twoExchanges();
    // Events come in order, so the branch's card shows that the amend has been seen.
    await scene.window.runInTerminal('git commit --amend --allow-empty -m Reworded && git switch -c feature');
    await cardSaying('Switched branch: feature');
    assert.match(await markers().innerText(), /^\s*Switched branch: feature\s*$/);
  });

  it('hands off an edited brief, and no old turn, once a failing test passes', async () => {
    const { user, window, api } = scene;
    await twoExchanges();
    assert.equal((await window.runInTerminal('node --test')).succeeded, false);
    fs.writeFileSync(path.join(window.folder, 'sum.mjs'), FILES['sum.mjs'].replace('-', '+'));
    assert.equal(await user.card.count(), 0);
    assert.equal((await window.runInTerminal('node --test')).succeeded, true);
    await cardSaying('Tests pass again');

    api.script('Goal: a sum that adds.');
    await user.button('Restart with handoff').click();
    const handoff = user.panel.getByRole('textbox', { name: 'Handoff' });
    await until('the brief to be written', () => handoff.isEditable());
    assert.equal(await handoff.inputValue(), 'Goal: a sum that adds.');
    await handoff.fill('Goal: a sum that adds. Next: subtraction.');
    await user.button('Start new conversation').click();
    await user.questions.first().waitFor({ state: 'detached' });
    assert.equal(api.requests.length, 3, 'Nothing is sent until the next message.');

    const request = await user.say('Carry on');
    assert.deepEqual(spoken(request), ['Carry on']);
    assert.match(allText(request), /Goal: a sum that adds\. Next: subtraction\./);
    assert.doesNotMatch(JSON.stringify(request), /old (question|answer)/);

    await user.button('Open the previous conversation').click();
    await user.question('An old question').waitFor();
  });

  it('names a German chat, says what is done, and moves a new topic', async () => {
    const { user } = scene;
    const heading = (name) => user.panel.getByRole('heading', { name, exact: true }).waitFor();
    await user.say(
      'Mein Parser trennt Felder falsch.',
      'Nimm einen Automaten.\n<cairn>title: CSV-Parser</cairn>',
    );
    await heading('CSV-Parser');
    await user.say('Jetzt klappt es, danke!', 'Schön.\n<cairn>done: Felder stimmen</cairn>');
    await cardSaying('Done: Felder stimmen');
    assert.doesNotMatch(await user.log.innerText(), /cairn|stimmen/);

    for (const step of [1, 2, 3]) await user.say(`Und Fall ${step}?`);
    await user.say('Wie baue ich ein Release?', 'Mit einem Skript.\n<cairn>topic: Release-Skript</cairn>');
    await user.button('Move to new conversation').click();
    await heading('Release-Skript');
    const request = await user.say('Zeig es mir.');
    assert.deepEqual(
      spoken(request).map((text) => text.split('\n')[0]),
      ['Wie baue ich ein Release?', 'Mit einem Skript.', 'Zeig es mir.'],
    );
  });

  it("keeps the handoff's buttons in view in a low window", async () => {
    const { user, window } = scene;
    const size = window.page.viewportSize();
    await user.say('A question');
    await window.page.setViewportSize({ width: 900, height: 500 });
    try {
      scene.api.script({ status: 400 });
      await window.command('Cairn: Restart with Handoff');
      await user.panel.getByText('Cairn wrote this brief itself').waitFor();
      const isOnTop = (button) => {
        const { left, top, bottom } = button.getBoundingClientRect();
        return [top + 2, bottom - 2].every((y) => button.contains(document.elementFromPoint(left + 8, y)));
      };
      for (const name of ['Start new conversation', 'Cancel'])
        assert.ok(await user.button(name).evaluate(isOnTop), name);
      await user.button('Cancel').click();
    } finally {
      await window.page.setViewportSize(size);
    }
  });

  it('shows a recap after an idle day', async () => {
    const { user, window, api } = scene;
    const history = new History({ startAt: Date.now() - 30 * 3_600_000 });
    history.exchange('Write a CSV importer.', 'Here it is.');
    history.add({ type: 'milestone', kind: 'commit', label: 'Add the CSV importer' });
    history.exchange('Add a progress bar.', 'Here is one.');
    history.add({ type: 'title', text: 'Yesterday' });
    const file = path.join(window.folder, 'yesterday.json');
    fs.writeFileSync(file, [...jsonExport([{ id: 'yesterday', entries: history.entries }])].join(''));
    await user.importFrom(file);
    await user.panel.getByRole('heading', { name: 'Yesterday' }).waitFor();
    await window.reload();
    await cardSaying(/Start.*CSV importer.*Recorded.*Committed.*You said.*progress bar.*cache is cold/);
    assert.equal(api.requests.length, 0);
  });

  it('marks a milestone by name', async () => {
    const { user, window } = scene;
    await user.say('A question');
    await window.command('Cairn: Mark Milestone');
    await window.answerInput('What is done?', 'Parser done');
    await cardSaying('Milestone: Parser done');
  });

  it('takes no key from a code tab while a reply ends and a card appears', async () => {
    const { user, window } = scene;
    await twoExchanges();
    const gate = await user.beginReply('A third', 'Nearly', ' done.');
    git('commit', '--allow-empty', '-m', 'Made outside the editor');
    await markers().waitFor();
    assert.equal(await user.card.count(), 0, 'The card waits for the reply.');
    await window.openFile('notes.txt');
    await window.code.click();

    let typed = '';
    const typeOn = async () => {
      typed += `${typed.length % 10}`;
      await window.page.keyboard.type(typed.at(-1));
    };
    await typeOn();
    gate.release();
    await until('the card', async () => {
      await typeOn();
      return user.card.isVisible();
    });
    for (let key = 0; key < 10; key++) await typeOn();
    await window.page.keyboard.press('ControlOrMeta+S');

    const notes = path.join(window.folder, 'notes.txt');
    assert.equal(await until('the file to be saved', () => fs.readFileSync(notes, 'utf8')), typed);
    assert.equal(await user.box.inputValue(), '');
    await cardSaying('Committed: Made outside the editor');
  });
});
