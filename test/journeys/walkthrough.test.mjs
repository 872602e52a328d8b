// From a clean profile, by the walkthrough's own buttons, to a fact that a second conversation recalls.
import assert from 'node:assert/strict';
import { launchEditor } from '../support/editor/editor.mjs';
import { allText, PanelUser } from '../support/journey.mjs';
import { startStandIn } from '../support/stand-in/index.mjs';

describe('The walkthrough', () => {
  let api, editor;
  before(async () => ([api, editor] = await Promise.all([startStandIn(), launchEditor()])));
  after(() => Promise.all([api?.close(), editor?.close()]));

  it('leads to a recalled fact', async () => {
    const window = await editor.openWindow({ files: { 'a.js': '' } });
    await window.command('Welcome: Open Walkthrough...');
    await window.filter('Cairn');
    await window.pick('Get Started with Cairn');
    const step = async (title, button) => {
      const row = window.page.locator('.getting-started-step').filter({ hasText: title });
      await row.locator('h3').click();
      await row.getByRole('button', { name: button, exact: true }).click();
    };
    await step('Connect to a model', 'Connect');
    await window.pick('Another server');
    await window.answerInput("The server's address", api.url);
    await window.notification('Connected to');
    await step('Ask about your code', 'Open Chat');
    const user = new PanelUser(window, api);
    await user.boxHasFocus();
    await user.say('Keep totals as whole cents, because the bank rejects rounding errors.', 'Agreed.');

    await step('Ask about it tomorrow', 'New Conversation');
    await user.replies.waitFor({ state: 'detached' });
    api.script({ tools: [{ name: 'recall', input: { query: 'totals' } }] }, 'Whole cents.');
    const request = await user.requestAfter(async () => {
      await user.type('What did we decide, and why?');
      await user.button('Allow').click();
    }, 2);
    assert.match(allText(request), /the bank rejects rounding errors/);
  });
});
