// Decide, apply and commit. A day later, ask what was done and why, and find the way from the code to the reason.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { filesHolding } from '../support/editor/traces.mjs';
import { until } from '../support/editor/until.mjs';
import { allText, journey, PanelUser } from '../support/journey.mjs';

const DECISION = 'Keep the sessions in Redis, because the two web servers must share them.';
const STORE = "import { memory, redis } from './stores.js';\n\nexport const sessions = memory();\n";
const LINE = 'export const sessions = redis({ ttlMinutes: 30 });';
const EDIT = {
  name: 'propose_edit',
  input: { path: 'sessions.js', old_text: 'export const sessions = memory();', new_text: LINE },
};
const DAY_MS = 86_400_000;

/** The editor's clock cannot be moved, so the journal is made a day older. */
function ageByADay(journal) {
  const earlier = (date) => new Date(Date.parse(date) - DAY_MS).toISOString().slice(0, 10);
  const text = fs
    .readFileSync(journal, 'utf8')
    .replace(/(?<="at":)\d+/g, (at) => at - DAY_MS)
    .replace(/(?<="date":")[\d-]+/g, earlier);
  fs.writeFileSync(journal, text);
}

describe('The next morning in the editor', () => {
  const scene = journey({
    files: { 'sessions.js': STORE },
    prepare: (folder, editor) => editor.makeRepository(folder),
  });

  it('answers from yesterday once allowed, leads to the source and back, and explains the line', async () => {
    const { editor, api } = scene;
    let { user, window } = scene;
    const { folder } = window;
    await user.say(
      DECISION,
      { tools: [EDIT] },
      'Sessions now go to Redis.\n<cairn>title: Session store</cairn>',
    );
    await user.panel
      .getByRole('group', { name: 'Proposed changes' })
      .getByRole('button', { name: /^Apply/ })
      .first()
      .click();
    await until('the edit to be saved', () =>
      fs.readFileSync(path.join(folder, 'sessions.js'), 'utf8').includes(LINE),
    );
    editor.git(folder, 'commit', '-am', 'Share sessions');
    await user.log.getByText('Share sessions').first().waitFor();
    await user.startAfresh();
    await window.close();
    filesHolding(editor, 'two web servers')
      .filter((file) => file.endsWith('.jsonl'))
      .forEach(ageByADay);

    window = scene.window = await editor.openWindow({ folder });
    await window.openChat();
    user = scene.user = new PanelUser(window, api);
    await user.startAfresh();
    await user.button('Pick up').waitFor();
    assert.match(
      await user.panel.getByRole('list', { name: 'Latest conversations' }).innerText(),
      /Yesterday[^]*Share sessions/,
    );

    const asked = api.requests.length;
    api.script(
      {
        tools: [
          { name: 'timeline', input: {} },
          { name: 'recall', input: { query: 'sessions decided why' } },
        ],
      },
      'We moved them to Redis.',
    );
    await user.type('What did we do yesterday, and why?');
    const card = user.panel.getByRole('group', { name: 'Search earlier conversations' });
    await card.getByText(new URL(api.url).host).waitFor();
    assert.doesNotMatch(
      JSON.stringify(api.requests.slice(asked).map(({ body }) => body)),
      /Redis|Share sessions/,
    );
    const request = await user.requestAfter(() => user.button('Allow', card).click());
    assert.match(allText(request), /Share sessions[^]*two web servers must share them/);

    await user.panel
      .getByRole('list', { name: 'Sources' })
      .getByRole('button', { name: /turn 1$/ })
      .last()
      .click();
    await user.log
      .getByText(/two web servers/)
      .first()
      .waitFor();
    await user.button('Back').click();
    await user.question('What did we do yesterday').waitFor();

    await window.openFile('sessions.js');
    await window.code.getByText('ttlMinutes').click();
    await window.command('Cairn: Why This Code?');
    await user.log
      .getByText(/two web servers/)
      .first()
      .waitFor();
    await window.notification('This code was written in', 'Ask About It');
    await user.boxHolds('Why is sessions.js:3 written this way?');
    assert.match(
      allText(await user.requestAfter(() => user.box.press('Enter'))),
      /two web servers[^]*ttlMinutes/,
    );
  });
});
