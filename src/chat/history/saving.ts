/** What the panel says of text that is not on the disk, and saving what came while saving was off. */
import { plural } from '../../core/text';
import type { Notice } from '../../protocol/view';
import type { NotOnDisk, Store } from '../ports/store';
import type { Session } from '../session/session';
import { quotedTitle } from './report';

export type SavingStatus = Pick<Store, 'notOnDisk' | 'exceedsStateLimit' | 'hasLostUnsaved'>;

const LOST =
  "The disk could not be written, and the editor's own storage could not hold all that was unsaved. " +
  'Unless the window that had it is still open, some of the newest messages or attachments are lost.';

export function savingNotices(
  store: SavingStatus,
  { id, isMemoryOnly }: Session,
  persist: boolean,
): Notice[] {
  const notOnDisk = store.notOnDisk();
  const failing = notOnDisk.filter(({ cause }) => cause);
  const others = notOnDisk.filter((each) => each.memoryOnly && each.id !== id);
  const notices: Notice[] = [];
  const add = (notice: Pick<Notice, 'id' | 'text'> & Partial<Notice>): void =>
    void notices.push({ severity: 'info', buttons: [], dismissible: false, ...notice });

  if (failing.length > 0) {
    const risk = store.exceedsStateLimit()
      ? 'Part of it is in memory only, so export it before you close this window.'
      : 'Cairn keeps trying.';
    const text = `${subject(failing, id)} not saved to disk: ${failing[0]?.cause?.replace(/\.$/, '')}. ${risk}`;
    add({ id: 'unsaved', text, severity: 'warning', buttons: [{ action: 'export', label: 'Export' }] });
  }
  if (store.hasLostUnsaved) add({ id: 'lost', text: LOST, severity: 'warning', dismissible: true });
  if (isMemoryOnly && !persist)
    add({
      id: 'memory-only',
      text: 'Not saved: new messages are kept in memory only (cairn.history.persist).',
    });
  if (isMemoryOnly && persist) {
    const text =
      'Saving is on again, but this conversation has messages from while it was off. It stays in memory only until you save it.';
    add({ id: 'save', text, buttons: [{ action: 'save', label: 'Save' }] });
  }
  if (others.length > 0 && !persist)
    add({
      id: `off ${others.map((each) => each.id).join()}`,
      text: `${subject(others, id)} changed only until this window closes.`,
      dismissible: true,
    });
  if (others.length > 0 && persist) {
    add({
      id: `save ${others.map((each) => each.id).join()}`,
      text: `${subject(others, id)} in memory only, from while saving was off.`,
      buttons: [{ action: 'saveOthers', label: others.length > 1 ? 'Save Them' : 'Save It' }],
      dismissible: true,
    });
  }
  return notices;
}

export async function saveShown(store: Store, { id, composer }: Session): Promise<void> {
  await store.save(id);
  composer.update({});
}

export async function saveOthers(store: Store, shown: string): Promise<void> {
  for (const { id } of store.notOnDisk()) if (id !== shown) await store.save(id);
}

function subject([first, ...rest]: NotOnDisk[], shown: string): string {
  if (!first || rest.length > 0) return `${plural(rest.length + 1, 'conversation')} are`;
  return first.id === shown ? 'This conversation is' : `The conversation ${quotedTitle(first.title)} is`;
}
