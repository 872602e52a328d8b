/** Each conversation's unsent text. */
import type { Draft } from '../chat/ports/store';
import { Journal } from './journal/journal';
import { nameOf } from './layout';
import type { StoredDraft } from './state-cache/state-format';

export class Drafts {
  /** Oldest first. */
  private readonly byName = new Map<string, { draft: StoredDraft; memoryOnly: boolean }>();

  constructor(
    private readonly folder: string,
    stored: readonly StoredDraft[],
  ) {
    for (const draft of stored.toReversed()) this.byName.set(nameOf(draft.id), { draft, memoryOnly: false });
  }

  get(id: string): Draft | undefined {
    const draft = this.byName.get(nameOf(id))?.draft;
    if (!draft) return undefined;
    const { text, attachments, handoff } = draft;
    return handoff === undefined ? { text, attachments } : { text, attachments, handoff };
  }

  isMemoryOnly(id: string): boolean {
    return this.byName.get(nameOf(id))?.memoryOnly ?? false;
  }

  /** Newest first. */
  ids(): string[] {
    return [...this.byName.values()].map(({ draft }) => draft.id).reverse();
  }

  set(id: string, { text, attachments, handoff }: Draft, memoryOnly: boolean): void {
    const draftedAt = this.byName.get(nameOf(id))?.draft.handoffAt ?? Date.now();
    this.drop(id);
    if (!text && attachments.length === 0 && handoff === undefined) return;
    const handoffAt = handoff === undefined ? undefined : draftedAt;
    const draft = { id, text, attachments: [...attachments], handoff, handoffAt };
    this.byName.set(nameOf(id), { draft, memoryOnly });
  }

  /** What has been typed there meanwhile is kept, after it. */
  restore(id: string, draft: Draft, memoryOnly: boolean): void {
    const since = this.get(id);
    const text = [draft.text, since?.text].filter(Boolean).join('\n\n');
    const attachments = [...draft.attachments, ...(since?.attachments ?? [])];
    this.set(
      id,
      { text, attachments, handoff: since?.handoff ?? draft.handoff },
      memoryOnly || this.isMemoryOnly(id),
    );
  }

  drop(id: string): void {
    this.byName.delete(nameOf(id));
  }

  dropHandoff(id: string): void {
    const kept = this.byName.get(nameOf(id));
    if (kept) this.set(id, { ...kept.draft, handoff: undefined }, kept.memoryOnly);
  }

  /** Forgets what another window's Clear or Delete has erased. */
  async dropErased(): Promise<void> {
    for (const { draft } of [...this.byName.values()]) {
      const header = await new Journal(this.folder, draft.id).peek().catch(() => undefined);
      if (header?.cleared) this.drop(draft.id);
      else if (header && header.erasedAt > (draft.handoffAt ?? Infinity)) this.dropHandoff(draft.id);
    }
  }

  /** Newest first. */
  storable(): StoredDraft[] {
    return [...this.byName.values()]
      .flatMap(({ draft, memoryOnly }) => (memoryOnly ? [] : [draft]))
      .reverse();
  }
}
