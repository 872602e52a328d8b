/** How far look-ups reach unasked in this workspace: the setting, and the user's Always allow. */
import type { Settings } from '../../core/settings';
import type { Editor } from '../ports/editor';
import type { HistoryAccess } from '../ports/memory';

export class Access {
  private storedAt: number | undefined;

  constructor(
    private readonly stored: HistoryAccess,
    private readonly editor: Pick<Editor, 'settings'>,
    private readonly changed: () => void,
  ) {}

  /** Whoever has narrowed the setting to the conversation is neither asked nor offered anything. */
  get mayAsk(): boolean {
    return this.editor.settings()['memory.scope'] === 'trail';
  }

  /** When the user chose Always allow, if that holds. */
  get grantedAt(): number | undefined {
    return this.mayAsk ? this.storedAt : undefined;
  }

  get scope(): Settings['memory.scope'] {
    return this.grantedAt === undefined ? this.editor.settings()['memory.scope'] : 'workspace';
  }

  /** Takes in what another window has chosen. */
  async refresh(): Promise<void> {
    const before = this.storedAt;
    this.storedAt = await this.stored.grantedAt();
    if (this.storedAt !== before) this.changed();
  }

  /** Undefined takes it back. */
  async set(grantedAt: number | undefined): Promise<void> {
    await this.stored.set(grantedAt);
    await this.refresh();
  }
}
