/** Notices conversations that workspaceState lists and the history folder lacks. */
import type { FolderNotice } from '../../chat/ports/store';
import { excerpt, plural } from '../../core/text';
import { nameOf, namesWithFiles } from '../../disk/layout';
import type { State } from '../state-cache/state-format';

/** A cleared conversation has its tombstone, and the current one comes back from the state itself. */
export async function missingNotices(folder: string, { titles, current }: State): Promise<FolderNotice[]> {
  const listed = titles.filter(({ id }) => id !== current?.id);
  if (listed.length === 0) return [];
  const names = new Set(await namesWithFiles(folder).catch(() => []));
  const missing = listed.filter(({ id }) => !names.has(nameOf(id)));
  if (!missing[0]) return [];
  const text =
    `The history folder lacks ${plural(missing.length, 'conversation')} that this workspace had, ` +
    `such as "${excerpt(missing[0].title, 60)}". Cairn looked in ${folder}. ` +
    'If history was moved, set cairn.history.folder to its new place.';
  return [{ id: 'missing', text }];
}
