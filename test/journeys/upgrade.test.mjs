// An update: what the first release stored is there afterwards, and the conversation goes on.
import assert from 'node:assert/strict';
import path from 'node:path';
import { installExtensions } from '../../scripts/lib/code-server.mjs';
import { findCodeServer } from '../../scripts/lib/find-code-server.mjs';
import { VSIX } from '../../scripts/lib/paths.mjs';
import { profileAt } from '../../scripts/lib/profile.mjs';
import { launchEditor } from '../support/editor/editor.mjs';
import { filesHolding, storesHolding } from '../support/editor/traces.mjs';
import { until } from '../support/editor/until.mjs';
import { firstReleasePackage } from '../support/first-release.mjs';
import { moveTo, spoken } from '../support/journey.mjs';
import { startStandIn } from '../support/stand-in/index.mjs';

describe('Updating Cairn', function () {
  this.timeout(180_000);
  const scene = {};
  after(() => Promise.all([scene.editor?.close(), scene.api?.close()]));

  it('stores data with the package of 5e687db, updates, and goes on', async () => {
    scene.api = await startStandIn();
    const extensions = [await firstReleasePackage()];
    scene.editor = await launchEditor({ extensions, settings: { 'cairn.baseUrl': scene.api.url } });
    const { editor } = scene;
    const folder = editor.makeFolder();
    await moveTo(scene, folder);
    await scene.user.say('About boats', 'They float.');
    await scene.user.startAfresh();
    await scene.user.say('About fruit', 'A quince is hard.');
    const journalsOf = (version) => filesHolding(editor, `"format":"cairn-journal","version":${version}`);
    assert.deepEqual([journalsOf(1).length, journalsOf(2).length], [2, 0]);

    // The editor saves workspaceState late, and that says which conversation opens next.
    await until(
      'the state to be saved',
      async () => (await storesHolding(scene.window, 'A quince is hard.')).length > 0,
    );
    await scene.window.close();
    const env = { PATH: process.env.PATH, HOME: path.join(editor.root, 'home') };
    const command = await findCodeServer();
    await installExtensions({ command, profile: profileAt(editor.root), env, files: [VSIX] });
    await moveTo(scene, folder);
    const { user, window } = scene;
    await user.replies.filter({ hasText: 'A quince is hard.' }).waitFor();
    const request = await user.say('And a pear?', 'Soft.');
    assert.deepEqual(spoken(request), ['About fruit', 'A quince is hard.', 'And a pear?']);
    await until('the journal to have the new version', () => journalsOf(2).length === 1);

    await window.command('Cairn: Show History');
    await window.pick('About boats');
    await user.replies.filter({ hasText: 'They float.' }).waitFor();
    assert.deepEqual(scene.api.refusals, []);
  });
});
