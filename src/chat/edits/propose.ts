/** Turns a reply's `propose_edit` calls and fenced blocks into `edit` entries. Nothing here writes a file. */
import type { EntryOf, ToolResult, Unstamped } from '../../core/conversation/entries';
import { hasFailed, receivedText } from '../../core/conversation/exchange';
import { type CodeBlock, readBlock } from '../../core/edits/blocks/block';
import { blockKey } from '../../core/edits/blocks/block-key';
import { fencesIn } from '../../core/edits/blocks/fences';
import { editForFileBlock } from '../../core/edits/blocks/file-block';
import type { Edit } from '../../core/edits/edit';
import { applyProposals } from '../../core/edits/hunks';
import { describeEdits, type Placed, placeEdits, unedited } from '../../core/edits/place';
import { canBeApplied, standingProposals } from '../../core/conversation/proposals';
import type { EditRefusal } from '../../core/edits/refusal';
import type { EditableFile, Workspace } from '../ports/workspace';
import type { Recorder } from '../recording/recorder';

export type Files = Pick<Workspace, 'isReadable' | 'fileToEdit' | 'locate'>;
type Checked = Pick<Unstamped<EntryOf<'edit'>>, 'path' | 'replacements' | 'hunks' | 'added' | 'removed'>;

const PROPOSED = 'Proposed. The file stays as it is until the user applies it.';

export class Proposer {
  /** Each file with this reply's edits so far, so that the next edit does not place them all again. */
  private readonly files = new Map<string, { text: string | undefined; edits: number; placed: Placed }>();

  constructor(
    private readonly message: string,
    private readonly recorder: Recorder,
    private readonly workspace: Files,
  ) {}

  async answerCall(edit: Edit, callId: string): Promise<Omit<ToolResult, 'call'>> {
    const { message, recorder } = this;
    const file = await this.workspace.fileToEdit(edit.path);
    if ('refusal' in file) return { text: file.refusal, isError: true };
    const reply = recorder.conversation.exchange(message)?.rounds.at(-1)?.start.id;
    if (!reply) return { text: 'The message is gone.', isError: true };
    // A call that is answered again, as after a crash, is still one edit.
    const id = `${reply}-${callId}`;
    if (recorder.conversation.entry(id)) return { text: PROPOSED };
    const checked = this.check(file, [edit]);
    if ('reason' in checked) return { text: checked.forModel, isError: true };
    await recorder.record({ type: 'edit', id, message, reply, ...checked });
    return { text: PROPOSED };
  }

  /** For a reply that has ended: its diffs, and the blocks that name their file. */
  async proposeBlocks(): Promise<void> {
    if (!this.workspace.isReadable()) return;
    const rounds = this.recorder.conversation.exchange(this.message)?.rounds ?? [];
    for (const round of rounds.filter((each) => !hasFailed(each))) {
      for (const { info, code } of fencesIn(receivedText([round])))
        await this.proposeBlock(readBlock(info, code), { reply: round.start.id, block: blockKey(code) });
    }
  }

  /** Gives the reasons for which parts of it were passed over as no change at all. */
  async proposeBlock(block: CodeBlock, origin: { reply: string; block: string }): Promise<string[]> {
    const { message, recorder, workspace } = this;
    const known = recorder.conversation.exchange(message);
    if (!known || standingProposals(known).some(({ entry }) => entry.block === origin.block)) return [];
    const passedOver: string[] = [];
    for (const path of pathsIn(block)) {
      const isNew = block.kind === 'diff' && block.edits.some((edit) => edit.path === path && !edit.oldText);
      const file = path ? await (isNew ? workspace.fileToEdit(path) : fileNamed(path, workspace)) : undefined;
      const earlier = file && 'name' in file ? this.waitingFor(file.name) : [];
      const checked = this.checkBlock(block, path, file);
      if (!('forUser' in checked)) {
        await recorder.record({ type: 'edit', message, ...origin, ...checked });
      } else if (checked.reason === 'already-applied' || earlier.some((entry) => !entry.block)) {
        // The block quotes the file, or pictures what a call has proposed.
        passedOver.push(checked.forUser);
      } else {
        const nothing = { replacements: [], added: 0, removed: 0 };
        await recorder.record({
          type: 'edit',
          message,
          ...origin,
          path,
          ...nothing,
          refusal: checked.forUser,
        });
      }
    }
    return passedOver;
  }

  private checkBlock(
    block: CodeBlock,
    path: string,
    file: EditableFile | { refusal: string } | undefined,
  ): Checked | { forUser: string; reason?: EditRefusal['reason'] } {
    if (block.kind === 'refused') return block.refusal;
    if (!file || 'refusal' in file) return { forUser: file?.refusal ?? 'The block names no file.' };
    if (block.kind === 'diff')
      return this.check(
        file,
        block.edits.filter((edit) => edit.path === path),
      );
    const edit = editForFileBlock(file.name, block.kind === 'file' ? block.code : '', file.text);
    return 'reason' in edit ? edit : this.check(file, [edit]);
  }

  private check({ name: path, text }: EditableFile, edits: Edit[]): Checked | EditRefusal {
    const earlier = this.waitingFor(path);
    const known = this.files.get(path);
    const isKnown = known && known.text === text && known.edits === earlier.length;
    const before = isKnown ? known.placed : unedited(withProposals(text, earlier));
    const after = placeEdits(
      before,
      edits.map((edit) => ({ ...edit, path })),
    );
    const isRefused = 'reason' in after;
    this.files.set(path, {
      text,
      edits: earlier.length + (isRefused ? 0 : 1),
      placed: isRefused ? before : after,
    });
    if (isRefused) return after;
    const replacements = edits.map(({ oldText, newText, wholeLines }) => ({
      oldText,
      newText,
      ...(wholeLines && { wholeLines }),
    }));
    return { path, replacements, ...describeEdits(before, after) };
  }

  /** What the present attempt at the reply has proposed for the file so far. */
  private waitingFor(path: string): EntryOf<'edit'>[] {
    const { proposals = [], rounds = [] } = this.recorder.conversation.exchange(this.message) ?? {};
    const attempt = new Set(rounds.map(({ start }) => start.id));
    return proposals
      .filter((each) => each.state === 'proposed' && canBeApplied(each))
      .map(({ entry }) => entry)
      .filter((entry) => entry.path === path && attempt.has(entry.reply ?? ''));
  }
}

/** Earlier edits that the file has outgrown are no fault of the next one. */
function withProposals(text: string | undefined, proposals: EntryOf<'edit'>[]): string | undefined {
  const applied = proposals.length > 0 ? applyProposals(text, proposals) : undefined;
  return applied && 'replacements' in applied ? applied.text : text;
}

function pathsIn(block: CodeBlock): string[] {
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
