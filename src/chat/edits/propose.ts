/** Turns a reply's calls and fenced blocks into `edit` entries, on top of the pending changes. Nothing here writes a file. */
import type { EntryOf, ToolResult } from '../../core/conversation/entries';
import { hasFailed, receivedText } from '../../core/conversation/exchange';
import { filesOf, isOf, pendingProposals } from '../../core/conversation/pending';
import { type Proposal, standingProposals } from '../../core/conversation/proposals';
import { type CodeBlock, readBlock } from '../../core/edits/blocks/block';
import { blockKey } from '../../core/edits/blocks/block-key';
import { fencesIn } from '../../core/edits/blocks/fences';
import { editForFileBlock } from '../../core/edits/blocks/file-block';
import type { Edit } from '../../core/edits/edit';
import type { PendingTexts } from '../ports/workspace';
import type { NewEntry, Recorder } from '../recording/recorder';
import { type Files, textsAfter } from './changes';
import { type Checked, type Objection, type PendingFile, ProposalChecker } from './proposal-checker';

type CallAnswer = Promise<Omit<ToolResult, 'call'>>;
type FoundFile = { file: PendingFile; earlier: Proposal[] } | { refusal: string };
type Origin = Pick<EntryOf<'edit'>, 'reply' | 'block'> & { id?: string };

const PROPOSED = 'Proposed. The file stays as it is until the user applies it.';
const REPLACES = ' It takes the place of what you proposed there earlier.';

export class Proposer {
  private readonly checker = new ProposalChecker();

  constructor(
    private readonly message: string,
    private readonly recorder: Recorder,
    private readonly workspace: Files,
  ) {}

  pendingTexts(): Promise<PendingTexts> {
    return textsAfter(this.pending, this.workspace);
  }

  edit(edit: Edit, call: string): CallAnswer {
    return this.answer(edit.path, call, (file, earlier) => this.checkEdits(file, earlier, () => [edit]));
  }

  delete(path: string, call: string): CallAnswer {
    return this.answer(path, call, (file, earlier) => this.checker.deletion(file, earlier));
  }

  async rename(path: string, newPath: string, call: string): CallAnswer {
    const target = await this.workspace.fileToEdit(newPath);
    if ('refusal' in target) return { text: target.refusal, isError: true };
    const files = filesOf(this.pending);
    return this.answer(path, call, (file, earlier) => {
      const isTaken =
        (target.text !== undefined && target.name !== file.origin) ||
        files.some((each) => each.path === target.name);
      if (isTaken || target.name === file.name)
        return {
          forUser: '',
          forModel: `${target.name} already exists. Choose another name, or edit that file.`,
        };
      return this.checker.rename(file, earlier, target.name);
    });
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

  /** Gives the reasons for which parts of it were passed over, and have no row. */
  async proposeBlock(block: CodeBlock, origin: { reply: string; block: string }): Promise<string[]> {
    const { message, recorder } = this;
    const known = recorder.conversation.exchange(message);
    if (!known || standingProposals(known).some(({ entry }) => entry.block === origin.block)) return [];
    const passedOver: string[] = [];
    for (const path of pathsIn(block)) {
      const found = path ? await this.fileForBlock(block, path) : { refusal: 'The block names no file.' };
      const checked: Checked | Objection =
        block.kind === 'refused'
          ? block.refusal
          : 'refusal' in found
            ? { forUser: found.refusal, forModel: '' }
            : this.checkEdits(found.file, found.earlier, (text) =>
                editsIn(block, path, found.file.name, text),
              );
      const hasCalled =
        'earlier' in found && found.earlier.some(({ entry }) => entry.message === message && !entry.block);
      if (!('forUser' in checked)) await this.record(checked, origin);
      // The block quotes the file, or pictures what a call has proposed.
      else if (!path || checked.reason === 'already-applied' || hasCalled) passedOver.push(checked.forUser);
      else
        await recorder.record({
          type: 'edit',
          message,
          ...origin,
          path,
          replacements: [],
          added: 0,
          removed: 0,
          refusal: checked.forUser,
        });
    }
    return passedOver;
  }

  /** Without those of a reply that this attempt is to replace. */
  private get pending(): Proposal[] {
    const { conversation } = this.recorder;
    const own = conversation.exchange(this.message);
    const isReplaced = ({ entry }: Proposal): boolean =>
      entry.message === own?.id && own.rounds.length > 0 && !isOf(own, entry);
    return pendingProposals(conversation).filter((each) => !isReplaced(each));
  }

  private async answer(
    path: string,
    call: string,
    check: (file: PendingFile, earlier: Proposal[]) => Checked | Objection,
  ): CallAnswer {
    const { conversation } = this.recorder;
    const found = await this.fileAt(path);
    if ('refusal' in found) return { text: found.refusal, isError: true };
    const reply = conversation.exchange(this.message)?.rounds.at(-1)?.start.id;
    if (!reply) return { text: 'The message is gone.', isError: true };
    // A call that is answered again, as after a crash, is still one edit.
    const id = `${reply}-${call}`;
    if (conversation.entry(id)) return { text: PROPOSED };
    const checked = check(found.file, found.earlier);
    if ('forUser' in checked) return { text: checked.forModel, isError: true };
    await this.record(checked, { id, reply });
    return { text: checked.superseded.length > 0 ? PROPOSED + REPLACES : PROPOSED };
  }

  private checkEdits(
    file: PendingFile,
    earlier: Proposal[],
    editsFor: Parameters<ProposalChecker['edits']>[3],
  ): Checked | Objection {
    return this.checker.edits(file, earlier, ({ entry }) => entry.message !== this.message, editsFor);
  }

  private async record({ superseded, ...fields }: Checked, origin: Origin): Promise<void> {
    await this.recorder.record(
      ...superseded.map(({ entry }): NewEntry => ({
        type: 'edit-state',
        message: entry.message,
        edits: [entry.id],
        state: 'superseded',
      })),
      { type: 'edit', message: this.message, ...origin, ...fields },
    );
  }

  /** The file that has this name once the pending changes are made, and those of them that concern it. */
  private async fileAt(path: string): Promise<FoundFile> {
    const named = await this.workspace.fileToEdit(path);
    if ('refusal' in named) return named;
    const files = filesOf(this.pending);
    const place = files.findIndex((each) => each.path === named.name);
    const { origin = named.name, proposals = [] } = files[place] ?? {};
    const source = origin === named.name ? named : await this.workspace.fileToEdit(origin);
    if ('refusal' in source) return source;
    const isFreed = files.slice(0, place < 0 ? undefined : place).some((each) => each.origin === origin);
    return {
      file: { name: named.name, origin, text: isFreed ? undefined : source.text },
      earlier: proposals,
    };
  }

  /** A diff often gives only the end of a path. A whole block is for the very path that it names. */
  private async fileForBlock(block: CodeBlock, path: string): Promise<FoundFile> {
    const found = await this.fileAt(path);
    const needsFile =
      block.kind === 'diff' && block.edits.every((edit) => edit.path !== path || edit.oldText);
    if (!needsFile || 'refusal' in found || found.file.text !== undefined || found.earlier.length > 0)
      return found;
    const [only, ...others] = await this.workspace.locate(path);
    if (others.length > 0) return { refusal: `Several files are named ${path}.` };
    return only ? this.fileAt(only) : found;
  }
}

function pathsIn(block: CodeBlock): string[] {
  if (block.kind === 'diff') return [...new Set(block.edits.map(({ path }) => path))];
  return block.kind === 'file' || block.kind === 'refused' ? [block.path ?? ''] : [];
}

function editsIn(block: CodeBlock, path: string, name: string, text: string | undefined): Edit[] | Objection {
  if (block.kind === 'diff') return block.edits.filter((edit) => edit.path === path);
  const edit = editForFileBlock(name, block.kind === 'file' ? block.code : '', text);
  return 'reason' in edit ? edit : [edit];
}
