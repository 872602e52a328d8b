/** Turns a reply's `propose_edit` calls and fenced blocks into `edit` entries. Nothing here writes a file. */
import type { EntryOf, ToolResult, Unstamped } from '../../core/conversation/entries';
import { type Exchange, hasFailed, receivedText } from '../../core/conversation/exchange';
import { type Block, readBlock } from '../../core/edits/blocks/block';
import type { Edit } from '../../core/edits/edit';
import { blockKey } from '../../core/edits/blocks/block-key';
import { fencesIn } from '../../core/edits/blocks/fences';
import { editForFileBlock } from '../../core/edits/blocks/file-block';
import { placeEdits } from '../../core/edits/place';
import { type Proposal, standingProposals } from '../../core/edits/proposals';
import type { Refusal } from '../../core/edits/refusal';
import type { EditableFile, Workspace } from '../ports/workspace';
import type { Recorder } from '../session/recorder';

export type Files = Pick<Workspace, 'isReadable' | 'fileToEdit' | 'locate'>;
type Checked = Pick<Unstamped<EntryOf<'edit'>>, 'path' | 'replacements' | 'added' | 'removed'>;

export async function answerProposal(
  edit: Edit,
  callId: string,
  message: string,
  recorder: Recorder,
  workspace: Files,
): Promise<Omit<ToolResult, 'call'>> {
  const error = (text: string): Omit<ToolResult, 'call'> => ({ text, isError: true });
  const file = await workspace.fileToEdit(edit.path);
  if ('refusal' in file) return error(file.refusal);
  const exchange = recorder.conversation.exchange(message);
  const reply = exchange?.rounds.at(-1)?.start.id;
  if (!exchange || !reply) return error('The message is gone.');
  // A call that is answered again, as after a crash, is still one edit.
  const id = `${reply}-${callId}`;
  const earlier = waitingIn(exchange, file.name).filter(({ entry }) => entry.id !== id);
  const checked = check(file, earlier, [edit]);
  if ('reason' in checked) return error(checked.forModel);
  await recorder.record({ type: 'edit', id, message, reply, ...checked });
  return { text: 'Proposed. The file stays as it is until the user applies it.' };
}

/** For a reply that has ended: its diffs, and the blocks that name their file. */
export async function proposeBlocks(message: string, recorder: Recorder, workspace: Files): Promise<void> {
  if (!workspace.isReadable()) return;
  const rounds = recorder.conversation.exchange(message)?.rounds.filter((round) => !hasFailed(round)) ?? [];
  for (const round of rounds) {
    for (const { info, code } of fencesIn(receivedText([round]))) {
      const origin = { message, reply: round.start.id, block: blockKey(code) };
      await proposeBlock(readBlock(info, code), origin, recorder, workspace);
    }
  }
}

/** Gives the reasons for which parts of it were passed over as no change at all. */
export async function proposeBlock(
  block: Block,
  origin: { message: string; reply: string; block: string },
  recorder: Recorder,
  workspace: Files,
): Promise<string[]> {
  const exchangeNow = (): Exchange | undefined => recorder.conversation.exchange(origin.message);
  const known = exchangeNow();
  if (!known || standingProposals(known).some(({ entry }) => entry.block === origin.block)) return [];
  const passedOver: string[] = [];
  for (const path of pathsIn(block)) {
    const isNew = block.kind === 'diff' && block.edits.some((edit) => edit.path === path && !edit.oldText);
    const file = path ? await (isNew ? workspace.fileToEdit(path) : fileNamed(path, workspace)) : undefined;
    const exchange = exchangeNow();
    if (!exchange) break;
    const earlier = file && 'name' in file ? waitingIn(exchange, file.name) : [];
    const checked = checkBlock(block, path, file, earlier);
    if (!('forUser' in checked)) {
      await recorder.record({ type: 'edit', ...origin, ...checked });
    } else if (checked.reason === 'already-applied' || earlier.some(({ entry }) => !entry.block)) {
      // The block quotes the file, or pictures what a call has proposed.
      passedOver.push(checked.forUser);
    } else {
      const nothing = { replacements: [], added: 0, removed: 0 };
      await recorder.record({ type: 'edit', ...origin, path, ...nothing, refusal: checked.forUser });
    }
  }
  return passedOver;
}

function pathsIn(block: Block): string[] {
  if (block.kind === 'diff') return [...new Set(block.edits.map(({ path }) => path))];
  return block.kind === 'file' || block.kind === 'refused' ? [block.path ?? ''] : [];
}

/** A block often gives only the end of a path, and must not make a second file of that name unless it says so. */
async function fileNamed(path: string, workspace: Files): ReturnType<Files['fileToEdit']> {
  const file = await workspace.fileToEdit(path);
  if ('refusal' in file || file.text !== undefined) return file;
  const [only, ...others] = await workspace.locate(path);
  if (others.length > 0) return { refusal: `Several files are named ${path}.` };
  return only ? workspace.fileToEdit(only) : file;
}

function checkBlock(
  block: Block,
  path: string,
  file: EditableFile | { refusal: string } | undefined,
  earlier: Proposal[],
): Checked | { forUser: string; reason?: Refusal['reason'] } {
  if (block.kind === 'refused') return block.refusal;
  if (!file || 'refusal' in file) return { forUser: file?.refusal ?? 'The block names no file.' };
  if (block.kind === 'diff')
    return check(
      file,
      earlier,
      block.edits.filter((edit) => edit.path === path),
    );
  const edit = editForFileBlock(file.name, block.kind === 'file' ? block.code : '', file.text);
  return 'reason' in edit ? edit : check(file, earlier, [edit]);
}

/** What the present attempt at the reply has proposed for the file so far. */
function waitingIn({ proposals, rounds }: Exchange, path: string): Proposal[] {
  return proposals.filter(
    ({ entry, state }) =>
      state === 'proposed' && entry.path === path && rounds.some(({ start }) => start.id === entry.reply),
  );
}

export function editsOf(proposals: Proposal[]): Edit[] {
  return proposals.flatMap(({ entry }) => entry.replacements.map((each) => ({ path: entry.path, ...each })));
}

/** The counts are what the edits add to those of the earlier ones, so that a file's sum is exact. */
function check({ name: path, text }: EditableFile, earlier: Proposal[], edits: Edit[]): Checked | Refusal {
  const before = earlier.length > 0 ? placeEdits(text, editsOf(earlier)) : undefined;
  // Earlier edits that the file has outgrown are no fault of these.
  const base = before?.ok ? { ...before, edits: editsOf(earlier) } : { added: 0, removed: 0, edits: [] };
  const after = placeEdits(text, [...base.edits, ...edits.map((edit) => ({ ...edit, path }))]);
  if (!after.ok) return after.refusal;
  return {
    path,
    replacements: edits.map(({ oldText, newText, wholeLines }) => ({
      oldText,
      newText,
      ...(wholeLines && { wholeLines }),
    })),
    added: after.added - base.added,
    removed: after.removed - base.removed,
  };
}
