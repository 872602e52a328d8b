/** Each conversation's unsent text: in memory, in a file of its own, and as far as it fits in workspaceState. */
import { isDeepStrictEqual } from 'node:util';
import type { Draft } from '../../chat/ports/store';
import { serial } from '../../core/serial';
import { removeOrReport, statOf } from '../../disk/file-operations';
import { Journal } from '../journal/journal';
import { nameOf, namesWithDrafts } from '../../disk/layout';
import type { StoredDraft } from '../state-cache/state-format';
import { DraftFile } from './draft-file';
import { DraftMasker } from './draft-masking';

interface Kept {
  draft: StoredDraft;
  /** What the file and the state get: the draft masked, or what was saved before saving was turned off. */
  stored?: StoredDraft;
  memoryOnly: boolean;
  /** Another window wrote it since this one started, and may still be showing it. */
  isFromOtherWindow?: boolean;
}

export class Drafts {
  private readonly byName = new Map<string, Kept>();
  /** The names whose file has yet to be written or removed. */
  private readonly unwritten = new Set<string>();
  /** By name, the time of the draft in the file that this window has read or written. It replaces no other. */
  private readonly ownInFile = new Map<string, number | undefined>();
  /** The names whose file goes with every window's draft in it. */
  private readonly erased = new Set<string>();
  private readonly masker = new DraftMasker();
  private readonly exclusively = serial();
  private readonly startedAt = Date.now();
  private lastChangeAt = 0;

  constructor(
    private readonly folder: string,
    stored: readonly StoredDraft[],
  ) {
    for (const draft of stored) {
      this.byName.set(nameOf(draft.id), { draft, stored: draft, memoryOnly: false });
      this.ownInFile.set(nameOf(draft.id), draft.at);
    }
    // At once, since the first save of a journal makes the folder again.
    if (stored.some(({ hasFile }) => hasFile)) void this.exclusively(() => this.rewriteIfFolderLost());
  }

  get(id: string): Draft | undefined {
    const draft = this.byName.get(nameOf(id))?.draft;
    return draft && contentOf(draft);
  }

  all(): Map<string, Draft> {
    return new Map([...this.byName].map(([name, { draft }]) => [name, contentOf(draft)]));
  }

  isMemoryOnly(id: string): boolean {
    return this.byName.get(nameOf(id))?.memoryOnly ?? false;
  }

  /** Saves it first. */
  async isOnDisk(id: string): Promise<boolean> {
    await this.save();
    return !this.isMemoryOnly(id) && !this.unwritten.has(nameOf(id));
  }

  /** Newest first, without those that another window may be showing. */
  ids(): string[] {
    return this.newestFirst().flatMap(({ draft, isFromOtherWindow }) => (isFromOtherWindow ? [] : draft.id));
  }

  /** Newest first. */
  storable(): StoredDraft[] {
    return this.newestFirst().flatMap(({ stored }) => stored ?? []);
  }

  set(id: string, draft: Draft, memoryOnly: boolean): void {
    const name = nameOf(id);
    const before = this.byName.get(name);
    const content = contentOf(draft);
    const isEmpty = !content.text && content.attachments.length === 0 && content.handoff === undefined;
    // Saying the same again must not undo what another window has typed since.
    const isSame = before ? isDeepStrictEqual(contentOf(before.draft), content) : isEmpty;
    if (isSame && memoryOnly === this.isMemoryOnly(id)) return;
    if (isEmpty && !(memoryOnly && before?.stored)) {
      this.byName.delete(name);
      return void this.unwritten.add(name);
    }
    this.lastChangeAt = Math.max(Date.now(), this.lastChangeAt + 1, (before?.draft.at ?? 0) + 1);
    const handoffAt = content.handoff === undefined ? undefined : (before?.draft.handoffAt ?? Date.now());
    this.byName.set(name, {
      draft: { id, ...content, handoffAt, at: this.lastChangeAt },
      stored: before?.stored,
      memoryOnly,
    });
    if (!memoryOnly) this.unwritten.add(name);
  }

  /** What has been typed there meanwhile is kept, after it. */
  restore(id: string, draft: Draft, memoryOnly: boolean): void {
    const since = this.get(id);
    const text = [draft.text, since?.text].filter(Boolean).join('\n\n');
    const attachments = [...draft.attachments, ...(since?.attachments ?? [])];
    this.set(
      id,
      { ...(since?.handoff === undefined ? draft : since), text, attachments },
      memoryOnly || this.isMemoryOnly(id),
    );
  }

  drop(id: string): void {
    this.byName.delete(nameOf(id));
    this.unwritten.add(nameOf(id));
    this.erased.add(nameOf(id));
  }

  dropHandoff(id: string): void {
    const kept = this.byName.get(nameOf(id));
    if (!kept) return;
    if (kept.stored?.handoff !== undefined) {
      kept.stored = { ...kept.stored, handoff: undefined, handoffState: undefined };
      this.unwritten.add(nameOf(id));
    }
    this.set(id, { ...kept.draft, handoff: undefined }, kept.memoryOnly);
  }

  /** Changes the draft as it was `before`, and what is stored of it by any window. Gives what `removeOrReport` says. */
  eraseFrom(id: string, before: Draft, change: (draft: Draft) => Draft): Promise<string[]> {
    const kept = this.byName.get(nameOf(id));
    const changed = (stored: StoredDraft): StoredDraft => ({ ...stored, ...change(stored) });
    if (kept?.stored) kept.stored = changed(kept.stored);
    this.set(id, change({ ...before, text: kept?.draft.text ?? before.text }), kept?.memoryOnly ?? false);
    const file = new DraftFile(this.folder, nameOf(id));
    return this.exclusively(() =>
      removeOrReport(file.path, async () => {
        if (await statOf(file.path))
          await file.change((drafts) => drafts.map(changed)).catch(() => file.remove());
      }),
    );
  }

  /** Takes the draft from its file, unless the one in memory is newer. Never rejects. */
  load(id: string): Promise<void> {
    const name = nameOf(id);
    return this.exclusively(async () => {
      const inFile = await new DraftFile(this.folder, name).read().catch(() => undefined);
      const kept = this.byName.get(name);
      if (this.unwritten.has(name) || kept?.memoryOnly) return;
      const at = inFile?.at ?? 0;
      const isOwn = kept && inFile && at === kept.draft.at && kept.stored !== kept.draft;
      if (inFile && !isOwn && (at >= (kept?.draft.at ?? 0) || kept?.draft.hasFile)) {
        const isFromOtherWindow = at === kept?.draft.at ? kept.isFromOtherWindow : at > this.startedAt;
        const draft = { ...inFile, hasFile: true };
        this.byName.set(name, { draft, stored: draft, memoryOnly: false, isFromOtherWindow });
      } else if (kept && !kept.draft.hasFile) {
        this.unwritten.add(name);
      }
      this.ownInFile.set(name, inFile?.at);
      await this.dropIfErased(name);
    });
  }

  async loadAll(): Promise<void> {
    for (const name of await namesWithDrafts(this.folder).catch(() => [])) await this.load(name);
  }

  /** Forgets what another window has sent, emptied, cleared or deleted. */
  dropErased(): Promise<void> {
    return this.exclusively(async () => {
      for (const name of [...this.byName.keys()]) await this.dropIfErased(name);
    });
  }

  /** Brings the files up to date. What fails is tried again next time. Gives whether it wrote one. */
  save(): Promise<boolean> {
    return this.exclusively(async () => {
      let hasWritten = false;
      for (const name of [...this.unwritten]) {
        const kept = this.byName.get(name);
        try {
          await this.write(name, kept);
          hasWritten ||= kept?.stored !== undefined;
        } catch {
          continue;
        }
        if (this.byName.get(name) === kept) this.unwritten.delete(name);
      }
      return hasWritten;
    });
  }

  /**
   * For after an erasure: a file that cannot be rewritten may hold a dropped handoff, so it is removed.
   * Gives what `removeOrReport` says.
   */
  async saveOrRemove(): Promise<string[]> {
    await this.save();
    return this.exclusively(async () => {
      const files = [...this.unwritten].map((name) => new DraftFile(this.folder, name));
      return (await Promise.all(files.map((file) => removeOrReport(file.path, () => file.remove())))).flat();
    });
  }

  private async write(name: string, kept: Kept | undefined): Promise<void> {
    const file = new DraftFile(this.folder, name);
    if (this.erased.has(name)) await file.remove();
    this.erased.delete(name);
    if (kept && !kept.memoryOnly) kept.stored = await this.masker.masked(kept.draft);
    const stored = kept?.stored;
    if (!stored && !(await statOf(file.path))) return;
    const isOthers = ({ at }: StoredDraft): boolean => at !== this.ownInFile.get(name);
    await file.change((drafts) => [...(stored ? [stored] : []), ...drafts.filter(isOthers)]);
    this.ownInFile.set(name, stored?.at);
    if (!kept || !stored) return;
    kept.stored = { ...stored, hasFile: true };
    if (!kept.memoryOnly) kept.draft = { ...kept.draft, hasFile: true };
  }

  /** Nobody emptied the drafts then, so their missing files must not be taken to say so. */
  private async rewriteIfFolderLost(): Promise<void> {
    if (await statOf(this.folder).catch(() => true)) return;
    for (const [name, kept] of this.byName) {
      kept.draft = { ...kept.draft, hasFile: false };
      this.unwritten.add(name);
    }
  }

  private async dropIfErased(name: string): Promise<void> {
    const kept = this.byName.get(name);
    if (!kept) return;
    const { id, hasFile, handoffAt = Infinity } = kept.draft;
    const header = await new Journal(this.folder, id).readHeader().catch(() => undefined);
    const wasEmptied = hasFile && (await new DraftFile(this.folder, name).wasRemoved().catch(() => false));
    if (header?.cleared) this.drop(id);
    else if (wasEmptied && this.byName.get(name) === kept) this.byName.delete(name);
    else if (header && header.erasedAt > handoffAt) this.dropHandoff(id);
  }

  private newestFirst(): Kept[] {
    return [...this.byName.values()].sort((a, b) => (b.draft.at ?? 0) - (a.draft.at ?? 0));
  }
}

function contentOf({ text, attachments, handoff, handoffState }: Draft): Draft {
  return {
    text,
    attachments: [...attachments],
    ...(handoff !== undefined && { handoff, ...(handoffState && { handoffState }) }),
  };
}
