// The README's path: `npm start`, then Connect. What counts is which server gets the next message.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { hasDisplay } from '../../scripts/lib/find-desktop.mjs';
import { startDemo } from '../support/editor/demo.mjs';
import { PanelUser, spoken } from '../support/journey.mjs';
import { startStandIn } from '../support/stand-in/index.mjs';

describe('The editor that npm start opens', function () {
  this.timeout(240_000);
  let folder, api, demo;

  before(function () {
    // Where there is always a display, it opens desktop VS Code, which Playwright does not drive.
    if (hasDisplay({})) this.skip();
  });
  beforeEach(async () => {
    folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'cairn-')));
    api = await startStandIn({ models: [{ id: 'house-model' }] });
  });
  afterEach(async () => {
    await Promise.all([demo?.stop(), api.close()]);
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });

  it('shows an edit and a recall, then sends to the server that Connect chose, also after a reload', async () => {
    demo = await startDemo(folder);
    const { window } = demo;
    await window.openChat();
    const user = new PanelUser(window, api);
    await user.type('Before');
    await user.replies.filter({ hasText: 'This reply is scripted' }).waitFor();
    await user.rested();

    await user.type('We decided on whole minutes, because the signposts use them. Edit the file.');
    await user.button('Apply all').click();
    await user.button('Revert').waitFor();
    await user.rested();
    await user.startAfresh();
    await user.type('What did we decide, and why?');
    await user.button('Allow').click();
    await user.replies.filter({ hasText: 'because the signposts use them' }).waitFor();
    await user.rested();
    await user.startAfresh();

    await window.command('Cairn: Connect');
    await window.pick('Another server');
    await window.answerInput("The server's address", api.url);
    await window.pick('house-model');
    await window.notification('Connected to');
    const request = await user.say('After', 'From the second server.');
    assert.deepEqual([request.model, spoken(request).at(-1)], ['house-model', 'After']);
    assert.match(await user.replies.last().innerText(), /From the second server/);

    await window.reload();
    await window.openChat();
    assert.equal((await user.say('Reloaded')).model, 'house-model');
  });
});
