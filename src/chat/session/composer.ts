/** One conversation's draft: the typed text, its attachments, and a handoff's brief. */
import type { Attachment } from '../../core/conversation/entries';
import { findSecrets } from '../../core/secrets/secrets';
import type { Draft } from '../ports/store';
import type { Services } from '../services';

export class Composer {
  private draft: Draft;
  private readonly attachmentHasSecret = new WeakMap<Attachment, boolean>();

  constructor(
    private readonly services: Services,
    private readonly conversationId: string,
    private readonly isMemoryOnly: () => boolean,
  ) {
    this.draft = services.store.draft(conversationId) ?? { text: '', attachments: [] };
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

  update(changes: Partial<Draft>): void {
    this.draft = { ...this.draft, ...changes };
    const memoryOnly = this.isMemoryOnly() || this.holdsSecret();
    this.services.store.setDraft(this.conversationId, this.draft, { memoryOnly });
    if (changes.attachments) this.services.changed();
  }

  /** A newer snapshot of the same text takes the older one's place. */
  attach(attachment: Attachment): void {
    const isReplaced = (other: Attachment): boolean =>
      other.kind === 'text' && other.name === attachment.name;
    this.update({ attachments: [...this.attachments.filter((other) => !isReplaced(other)), attachment] });
  }

  private holdsSecret(): boolean {
    const { text, handoff = '', attachments } = this.draft;
    return hasSecret(text) || hasSecret(handoff) || attachments.some((each) => this.isSecret(each));
  }

  private isSecret(attachment: Attachment): boolean {
    const known =
      this.attachmentHasSecret.get(attachment) ?? (attachment.kind === 'text' && hasSecret(attachment.text));
    this.attachmentHasSecret.set(attachment, known);
    return known;
  }
}

function hasSecret(text: string): boolean {
  return findSecrets(text).length > 0;
}
