// Several conversations at once: in the background, in tabs, and in two windows.
import assert from 'node:assert/strict';
import { until } from '../support/editor/until.mjs';
import { journey, PanelUser, spoken } from '../support/journey.mjs';

describe('Several conversations in the editor', () => {
  const scene = journey();
  const userOf = (place) => new PanelUser(scene.window, scene.api, scene.window.view(place));

  it('goes on with a slow reply while the user chats in a tab, and has both after a reload', async () => {
    const { user, window } = scene;
    const gate = await user.beginReply('Slow question', 'Slow start', ' and its end.');
    await window.command('Cairn: Open in Editor Tab');
    const tab = userOf('tab');
    await tab.replies.filter({ hasText: 'Slow start' }).waitFor();
    await window.command('Cairn: New Conversation');
    await tab.questions.waitFor({ state: 'detached' });
    assert.deepEqual(spoken(await tab.say('Quick question', 'Quick answer.')), ['Quick question']);
    await window.activeTab.filter({ hasText: 'Quick question' }).waitFor();
    await tab.box.fill('A draft in the tab');
    // A snapshot is gone after a reload, so its tab must not come back as an error.
    await window.command('Cairn: Show Context');
    await tab.button('Raw JSON').click();
    const rawTab = window.page.locator('.tabs-container .tab').filter({ hasText: 'next-request.json' });
    await rawTab.waitFor();
    gate.release();
    await userOf('side-bar').rested();

    await window.reload();
    await window.activeTab.filter({ hasText: 'Quick question' }).waitFor();
    await rawTab.waitFor({ state: 'detached' });
    await tab.replies.filter({ hasText: 'Quick answer.' }).waitFor();
    await tab.boxHolds('A draft in the tab');
    await userOf('side-bar').replies.filter({ hasText: 'Slow start and its end.' }).waitFor();
    await window.activeTab.getByRole('button', { name: /^Close/ }).click();
    await window.activeTab.waitFor({ state: 'detached' });
  });

  it('marks a reply that ended out of sight, and stops one on Escape', async () => {
    const { user, window } = scene;
    const badge = window.page
      .locator('.activitybar')
      .getByRole('tab', { name: /Cairn/ })
      .locator('.badge-content');
    const gate = await user.beginReply('Out of sight', 'Begun', ' and ended.');
    await user.startAfresh();
    await badge.filter({ hasText: '1' }).waitFor();
    gate.release();
    await window.page
      .locator('.activitybar')
      .getByRole('tab', { name: /1 unread/ })
      .waitFor();
    await window.command('Cairn: Show History');
    await window.row('Out of sight').filter({ hasText: 'unread reply' }).waitFor();
    await window.pick('Out of sight');
    await user.replies.filter({ hasText: 'Begun and ended.' }).waitFor();
    await badge.waitFor({ state: 'hidden' });

    await user.beginReply('Again', 'Halted', ' never');
    await user.box.press('Escape');
    await scene.api.requests.at(-1).closed;
    await user.replies.filter({ hasText: 'Stopped.' }).waitFor();
  });

  it('begins a new conversation from the keyboard, by key and by slash', async () => {
    const { user } = scene;
    for (const begin of [() => user.box.press('ControlOrMeta+l'), () => user.type('/new')]) {
      await user.say('Before');
      await begin();
      await user.questions.waitFor({ state: 'detached' });
      await user.boxHasFocus();
    }
  });

  it('forks at a message', async () => {
    const { user } = scene;
    await user.say('Kept', 'Yes.');
    await user.say('Changed', 'No.');
    await user.press('Fork', user.question('Changed'));
    await user.boxHolds('Changed');
    assert.deepEqual(spoken(await user.say('Changed twice')), ['Kept', 'Yes.', 'Changed twice']);
    await user.button('Open the original').click();
    await user.replies.filter({ hasText: 'No.' }).waitFor();
  });

  it('reloads each of two windows into its own conversation and draft', async () => {
    const { user, window, editor, api } = scene;
    await user.say('First window');
    const other = await editor.openWindow({ folder: window.folder });
    await other.openChat();
    const second = new PanelUser(other, api);
    await second.startAfresh();
    await user.box.fill('Half typed');
    await second.say('Second window');
    await Promise.all([window.reload(), other.reload()]);
    for (const [each, text] of [
      [user, 'First window'],
      [second, 'Second window'],
    ])
      await until(`"${text}" to show`, async () => (await each.question(text).count()) === 1);
    await user.boxHolds('Half typed');
    await other.close();
  });
});
