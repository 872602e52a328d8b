/** One view, driven through the page's protocol. `screen` is what a page would show, by the page's own reducer. */
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import * as v from 'valibot';
import { intentsOf } from '../../src/chat/view/intents/intents.ts';
import { send } from '../../src/chat/view/view-actions.ts';
import { pageMessageSchema } from '../../src/protocol/intents.ts';
import { BLANK_SCREEN, reduce } from '../../src/protocol/screen.ts';
import { envelopeSchema } from '../../src/protocol/updates.ts';

const PATIENCE_MS = 20_000;

export const trimsUnderway = new Set();

export class ChatPage {
  envelopes = [];
  #screen = BLANK_SCREEN;
  #draft = '';
  #told = [];
  #token = 0;
  #handle;

  /** `patienceMs` is how long a reply may take. */
  attach(chat, view, patienceMs) {
    Object.assign(this, { chat, view, patienceMs });
    this.#handle = intentsOf(view, chat);
  }

  get session() {
    return this.view.session;
  }

  get conversation() {
    return this.session.conversation;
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
    return this.#screen.status;
  }

  get exchanges() {
    return this.screen.items.filter(({ kind }) => kind === 'exchange');
  }

  /** The text of each reply on the screen. */
  get replies() {
    const textOf = (parts = []) => parts.flatMap(({ kind, text }) => (kind === 'text' ? text : [])).join('');
    return this.exchanges.map(({ reply }) => textOf(reply?.parts));
  }

  async load(remembered) {
    await this.act({ type: 'ready', remembered });
    await this.settled();
    return this;
  }

  hide() {
    this.view.presenter.hidden();
    this.chat.views.markRead();
  }

  /** Like a page, it names the conversation that is on its screen. */
  act(intent) {
    if (intent.type === 'draft') this.#draft = intent.text;
    return this.#handle(
      v.parse(pageMessageSchema, { conversation: this.#screen.conversation ?? '', intent }),
    );
  }

  /** Presses Enter, and gives whether the message was taken. */
  async type(text) {
    const token = ++this.#token;
    this.lastToken = token;
    await this.act({ type: 'send', text, token });
    return (await this.#answerTo(token)).accepted;
  }

  /** Sends a message and waits until nothing runs any more. */
  async say(text) {
    const accepted = await this.type(text);
    await this.settled();
    return accepted;
  }

  /** Like `say`, and answers Don't allow if the model asks for closed conversations. */
  async sayRefusingHistory(text) {
    await this.type(text);
    await this.until(() => this.status.permission || !this.session.isWorking);
    await (this.status.permission ? this.do({ type: 'permission', answer: 'no' }) : this.settled());
  }

  /** Ask Without History. */
  askAlone(text) {
    return send(
      this.view,
      this.session,
      { text, alone: true, withDraft: false, state: 'waiting' },
      this.chat,
    );
  }

  /** Acts, and waits until nothing runs any more. */
  async do(intent) {
    await this.act(intent);
    await this.settled();
  }

  /** Nothing runs in the conversation that it shows, and the screen has caught up. */
  async settled(patience = this.patienceMs) {
    await this.until(() => !this.session?.isWorking, patience);
    await this.drawn();
  }

  /** The screen has caught up. */
  async drawn() {
    await (await this.view.current()).exclusively(async () => undefined);
    // A long conversation's trim is planned in the worker, and Show Context is drawn after its plan.
    for (let quiet = 0; quiet < 2;) {
      const token = ++this.#token;
      this.view.presenter.tell({ type: 'send-result', token, accepted: false });
      await this.#answerTo(token);
      quiet = trimsUnderway.size > 0 ? 0 : quiet + 1;
      await Promise.allSettled(trimsUnderway);
    }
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

  receive(envelope) {
    this.envelopes.push(envelope);
    for (const update of v.parse(envelopeSchema, JSON.parse(JSON.stringify(envelope))).updates) {
      const before = this.#screen;
      this.#screen = reduce(before, update);
      if (update.type === 'reset') this.#draft = update.draft;
      if (update.type === 'draft') this.#draft = update.text;
      if (this.#screen === before) this.#told.push(update);
    }
  }

  #answerTo(token) {
    return this.until(() => this.#told.findLast((update) => update.token === token));
  }
}
