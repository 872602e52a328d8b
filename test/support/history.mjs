/** Writes a conversation's entries by hand, for tests that need a past. */
import { Conversation } from '../../src/core/conversation/conversation.ts';

export class History {
  conversation = new Conversation();
  #count = 0;

  /** Ids are `idPrefix` and a number; each entry is one second later than the last. */
  constructor({ idPrefix = 'e', startAt = Date.UTC(2026, 0, 5, 9) } = {}) {
    this.idPrefix = idPrefix;
    this.startAt = startAt;
  }

  get entries() {
    return this.conversation.entries;
  }

  /** Adds an entry, and gives its id. */
  add(fields) {
    this.#count++;
    const entry = { id: `${this.idPrefix}${this.#count}`, at: this.startAt + this.#count * 1000, ...fields };
    this.conversation.add(entry);
    return entry.id;
  }

  /** Adds a sent message that has no reply yet, and gives its id. */
  ask(text, { attachments = [], ...rest } = {}) {
    const message = this.add({ type: 'message', text, attachments, ...rest });
    this.add({ type: 'sent', message, date: '2026-01-05', applied: [] });
    return message;
  }

  /** Adds a round with this text or these blocks, and gives the round's id. */
  answer(message, content, { outcome = { kind: 'done', stop: 'end_turn' }, ...rest } = {}) {
    const reply = this.add({ type: 'reply', message, model: 'claude-sonnet-5-6', prefix: '', bytes: 0 });
    const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
    this.add({ type: 'reply-end', message, reply, outcome, blocks, ...rest });
    return reply;
  }

  /** Adds a finished exchange, and gives its id. */
  exchange(question, answer = 'Noted.', options = {}) {
    const message = this.ask(question, options);
    this.answer(message, answer);
    return message;
  }
}
