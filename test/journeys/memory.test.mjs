// Seeing and steering what the model is sent, with a budget small enough to trim.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { filesHolding } from '../support/editor/traces.mjs';
import { until } from '../support/editor/until.mjs';
import { allText, journey, spoken } from '../support/journey.mjs';

const BUDGET = 3000;
const SMALL_TALK = 'That is nice to hear, and there is little more to say about it just now. '.repeat(20);

describe('Memory in the editor', () => {
  const scene = journey({
    settings: { 'cairn.context.maxTokens': BUDGET, 'cairn.restart.exchanges': 0 },
  });
  const trims = () => scene.user.log.locator('.marker .icon-trim');

  it('sends a fact of the first turn after three trims', async () => {
    const { user, api } = scene;
    await user.say('The staging database must stay on port 6543.', 'Noted.');
    for (let turn = 2; (await trims().count()) < 3; turn++) {
      assert.ok(turn < 25, 'Three trims have not come.');
      await user.say('Tell me more', SMALL_TALK);
    }
    const request = await user.say('Which port was it?');
    assert.match(allText(request), /port 6543/);
    assert.ok(!spoken(request).includes('Noted.'), 'The first exchange is no longer a turn.');
    assert.ok(Math.max(...api.requests.map(({ inputTokens }) => inputTokens)) <= BUDGET);
  });

  it('shows the very request that is sent next', async () => {
    const { user, window } = scene;
    await user.say('First', 'An answer');
    await user.box.fill('Second');
    await window.command('Cairn: Show Context');
    const preview = user.panel.getByRole('region', { name: 'Next request' });
    await preview.getByText('System prompt').waitFor();
    await user.button('Raw JSON').click();
    await window.activeTab.filter({ hasText: 'next-request.json' }).waitFor();
    const shown = await window.copiedBy(async () => {
      await window.code.click();
      await window.page.keyboard.press('ControlOrMeta+A');
      await window.page.keyboard.press('ControlOrMeta+C');
    });

    await user.button('Close preview').click();
    const sent = await user.requestAfter(() => user.box.press('Enter'));
    assert.deepEqual(sent, { ...JSON.parse(shown), stream: true });
    assert.deepEqual(spoken(sent), ['First', 'An answer', 'Second']);
  });

  it('trims on demand, and keeps a pin word for word', async () => {
    const { user, window } = scene;
    await user.say('oh well, so it goes', 'Indeed.');
    await user.press('Pin', user.question('so it goes'));
    await user.log.getByText('Pinned').waitFor();
    await user.say('Tell me more', SMALL_TALK);
    await user.say('And then?', 'Nothing.');
    await window.command('Cairn: Trim Context Now');
    await trims().waitFor();

    const request = await user.say('Go on');
    assert.match(allText(request), /oh well, so it goes/);
    assert.ok(!spoken(request).includes('Indeed.'));
  });

  it('leaves an exchange out, and takes it in again', async () => {
    const { user } = scene;
    await user.say('A wrong turn', 'A wrong answer');
    const badge = user.question('A wrong turn').getByText('Left out');
    await user.press('Leave out', user.question('A wrong turn'));
    await badge.waitFor();
    assert.deepEqual(spoken(await user.say('Without')), ['Without']);

    await user.press('Leave out', user.question('A wrong turn'));
    await badge.waitFor({ state: 'detached' });
    assert.deepEqual(spoken(await user.say('With')).slice(0, 3), [
      'A wrong turn',
      'A wrong answer',
      'Without',
    ]);
  });

  it('deletes an exchange only after asking', async () => {
    const { user, window, editor } = scene;
    await user.say('The gooseberry remark', 'Gooseberry indeed');
    await user.say('Kept', 'Also kept');
    await user.press('Delete', user.question('gooseberry'));
    assert.match(await window.answerModal('Cancel'), /Delete this message and its reply\?/);
    assert.match(allText(await user.say('Still there?', 'Yes')), /gooseberry/);

    await user.press('Delete', user.question('gooseberry'));
    await window.answerModal('Delete');
    await user.question('gooseberry').waitFor({ state: 'detached' });
    assert.deepEqual(spoken(await user.say('Now?')), ['Kept', 'Also kept', 'Still there?', 'Yes', 'Now?']);
    assert.deepEqual(filesHolding(editor, 'ooseberry'), []);
  });

  it('asks one question without history, and keeps it out of the context', async () => {
    const { user, window } = scene;
    await user.say('First', 'An answer');
    await window.command('Cairn: Ask Without History');
    const alone = await user.requestAfter(() => window.answerInput('sent alone', 'By the way'));
    assert.deepEqual(spoken(alone), ['By the way']);
    await user.log.getByText('Asked without history').waitFor();
    assert.deepEqual(spoken(await user.say('Second')), ['First', 'An answer', 'Second']);
  });

  it('brings back earlier messages with Up in the empty box', async () => {
    const { user } = scene;
    await user.say('Older');
    await user.say('Newer');
    await user.box.press('ArrowUp');
    await user.boxHolds('Newer');
    await user.box.press('ArrowUp');
    await user.boxHolds('Older');
  });

  it('finds a message that is not loaded', async () => {
    const { user, window, editor } = scene;
    const messages = Array.from({ length: 300 }, (_, turn) => [
      { role: 'user', content: turn === 3 ? 'The needle is here' : `Question ${turn}` },
      { role: 'assistant', content: `Answer ${turn}` },
    ]);
    const file = path.join(editor.makeFolder(), 'long.json');
    fs.writeFileSync(file, JSON.stringify(messages.flat()));
    await user.importFrom(file);
    await user.question('Question 299').waitFor();
    const needle = user.question('needle');
    assert.equal(await needle.count(), 0);

    await user.box.press('ControlOrMeta+F');
    await user.panel.getByRole('searchbox', { name: 'Find' }).waitFor();
    await window.page.keyboard.type('needle');
    await user.panel.getByText('1 of 1').waitFor();
    await until('the match to be in sight', () => user.isInSight(needle));
    assert.equal(await window.page.locator('.find-widget.visible').count(), 0);
  });
});
