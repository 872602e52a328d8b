/** The standing notices above the message box: on saving, damage, the window and the project. */
import { fingerprint } from '../../core/fingerprint';
import { hasBegun } from '../../core/trim/plan';
import type { Notice } from '../../protocol/view';
import { savingNotices, type SavingStatus } from '../history/saving';
import type { Notes } from '../memory/notes';
import { contentsOf } from '../history/transfer';
import { LASTING, modelNotices } from '../models/model-notices';
import type { Editor } from '../ports/editor';
import type { FolderNotice, OtherWorkspace, Store } from '../ports/store';
import type { Session } from '../session/session';

const NEWER_FORMAT =
  'A newer version of Cairn wrote this conversation, so it is left untouched. Update Cairn to continue it. A message begins a new one.';

export interface NoticeNeeds {
  notes: Pick<Notes, 'problem'>;
  store: SavingStatus & Pick<Store, 'list' | 'otherWorkspaces' | 'folderNotices'>;
  editor: Pick<Editor, 'settings' | 'wasDismissed' | 'dismiss'>;
}

export class Notices {
  private readonly dismissed = new Set<string>();
  private ofFolder: FolderNotice[] = [];
  private lookalike: OtherWorkspace | undefined;

  constructor(
    private readonly needs: NoticeNeeds,
    private readonly changed: () => void,
  ) {}

  for(session: Session): Notice[] {
    const { store, editor } = this.needs;
    const notices = [
      ...savingNotices(store, session, editor.settings()['history.persist']),
      session.stored.saving.kind === 'newer-format' ? warning('newer-format', NEWER_FORMAT, {}) : undefined,
      ...[...session.stored.problems, this.needs.notes.problem ?? []]
        .flat()
        .map((text) => warning(`problem ${session.id} ${fingerprint(text)}`, text, { dismissible: true })),
      ...modelNotices(session.conversation, session.inputs).filter(({ id }) => !editor.wasDismissed(id)),
      ...this.ofFolder
        .filter(({ id }) => !editor.wasDismissed(id))
        .map(({ id, text }) => warning(id, text, { dismissible: true })),
      this.projectNotice(session),
      this.recoveryNotice(session),
    ];
    return notices.filter((notice) => notice !== undefined).filter(({ id }) => !this.dismissed.has(id));
  }

  async dismiss(id: string): Promise<void> {
    this.dismissed.add(id);
    this.changed();
    if (id.startsWith(LASTING) || this.ofFolder.some((each) => each.id === id && each.once))
      await this.needs.editor.dismiss(id);
  }

  /** A workspace without history may be a folder that was renamed, moved, or saved as a workspace. */
  async lookForLostHistory(session: Session): Promise<void> {
    const { store } = this.needs;
    this.ofFolder = await store.folderNotices();
    const isBare = session.conversation.isEmpty && (await store.list()).length === 0;
    this.lookalike = isBare ? (await store.otherWorkspaces('lookalikes'))[0] : undefined;
    this.changed();
  }

  private projectNotice({ conversation, inputs }: Session): Notice | undefined {
    const { project, mayUseProject } = inputs.current();
    if (!inputs.hasReadProject) return undefined;
    const [sent, onDisk] = [conversation.project?.text ?? '', project?.text ?? ''];
    // A cut copy grows and shrinks with the budget, which is no change to the file.
    const isSame =
      sent === onDisk ||
      (!!project?.cut && sent.startsWith(onDisk)) ||
      (!!conversation.project?.cut && onDisk.startsWith(sent));
    if (!mayUseProject || isSame || !(conversation.project || hasBegun(conversation))) return undefined;
    const id = `project ${fingerprint(onDisk)}`;
    if (!project)
      return offer(id, `${conversation.project?.name} is gone, and this conversation still sends it.`, {
        action: 'updateProject',
        label: 'Stop Sending It',
      });
    const text = sent
      ? `${project.name} has changed since this conversation took it in.`
      : `This conversation began without ${project.name}.`;
    return offer(id, text, { action: 'updateProject', label: sent ? 'Use the New Version' : 'Use It' });
  }

  private recoveryNotice({ conversation }: Session): Notice | undefined {
    if (!conversation.isEmpty) this.lookalike = undefined;
    if (!this.lookalike) return undefined;
    const { name, missing } = this.lookalike;
    const text = missing
      ? `The folder ${name} is gone, and its history looks like this workspace's: ${contentsOf(this.lookalike)}.`
      : `The folder ${name} has a history from when it was open by itself: ${contentsOf(this.lookalike)}.`;
    return offer('recovery', text, { action: 'recover', label: 'Recover History' });
  }
}

function warning(id: string, text: string, rest: Partial<Notice>): Notice {
  return { id, text, severity: 'warning', buttons: [], dismissible: false, ...rest };
}

function offer(id: string, text: string, button: Notice['buttons'][number]): Notice {
  return { id, text, severity: 'info', buttons: [button], dismissible: true };
}
