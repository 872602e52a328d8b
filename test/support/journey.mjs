/** A user at Cairn's panel in a real editor, with the stand-in as the server. */
import assert from 'node:assert/strict';
import { sharedEditor } from './editor/shared.mjs';
import { succeeds, until } from './editor/until.mjs';
import { startStandIn } from './stand-in/index.mjs';

const IN_MENU = ['Leave out', 'Remember', 'Take back', 'Delete'];

export class PanelUser {
  constructor(window, api, panel = window.panel) {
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

  /** Presses a button that shows while the pointer is over `target`. */
  async press(name, target) {
    await target.hover();
    // Earlier releases have no menu.
    const more = this.button('More actions', target);
    if (IN_MENU.includes(name) && (await more.count()) > 0) await more.click();
    await this.button(name, target).click();
  }

  /** The user's message that has `text`. */
  question(text) {
    return this.questions.filter({ hasText: text });
  }

  chip(name) {
    return this.panel.locator('.composer').getByRole('listitem').filter({ hasText: name });
  }

  /** Whether the log is scrolled to where `message` shows. */
  async isInSight(message) {
    const [log, box] = [await this.log.boundingBox(), await message.boundingBox()];
    return box !== null && box.y + box.height > log.y && box.y < log.y + log.height;
  }

  async boxHolds(text) {
    await until(`the box to hold "${text}"`, async () => (await this.box.inputValue()) === text);
  }

  async boxHasFocus() {
    const isFocused = (box) => document.hasFocus() && document.activeElement === box;
    await until('the box to have the focus', () => this.box.evaluate(isFocused));
  }

  async type(text) {
    await this.box.fill(text);
    await this.box.press('Enter');
  }

  /** Sends a message, waits until the reply has ended, and gives the body of its last request. */
  async say(text, ...replies) {
    this.api.script(...replies);
    return this.requestAfter(() => this.type(text), Math.max(1, replies.length));
  }

  /** Does `act`, waits for `count` requests and the reply's end, and gives the body of the last request. */
  async requestAfter(act, count = 1) {
    const { requests } = this.api;
    const expected = requests.length + count;
    await act();
    await until('the request', () => requests.length >= expected);
    await requests.at(-1).closed;
    await this.rested();
    return requests.at(-1).body;
  }

  /** Sends a message whose reply halts after `shown`. Gives the gate whose `release` lets `rest` follow. */
  async beginReply(text, shown, rest) {
    const gate = this.api.gate('text', shown.length);
    this.api.script({ text: shown + rest, gate });
    await this.type(text);
    await this.replies.filter({ hasText: shown }).waitFor();
    return gate;
  }

  async exportTo(file, format, scope = 'This conversation') {
    await this.window.command('Cairn: Export History');
    await this.window.pick(scope);
    await this.window.pick(format);
    await this.window.answerFileDialog(file);
  }

  async importFrom(file) {
    await this.window.command('Cairn: Import History');
    await this.window.answerFileDialog(file);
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
    // The second is the first release's.
    const heading = this.panel.getByRole('heading', { name: /^Chat (beside your code|with Claude)$/ });
    // A key takes the focus out of the box, as a click does not. Its return shows that the command has run.
    // The key is lost if the panel takes the focus just then.
    await until('a new conversation', async () => {
      await this.window.sideBar.getByRole('button', { name: 'New Conversation' }).press('Enter');
      return succeeds(heading.waitFor({ timeout: 10_000 }));
    });
    await this.boxHasFocus();
  }
}

/** What was said in a request: the last text of each turn, which leaves out the date and the attachments. */
export function spoken({ messages }) {
  return messages.flatMap(({ content }) => content.findLast(({ type }) => type === 'text')?.text ?? []);
}

/** The text of a request's turns, with notes, attachments and tool results. */
export function allText({ messages }) {
  const blocks = messages.flatMap(({ content }) => content);
  return blocks.flatMap((block) => block.text ?? block.content ?? []).join('\n');
}

/**
 * Call it in a `describe`. Gives an object that holds `api`, `editor`, `window` and `user` while the tests
 * run. `prepare` gets the folder before it is opened. Each test begins in an empty conversation.
 */
export function journey({ files, settings, prepare } = {}) {
  const scene = {};
  before(async () => {
    scene.api = await startStandIn();
    scene.editor = await sharedEditor();
    const folder = scene.editor.makeFolder(files);
    await prepare?.(folder, scene.editor);
    await scene.editor.changeSettings({ 'cairn.baseUrl': scene.api.url, ...settings });
    await moveTo(scene, folder);
  });
  beforeEach(async () => {
    await scene.window.tidy();
    await scene.user.startAfresh();
    scene.api.reset();
  });
  afterEach(function () {
    const refusals = scene.api.refusals.map(({ message }) => message);
    assert.deepEqual(refusals, [], `The server refused a request of "${this.currentTest.title}".`);
  });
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
