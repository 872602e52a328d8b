/** What the user does with one conversation's edits: review, apply, discard, and undo in the editor. */
import type { EditState } from '../../core/conversation/entries';
import { replyText, standingRounds } from '../../core/conversation/exchange';
import { readBlock } from '../../core/edits/blocks/block';
import { blockKey } from '../../core/edits/blocks/block-key';
import { fencesIn } from '../../core/edits/blocks/fences';
import { applyProposals } from '../../core/edits/hunks';
import {
  canBeApplied,
  isInsertion,
  pathsOf,
  type Proposal,
  standingProposals,
} from '../../core/conversation/proposals';
import { stateOfChange, type Trace, traceChange } from '../../core/edits/trace';
import { fingerprint } from '../../core/fingerprint';
import { serial } from '../../core/serial';
import { excerpt } from '../../core/text';
import type { CodeUse, Documents, FileChange } from '../ports/documents';
import type { Workspace } from '../ports/workspace';
import type { NewEntry, Recorder } from '../recording/recorder';
import { type Files, Proposer } from './propose';

/** Each is read before a message leaves, so only the files that were changed last are followed. */
const MOST_FOLLOWED_FILES = 40;

type PlacedFile = FileChange & { ids: string[] };
/** Why the action was not carried out, if it was not. */
type ApplyProblem = Promise<string | undefined>;

export class Edits {
  /** A second click, or an undo, waits until the first is recorded. */
  private readonly inOrder = serial();

  constructor(
    private readonly recorder: Recorder,
    private readonly workspace: Files & Pick<Workspace, 'textOf'>,
    private readonly editor: Documents,
  ) {}

  review(message: string, ids: string[]): ApplyProblem {
    return this.inOrder(() => this.show(this.named(message, ids)));
  }

  apply(message: string, ids: string[]): ApplyProblem {
    return this.inOrder(() => this.write(message, this.named(message, ids)));
  }

  discard(message: string, ids: string[]): Promise<void> {
    return this.inOrder(() =>
      this.mark(
        message,
        this.named(message, ids).filter(({ state }) => state !== 'applied'),
        'discarded',
      ),
    );
  }

  /** The user says that the reply is not applied, whatever the files hold. */
  unmark(message: string): Promise<void> {
    return this.inOrder(async () => {
      await this.mark(
        message,
        this.standing(message).filter(({ state }) => state === 'applied'),
        'proposed',
      );
      if (this.recorder.conversation.exchange(message)?.applied)
        await this.recorder.record({ type: 'applied', message, where: '' });
    });
  }

  /** A button on a block. A diff, or a block that names its file, goes to that file and never to the cursor. */
  useBlock(how: CodeUse, message: string, code: string, language: string): ApplyProblem {
    return this.inOrder(async () => {
      const exchange = this.recorder.conversation.exchange(message);
      const key = blockKey(code);
      const fence = exchange && fencesIn(replyText(exchange)).find((each) => blockKey(each.code) === key);
      const block = readBlock(fence?.info ?? language, code);
      const isForAFile = block.kind !== 'code' && block.kind !== 'shell';
      if (isForAFile && (how === 'insert' || how === 'compare')) {
        const reply = exchange && standingRounds(exchange).at(-1)?.start.id;
        if (!fence || !reply) return 'The block is not complete, so it cannot be placed in its file.';
        const proposer = new Proposer(message, this.recorder, this.workspace);
        const passedOver = await proposer.proposeBlock(block, { reply, block: key });
        const own = this.standing(message).filter((each) => each.entry.block === key && !isInsertion(each));
        const refusals = own.length > 0 ? own.flatMap(({ entry }) => entry.refusal ?? []) : passedOver;
        if (refusals.length > 0) return refusals.join(' ');
        if (!own.some(canBeApplied)) return 'The block has been applied already.';
        return how === 'insert' ? this.write(message, own) : this.show(own);
      }
      if (how === 'insert' && block.kind === 'code' && block.omission)
        return `The block leaves out code ("${excerpt(block.omission, 80)}"), so it cannot go in as it is. Ask for an exact edit.`;

      const result = await this.editor.useCode(how, code, language);
      if (result.kind === 'applied') await this.recordInsertion(message, key, result.where, result.trace);
      return result.kind === 'refused' ? result.reason : undefined;
    });
  }

  /** Records which applied edits have been undone or redone. `isConcerned` narrows it to some files. */
  follow(isConcerned: (path: string) => boolean = () => true): Promise<void> {
    return this.inOrder(async () => {
      const followed = this.recorder.conversation.exchanges
        .flatMap(({ proposals }) => proposals)
        .filter(({ application, entry }) => application && isConcerned(entry.path));
      const paths = pathsOf(followed.toReversed()).slice(0, MOST_FOLLOWED_FILES);
      const texts = await Promise.all(paths.map((path) => this.workspace.textOf(path)));
      const entries = new Map<unknown, Extract<NewEntry, { type: 'edit-state' }>>();
      for (const proposal of followed) {
        const { entry, application } = proposal;
        const file = texts[paths.indexOf(entry.path)];
        const text = file?.text ?? (isInsertion(proposal) ? this.editor.documentText(entry.path) : undefined);
        // A document outside the workspace that has been closed tells nothing.
        if (!application?.trace || (text === undefined && (!file || isInsertion(proposal)))) continue;
        const state = stateOfChange(text, application.trace);
        // One that was undone and then discarded can still be redone.
        const known = proposal.state === 'discarded' ? 'undone' : proposal.state;
        if (state === 'changed' || state === known) continue;
        const edits = [...(entries.get(application)?.edits ?? []), entry.id];
        entries.set(application, { type: 'edit-state', message: entry.message, edits, state });
      }
      if (entries.size > 0) await this.recorder.record(...entries.values());
    });
  }

  idle(): Promise<void> {
    return this.inOrder(() => Promise.resolve());
  }

  private standing(message: string): Proposal[] {
    const exchange = this.recorder.conversation.exchange(message);
    return exchange ? standingProposals(exchange) : [];
  }

  private named(message: string, ids: string[]): Proposal[] {
    return this.standing(message).filter(({ entry }) => ids.includes(entry.id));
  }

  private async mark(message: string, proposals: Proposal[], state: EditState): Promise<void> {
    const edits = proposals.map(({ entry }) => entry.id);
    if (edits.length > 0) await this.recorder.record({ type: 'edit-state', message, edits, state });
  }

  /** Finds the proposed places in the files as they are now. */
  private async place(proposals: Proposal[]): Promise<{ changes: PlacedFile[]; problem?: string }> {
    const changes: PlacedFile[] = [];
    const problems: string[] = [];
    for (const path of pathsOf(proposals.filter(canBeApplied))) {
      const own = proposals.filter((each) => each.entry.path === path && canBeApplied(each));
      const file = await this.workspace.fileToEdit(path);
      if ('refusal' in file) {
        problems.push(file.refusal);
        continue;
      }
      const placed = applyProposals(
        file.text,
        own.map(({ entry }) => entry),
      );
      const { name, absolutePath, text: before } = file;
      const ids = own.map(({ entry }) => entry.id);
      if ('reason' in placed) problems.push(placed.forUser);
      else if (changes.some((other) => other.name === name))
        problems.push(`${path} has become a link to ${name}.`);
      else
        changes.push({
          name,
          absolutePath,
          before,
          after: placed.text,
          replacements: placed.replacements,
          ids,
        });
    }
    return { changes, problem: problems.join(' ') || undefined };
  }

  private async show(proposals: Proposal[]): ApplyProblem {
    const { changes, problem } = await this.place(proposals);
    if (changes.length > 0) await this.editor.showChanges(changes);
    return problem;
  }

  private async write(message: string, proposals: Proposal[]): ApplyProblem {
    const { changes, problem } = await this.place(proposals);
    if (problem) return `Nothing was applied. ${problem}`;
    if (changes.length === 0) return undefined;
    const result = await this.editor.applyChanges(changes);
    if (!result.isApplied) return `Nothing was applied. ${result.problem ?? ''}`;
    const cut: PlacedFile[] = [];
    for (const change of changes) if (await this.wasCutShort(change)) cut.push(change);
    for (const change of cut) await this.editor.rescue(change);
    await this.recorder.record(
      ...changes
        .filter((change) => !cut.includes(change))
        .map(({ ids, before, after }): NewEntry => ({
          type: 'edit-state',
          message,
          edits: ids,
          state: 'applied',
          trace: traceChange(before, after),
        })),
    );
    if (cut.length === 0) return result.problem;
    const names = cut.map(({ name }) => name).join(', ');
    return `${names} could not be saved whole, so that change is not applied. The disk may be full. The whole new text is open in a tab of its own.`;
  }

  /** On a full disk the editor saves what fits, and reports success. */
  private async wasCutShort({ name, after }: FileChange): Promise<boolean> {
    const file = await this.workspace.textOf(name);
    const saved = file && (file.text ?? '').replace(/\uFFFD$/, '');
    return saved !== undefined && saved.length < after.trimEnd().length && after.startsWith(saved);
  }

  private async recordInsertion(message: string, block: string, path: string, trace?: Trace): Promise<void> {
    const id = `${message}-${block}-${fingerprint(path)}`;
    // The same block, put in anew after an undo, is no longer missing.
    const replaced = this.standing(message).filter(
      (each) => each.entry.block === block && each.state === 'undone' && isInsertion(each),
    );
    await this.mark(message, replaced, 'proposed');
    const isKnown = this.recorder.conversation.entry(id) !== undefined;
    await this.recorder.record(
      ...(isKnown
        ? []
        : [{ type: 'edit' as const, id, message, block, path, replacements: [], added: 0, removed: 0 }]),
      { type: 'edit-state', message, edits: [id], state: 'applied', ...(trace && { trace }) },
    );
  }
}
