/** A user at Cairn's panel in a real editor, with the stand-in as the server. */
import assert from 'node:assert/strict';
import { sharedEditor } from './editor/shared.mjs';
import { until } from './editor/until.mjs';
import { startStandIn } from './stand-in/index.mjs';

export class PanelUser {
  constructor(window, api) {
    const { panel } = window;
    this.window = window;
    this.api = api;
    this.panel = panel;
    this.box = panel.getByRole('textbox', { name: 'Message', exact: true });
    this.log = panel.getByRole('log', { name: 'Conversation' });
    this.questions = panel.getByRole('article', { name: 'You', exact: true });
    this.replies = panel.getByRole('article', { name: 'Assistant', exact: true });
    this.card = panel.getByRole('region', { name: 'Restart suggestion' });
    this.alert = panel.getByRole('alert');
    this.meter = panel.getByRole('meter', { name: 'Context' });
  }

  button(name, within = this.panel) {
    return within.getByRole('button', { name, exact: true });
  }

  async type(text) {
    await this.box.fill(text);
    await this.box.press('Enter');
  }

  /** Sends a message, waits until the reply has ended, and gives the body of its last request. */
  async say(text, ...replies) {
    const before = this.api.requests.length;
    this.api.script(...replies);
    await this.type(text);
    await this.api.waitForRequests(before + Math.max(1, replies.length));
    await this.rested();
    return this.api.requests.at(-1).body;
  }

  /** The last message has a finished reply, and nothing else runs. */
  async rested() {
    const isAtRest = (log) => {
      const last = [...log.querySelectorAll('article')].at(-1);
      return last?.getAttribute('aria-label') === 'Assistant' && last.getAttribute('aria-busy') !== 'true';
    };
    await until('the reply to end', () => this.log.evaluate(isAtRest));
    await this.button('Stop').waitFor({ state: 'hidden' });
  }

  async startAfresh() {
    await this.window.command('Cairn: New Conversation');
    await this.questions.first().waitFor({ state: 'detached' });
  }
}

/**
 * Call it in a `describe`. Gives an object that holds `api`, `editor`, `window` and `user` while the tests
 * run. `prepare` gets the folder before it is opened.
 */
export function journey({ files, settings, prepare, standIn } = {}) {
  const scene = {};
  before(async () => {
    scene.api = await startStandIn(standIn);
    scene.editor = await sharedEditor();
    const folder = scene.editor.makeFolder(files);
    await prepare?.(folder);
    await scene.editor.changeSettings({ 'cairn.baseUrl': scene.api.url, ...settings });
    await moveTo(scene, folder);
  });
  afterEach(() =>
    assert.deepEqual(
      scene.api.refusals.splice(0).map(({ message }) => message),
      [],
    ),
  );
  after(() => scene.api.close());
  return scene;
}

/** Closes the scene's window, if it has one, and opens Cairn in `folder`. */
export async function moveTo(scene, folder) {
  await scene.window?.close();
  scene.window = await scene.editor.openWindow({ folder });
  await scene.window.openChat();
  scene.user = new PanelUser(scene.window, scene.api);
}
