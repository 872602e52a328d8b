/** One conversation's draft: the typed text, its attachments, and a handoff's brief. */
import type { Attachment } from '../../core/conversation/entries';
import { serial } from '../../core/serial';
import type { Draft, Store } from '../ports/store';

export class Composer {
  /** Attaching and sending happen in the order of the user's keys, however long a file or a dialog takes. */
  readonly inOrder = serial();
  /** The view whose box already holds the text. Any other is sent it. */
  textAuthor: object | undefined;

  private draft: Draft;

  constructor(
    private readonly store: Pick<Store, 'draft' | 'setDraft'>,
    private readonly conversationId: string,
    private readonly isMemoryOnly: () => boolean,
    private readonly changed: () => void,
  ) {
    this.draft = store.draft(conversationId) ?? { text: '', attachments: [] };
  }

  get text(): string {
    return this.draft.text;
  }

  get attachments(): Attachment[] {
    return this.draft.attachments;
  }

  get handoff(): string | undefined {
    return this.draft.handoff;
  }

  get handoffState(): Draft['handoffState'] {
    return this.draft.handoffState;
  }

  update(changes: Partial<Draft>, author?: object): void {
    if (changes.text !== undefined) this.textAuthor = author;
    this.draft = { ...this.draft, ...changes };
    this.store.setDraft(this.conversationId, this.draft, { memoryOnly: this.isMemoryOnly() });
    this.changed();
  }

  /** Shows the draft as the store has it, after a recovery or an erasure has changed it there. */
  reload(): void {
    const before = this.draft;
    this.draft = this.store.draft(this.conversationId) ?? { text: '', attachments: [] };
    if (this.draft.text !== before.text) this.textAuthor = undefined;
    this.changed();
  }

  /** Adds what was being written elsewhere, after what is here. */
  append({ text, attachments }: Pick<Draft, 'text' | 'attachments'>): void {
    if (!text && attachments.length === 0) return;
    this.update({
      text: [this.text, text].filter(Boolean).join('\n\n'),
      attachments: [...this.attachments, ...attachments],
    });
  }

  /** Takes out what has been sent, and leaves what was typed or attached since. */
  removeSent({ text, attachments }: Pick<Draft, 'text' | 'attachments'>, author?: object): void {
    const lead = `${text}\n\n`;
    const rest = `${this.text}\n\n`.startsWith(lead) ? this.text.slice(lead.length) : this.text;
    this.update(
      { text: rest, attachments: this.attachments.filter((each) => !attachments.includes(each)) },
      author,
    );
  }

  /** A newer snapshot of the same text takes the older one's place. Excerpts of one name are kept if they differ. */
  attach(attachment: Attachment, isExcerpt = false): void {
    const isReplaced = (other: Attachment): boolean =>
      other.kind === 'text' &&
      attachment.kind === 'text' &&
      other.name === attachment.name &&
      (!isExcerpt || other.text === attachment.text);
    this.update({ attachments: [...this.attachments.filter((other) => !isReplaced(other)), attachment] });
  }
}
