// An update and then an uninstall: what a release stored is there afterwards, and the conversation goes on.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { installExtensions } from '../../scripts/lib/code-server.mjs';
import { findCodeServer } from '../../scripts/lib/find-code-server.mjs';
import { VSIX } from '../../scripts/lib/paths.mjs';
import { profileAt } from '../../scripts/lib/profile.mjs';
import { launchEditor } from '../support/editor/editor.mjs';
import { storesHolding } from '../support/editor/traces.mjs';
import { until } from '../support/editor/until.mjs';
import { moveTo, spoken } from '../support/journey.mjs';
import { releasedPackage } from '../support/released.mjs';
import { startStandIn } from '../support/stand-in/index.mjs';

describe('Updating Cairn', function () {
  this.timeout(180_000);
  const scene = {};
  afterEach(() => Promise.all([scene.editor?.close(), scene.api?.close()]));

  for (const [commit, hasNotes] of [
    ['5e687dbf5cb3370822c0e1d80b5e884f48cfd65f', false],
    ['f03663344a4f9b4807023a4cfe8501cd9a3ee66c', true],
  ]) {
    it(`keeps what the package of ${commit.slice(0, 7)} stored, through an update and an uninstall`, async () => {
      scene.window = undefined;
      scene.api = await startStandIn();
      const editor = (scene.editor = await launchEditor({
        extensions: [await releasedPackage(commit)],
        settings: { 'cairn.baseUrl': scene.api.url },
        // So that the usual place is used, in the editor's own home.
        env: { CAIRN_HISTORY_FOLDER: '' },
      }));
      const [folder, otherFolder] = [editor.makeFolder(), editor.makeFolder({}, 'other')];
      await moveTo(scene, otherFolder);
      await scene.user.say('About birds', 'They fly.');
      await moveTo(scene, folder);
      await scene.user.say('About boats', 'They float.');
      if (hasNotes) {
        await scene.user.press('Remember', scene.user.question('About boats'));
        await scene.window.answerInput('remember', 'Boats are blue.');
        await scene.window.quickInput.waitFor({ state: 'hidden' });
      }
      await scene.user.startAfresh();
      await scene.user.say('About fruit', 'A quince is hard.');
      await scene.user.box.fill('Half a thought');
      // The editor saves workspaceState late, and the first release has its drafts only there.
      await until(
        'the state to be saved',
        async () => (await storesHolding(scene.window, 'Half a thought')).length > 0,
      );
      await scene.window.close();

      const env = { PATH: process.env.PATH, HOME: path.join(editor.root, 'home') };
      const command = await findCodeServer();
      await installExtensions({ command, profile: profileAt(editor.root), env, files: [VSIX] });
      await moveTo(scene, folder);
      await scene.user.replies.filter({ hasText: 'A quince is hard.' }).waitFor();
      const moved = path.join(env.HOME, '.local', 'share', 'cairn', 'workspaces');
      await until('the history to move', () => {
        const files = fs.readdirSync(moved, { recursive: true });
        const isLeft = fs.existsSync(path.join(editor.globalStorage, 'workspaces'));
        return !isLeft && files.some((file) => file.endsWith('.draft'));
      });

      await scene.window.close();
      fs.rmSync(editor.globalStorage, { recursive: true });
      await editor.forgetState();
      await moveTo(scene, folder);
      const { user, window } = scene;
      await user.boxHolds('Half a thought');
      const request = await user.say('And a pear?', 'Soft.');
      assert.deepEqual(spoken(request), ['About fruit', 'A quince is hard.', 'And a pear?']);
      assert.equal(JSON.stringify(request).includes('Boats are blue.'), hasNotes);
      await window.command('Cairn: Show History');
      await window.pick('About boats');
      await user.replies.filter({ hasText: 'They float.' }).waitFor();
      await moveTo(scene, otherFolder);
      await scene.user.replies.filter({ hasText: 'They fly.' }).waitFor();
      assert.deepEqual(scene.api.refusals, []);
    });
  }
});
