// Memory across conversations: the trail, notes and @chat.
import assert from 'node:assert/strict';
import { filesHolding } from '../support/editor/traces.mjs';
import { until } from '../support/editor/until.mjs';
import { allText, journey } from '../support/journey.mjs';

const RECALL = { tools: [{ name: 'recall', input: { query: 'nightly job' } }] };

describe('Recall in the editor', () => {
  const scene = journey({ files: { 'open.txt': '' } });

  async function restart(brief) {
    const { user, window, api } = scene;
    api.script(brief);
    await window.command('Cairn: Restart with Handoff');
    const door = user.panel.getByRole('checkbox', { name: 'Let the model look up this conversation' });
    assert.ok(await door.isChecked());
    await user.button('Start new conversation').click();
    await user.questions.first().waitFor({ state: 'detached' });
  }

  it('recalls a fact from two restarts back, leads to its source, and forgets it on Delete', async () => {
    const { user, window, editor } = scene;
    await user.say('We begin with the scheduler.');
    await user.say('The nightly job is called heron-sweep.', 'Noted.');
    await restart('Work on the scheduler.');
    await user.say('Now the mailer.');
    await restart('Work on the mailer.');
    assert.match(allText(await user.say('What was that job called?', RECALL, 'I found it.')), /heron-sweep/);

    await user.panel
      .getByRole('list', { name: 'Sources' })
      .getByRole('button', { name: /scheduler.*turn 2/ })
      .last()
      .click();
    await user.press('Delete', user.question('heron-sweep'));
    await window.answerModal('Delete');
    assert.deepEqual(await window.choices('Work on the mailer.').then((lines) => lines.sort()), [
      'Work on the mailer.',
      'Work on the scheduler.',
    ]);
    await window.quickInput.getByRole('button', { name: 'OK' }).click();
    await until('the fact to be in no file', () => filesHolding(editor, 'heron-sweep').length === 0);
    for (const brief of ['Work on the scheduler.', 'Work on the mailer.']) {
      await user.button('Open the next conversation').click();
      await user.log.getByText(brief).waitFor({ state: 'attached' });
    }
    assert.doesNotMatch(allText(await user.say('And now?')), /heron/);
  });

  it('sends a note and an attached chat in a new conversation, until the user takes them back', async () => {
    const { user, window } = scene;
    await user.say('Deploys must never run on Fridays.');
    await user.press('Remember', user.question('Deploys'));
    await window.answerInput('remember', 'Use the walrus runner.');
    await user.panel.getByText('Saved as a note').waitFor();
    await user.startAfresh();
    await window.page.keyboard.press('ControlOrMeta+P');
    await window.page.keyboard.type('open.txt');
    await window.pick('open.txt');
    await user.panel.getByRole('group', { name: 'Active file' }).waitFor();
    await user.box.click();
    await user.box.pressSequentially('@chat');
    await user.panel.getByRole('option', { name: /^chat/ }).click();
    await window.pick('Deploys must never run on Fridays.');
    await user.button('Stop looking it up').waitFor();
    await user.boxHasFocus();
    assert.match(allText(await user.say('When can I deploy?')), /walrus runner[^]*never run on Fridays/);

    await user.button('Stop looking it up').click();
    await window.command('Cairn: Show Notes');
    await window.row('Use the walrus runner.').filter({ hasText: 'From "Deploys' }).hover();
    await window.row('Use the walrus runner.').getByRole('button', { name: 'Delete' }).click();
    await window.answerModal('Delete');
    await until('the note to be gone', () => filesHolding(scene.editor, 'walrus').length === 0);
    assert.doesNotMatch(allText(await user.say('And now?')), /walrus|Fridays/);
  });
});
