/** The changes to the files, as they are now, that carry out some proposals or take them back. */
import type { EntryOf } from '../../core/conversation/entries';
import { filesOf, type ProposedFile } from '../../core/conversation/pending';
import type { Proposal } from '../../core/conversation/proposals';
import { resultOf } from '../../core/edits/file-result';
import type { FileChange } from '../ports/documents';
import type { EditableFile, PendingTexts, Workspace } from '../ports/workspace';

export type Files = Pick<Workspace, 'isReadable' | 'fileToEdit' | 'locate' | 'savedCopy'>;

export interface Placement<Of> {
  changes: (FileChange & { of: Of })[];
  problems: string[];
}

interface Order<Of> {
  of: Of;
  origin: string;
  path: string;
  steps: Parameters<typeof resultOf>[1];
  /** Gives a deleted file back. */
  restores?: FileChange['restores'];
}

export function placeProposals(proposals: Proposal[], workspace: Files): Promise<Placement<ProposedFile>> {
  const orders = filesOf(proposals).map((file) => ({
    ...file,
    of: file,
    steps: file.proposals.map(({ entry }) => entry),
  }));
  return place(orders, workspace);
}

/** In the reverse order of their application, so that a name is free again before it is needed. */
export function placeReverts(
  entries: EntryOf<'way-back'>[],
  workspace: Files,
): Promise<Placement<EntryOf<'way-back'>>> {
  const orders = entries.toReversed().map((entry) => {
    const { path, origin, hunks, deletes, restores } = entry;
    return {
      of: entry,
      origin: path,
      path: origin,
      restores,
      steps: [{ path, replacements: [], hunks, deletes }],
    };
  });
  return place(orders, workspace);
}

/** The files as the model's tools see them. A proposal that its file has outgrown has no effect. */
export async function textsAfter(proposals: Proposal[], workspace: Files): Promise<PendingTexts> {
  const texts: PendingTexts = new Map();
  for (const { absolutePath, movedTo, after } of (await placeProposals(proposals, workspace)).changes) {
    if (movedTo) texts.set(absolutePath, undefined);
    texts.set(movedTo?.absolutePath ?? absolutePath, after);
  }
  return texts;
}

async function place<Of>(orders: Order<Of>[], workspace: Files): Promise<Placement<Of>> {
  const placement: Placement<Of> = { changes: [], problems: [] };
  const freed = new Set<string>();
  const read = async (path: string): Promise<EditableFile | { refusal: string }> => {
    const file = await workspace.fileToEdit(path);
    return 'name' in file && freed.has(file.name) ? { ...file, text: undefined } : file;
  };
  for (const order of orders) {
    const [file, target] = [
      await read(order.origin),
      order.path === order.origin ? undefined : await read(order.path),
    ];
    const change =
      'refusal' in file
        ? file.refusal
        : target && 'refusal' in target
          ? target.refusal
          : changeFor(order, file, target);
    if (typeof change === 'string') placement.problems.push(change);
    else if (!freed.has(change.name) && placement.changes.some(({ name }) => name === change.name))
      placement.problems.push(`${order.origin} is changed twice, by another reply or through a link.`);
    else {
      if (change.movedTo || (change.after === undefined && !change.restores)) freed.add(change.name);
      placement.changes.push({ ...change, of: order.of });
    }
  }
  return placement;
}

/** A string says why it cannot be made. */
function changeFor(
  { steps, restores }: Order<unknown>,
  file: EditableFile,
  target?: EditableFile,
): FileChange | string {
  const { name, absolutePath, text: before } = file;
  if (restores)
    return before === undefined
      ? { name, absolutePath, before, after: undefined, replacements: [], restores }
      : `${name} exists again.`;
  const result = resultOf(before, steps);
  if ('reason' in result) return result.forUser;
  const { text: after, replacements } = result;
  const change = { name, absolutePath, before, after, replacements };
  if (!target || after === undefined) return change;
  if (target.text !== undefined) return `${target.name} already exists.`;
  const movedTo = { name: target.name, absolutePath: target.absolutePath };
  return before === undefined ? { ...change, ...movedTo } : { ...change, movedTo };
}
