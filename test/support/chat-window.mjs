/**
 * Cairn without the editor: the real chat, SDK client, store and workspace, driven through the panel's
 * protocol. `screen` is what a panel would show, built only from what was posted to it.
 */
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import * as v from 'valibot';
import { Chat } from '../../src/chat/chat.ts';
import { Connection } from '../../src/chat/models/connection.ts';
import { View } from '../../src/chat/view/view.ts';
import { createServer } from '../../src/providers/anthropic/server.ts';
import { checkSettings } from '../../src/core/settings.ts';
import { intentSchema } from '../../src/protocol/intents.ts';
import { BLANK_SCREEN, reduce } from '../../src/protocol/screen.ts';
import { envelopeSchema } from '../../src/protocol/updates.ts';
import { createStore } from '../../src/storage/store.ts';
import { createWorkspace } from '../../src/workspace/workspace.ts';
import { fakeEditorFiles } from './editor-files.mjs';
import { FakeMemento } from './memento.mjs';

const PATIENCE_MS = 20_000;

/**
 * `root` is the global storage folder; `settings` are by their names after `cairn.`. Waits between retries
 * are recorded in `pauses` and skipped, unless `realPauses` is set.
 */
export async function openChatWindow(options) {
  const window = new ChatWindow(options);
  await window.act({ type: 'ready' });
  await window.settled();
  return window;
}

class ChatWindow {
  #screen = BLANK_SCREEN;
  #draft = '';
  #told = [];
  envelopes = [];
  pauses = [];
  logged = [];
  errors = [];
  /** What was asked of the editor, as `[name, ...arguments]`. */
  asked = [];
  /** What the user answers when the editor asks. */
  answers = { secrets: 'send', delete: 'here', code: { kind: 'applied', where: 'src/app.ts' } };
  #token = 0;

  constructor(options) {
    const { root, folder, trusted = true, key, idleTimeoutMs, memento = new FakeMemento() } = options;
    this.options = { ...options, memento };
    this.settings = { ...options.settings };
    this.clock = { offset: 0, today: '2026-03-09', ...options.clock };
    this.files = fakeEditorFiles({ folders: folder ? [folder] : [], trusted });
    const keys = new Map(key ? [[new URL(this.settings.baseUrl).origin, key]] : []);
    const editor = this.#editor();
    const connection = new Connection({
      keys: {
        get: async (origin) => keys.get(origin),
        set: async (origin, value) => void keys.set(origin, value),
        forget: async (origin) => void keys.delete(origin),
      },
      createServer: async (access) => createServer(access, { idleTimeoutMs }),
      settings: editor.settings,
    });
    const identity = folder
      ? { uri: `file://${folder}`, name: folder.split(/[\\/]/).at(-1), path: folder }
      : { uri: '', name: 'No folder' };
    this.store = createStore({ root, workspace: identity, memento });
    this.chat = new Chat(
      { store: this.store, workspace: createWorkspace(this.files), editor, system: this.#system() },
      connection,
    );
    this.panel = new View(this.chat, (envelope) => this.#receive(envelope));
  }

  get conversation() {
    return this.chat.session.conversation;
  }

  /** `told` are the updates that change nothing on the screen by themselves. */
  get screen() {
    const { stretch, items, handoffText: handoff } = this.#screen;
    const shown = (stretch?.ids ?? []).map(
      (id) => items.get(id) ?? assert.fail(`Item ${id} was never posted.`),
    );
    return { ...this.#screen, ...stretch, items: shown, handoff, draft: this.#draft, told: this.#told };
  }

  get status() {
    return this.screen.status;
  }

  get exchanges() {
    return this.screen.items.filter(({ kind }) => kind === 'exchange');
  }

  /** The text of each reply on the screen. */
  get replies() {
    const textOf = (parts = []) => parts.flatMap(({ kind, text }) => (kind === 'text' ? text : [])).join('');
    return this.exchanges.map(({ reply }) => textOf(reply?.parts));
  }

  act(intent) {
    return this.panel.handle(v.parse(intentSchema, intent));
  }

  /** Presses Enter, and gives whether the message was taken. */
  async type(text) {
    const token = ++this.#token;
    await this.act({ type: 'send', text, token });
    const isAnswer = (update) => update.type === 'send-result' && update.token === token;
    return (await this.until(() => this.screen.told.findLast(isAnswer))).accepted;
  }

  /** Sends a message and waits until nothing runs any more. */
  async say(text) {
    const accepted = await this.type(text);
    await this.settled();
    return accepted;
  }

  /** Acts, and waits until nothing runs any more. */
  async do(intent) {
    await this.act(intent);
    await this.settled();
  }

  /** Nothing runs, and the screen has caught up. */
  async settled(patience = this.options.patienceMs) {
    await this.until(
      () => !this.chat.session?.queue.isBusy && !this.chat.session?.handoff.isWriting,
      patience,
    );
    await this.chat.exclusively(() => undefined);
    const token = ++this.#token;
    this.panel.presenter.tell({ type: 'send-result', token, accepted: false });
    await this.until(() => this.screen.told.findLast((update) => update.token === token));
  }

  async until(check, patience = PATIENCE_MS) {
    const deadline = Date.now() + patience;
    for (;;) {
      const value = check();
      if (value) return value;
      assert.ok(Date.now() < deadline, `Gave up waiting for ${check}`);
      await sleep(1);
    }
  }

  async change(settings) {
    Object.assign(this.settings, settings);
    await this.chat.refreshModelAndProject();
    await this.settled();
  }

  /** Closes this window and opens another on the same folder and state. */
  async reload() {
    await this.close();
    return openChatWindow({ ...this.options, settings: this.settings, clock: this.clock });
  }

  async close() {
    this.panel.presenter.hidden();
    await this.chat.dispose();
  }

  #system() {
    return {
      now: () => Date.now() + this.clock.offset,
      today: () => this.clock.today,
      newId: () => randomBytes(8).toString('hex'),
      pause: (ms, signal) => {
        this.pauses.push(ms);
        return sleep(this.options.realPauses ? ms : 1, undefined, { signal }).catch(() => undefined);
      },
      log: (line) => this.logged.push(line),
    };
  }

  #editor() {
    const dismissed = new Set();
    const asking =
      (name, answer) =>
      async (...args) => {
        this.asked.push([name, ...args]);
        return this.answers[answer];
      };
    return {
      settings: () => checkSettings((name) => this.settings[name]).settings,
      updateSettings: async (changes) => void Object.assign(this.settings, changes),
      wasDismissed: (question) => dismissed.has(question),
      dismiss: async (question) => void dismissed.add(question),
      showError: (text) => this.errors.push(text),
      askAboutSecrets: asking('askAboutSecrets', 'secrets'),
      confirmErasure: asking('confirmErasure', 'delete'),
      useCode: asking('useCode', 'code'),
      ...Object.fromEntries(
        ['run', 'copy', 'openLink', 'openFile', 'openAttachment'].map((name) => [name, asking(name)]),
      ),
    };
  }

  #receive(envelope) {
    this.envelopes.push(envelope);
    for (const update of v.parse(envelopeSchema, JSON.parse(JSON.stringify(envelope))).updates) {
      const before = this.#screen;
      this.#screen = reduce(before, update);
      if (update.type === 'reset') this.#draft = update.draft;
      if (this.#screen === before) this.#told.push(update);
    }
  }
}
