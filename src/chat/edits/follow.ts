/** Tells from the files which applied edits have been undone or redone since. */
import type { Conversation } from '../../core/conversation/conversation';
import { isInsertion, type Proposal } from '../../core/conversation/proposals';
import { stateOfChange } from '../../core/edits/trace';
import type { Documents } from '../ports/documents';
import type { Workspace } from '../ports/workspace';
import type { NewEntry } from '../recording/recorder';

/** Each is read before a message leaves, so only the files that were changed last are followed. */
const MOST_FOLLOWED_FILES = 40;

export async function changesOfState(
  { proposing }: Conversation,
  isConcerned: (path: string) => boolean,
  workspace: Pick<Workspace, 'textOf'>,
  editor: Pick<Documents, 'documentText'>,
): Promise<NewEntry[]> {
  const pathOf = ({ application, entry }: Proposal): string => application?.path ?? entry.path;
  const applied = proposing.flatMap(({ proposals }) => proposals).filter(({ application }) => application);
  const newestFirst = applied.toReversed();
  const followed = applied.filter((each) => isConcerned(pathOf(each)) || isConcerned(each.entry.path));
  const paths = [...new Set(followed.toReversed().map(pathOf))].slice(0, MOST_FOLLOWED_FILES);
  const texts = await Promise.all(paths.map((path) => workspace.textOf(path)));
  const entries = new Map<unknown, Extract<NewEntry, { type: 'edit-state' }>>();
  for (const proposal of followed) {
    const { entry, application } = proposal;
    const file = texts[paths.indexOf(pathOf(proposal))];
    const text = file?.text ?? (isInsertion(proposal) ? editor.documentText(entry.path) : undefined);
    // A document outside the workspace that has been closed tells nothing.
    if (!application?.trace || (text === undefined && (!file || isInsertion(proposal)))) continue;
    // What Cairn has applied on top of it is no undo, for as long as that is in the file.
    // Each test hashes the file, so the newest, which most likely is there, comes first.
    const isBuiltOn =
      proposal.state === 'applied' &&
      newestFirst.some(
        (other) =>
          other.state === 'applied' &&
          other.entry.path === pathOf(proposal) &&
          (other.application?.at ?? 0) > application.at &&
          stateOfChange(text, other.application?.trace ?? []) === 'applied',
      );
    if (isBuiltOn) continue;
    const state = stateOfChange(text, application.trace);
    // One that was undone and then discarded can still be redone.
    const known = proposal.state === 'discarded' ? 'undone' : proposal.state;
    if (state === 'changed' || state === known) continue;
    const edits = [...(entries.get(application)?.edits ?? []), entry.id];
    entries.set(application, { type: 'edit-state', message: entry.message, edits, state });
  }
  return [...entries.values()];
}
