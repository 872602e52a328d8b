/** What the user does with one conversation's edits: review, apply, discard, revert, and undo in the editor. */
import { replyText, standingRounds } from '../../core/conversation/exchange';
import { cardsOf, filesOf, pendingProposals } from '../../core/conversation/pending';
import {
  canBeApplied,
  isInsertion,
  type Proposal,
  standingProposals,
} from '../../core/conversation/proposals';
import { readBlock } from '../../core/edits/blocks/block';
import { blockKey } from '../../core/edits/blocks/block-key';
import { fencesIn } from '../../core/edits/blocks/fences';
import type { Trace } from '../../core/edits/trace';
import { fingerprint } from '../../core/fingerprint';
import { serial } from '../../core/serial';
import { excerpt } from '../../core/text';
import type { CodeUse, Documents } from '../ports/documents';
import type { Workspace } from '../ports/workspace';
import type { Recorder } from '../recording/recorder';
import { type Files, placeProposals } from './changes';
import { FileWriter, hasEffect, stateEntries, type Written } from './file-writer';
import { changesOfState } from './follow';
import { Proposer } from './propose';

/** Why the action was not carried out, if it was not. */
type ApplyProblem = Promise<string | undefined>;
type Settle = Parameters<Documents['showChanges']>[1];

const REVISED = 'Those changes have been revised since. The newest card has them.';

/** `card` is an exchange, and `ids` name proposals on its card. */
export class Edits {
  /** A second click, or an undo, waits until the first is recorded. */
  private readonly inOrder = serial();
  private readonly writer: FileWriter;

  constructor(
    private readonly recorder: Recorder,
    private readonly workspace: Files & Pick<Workspace, 'textOf'>,
    private readonly editor: Documents,
  ) {
    this.writer = new FileWriter(recorder, workspace, editor);
  }

  review(card: string, ids: string[], settle?: Settle): ApplyProblem {
    return this.inOrder(() => this.show(this.named(card, ids), settle));
  }

  apply(card: string, ids: string[]): Promise<Written> {
    return this.inOrder(async () => {
      const named = this.named(card, ids);
      if (named.length < ids.length) return { isDone: false, problem: `Nothing was applied. ${REVISED}` };
      const waiting = named.filter(canBeApplied);
      if (this.withTheirFiles(waiting).length > waiting.length)
        return { isDone: false, problem: `Nothing was applied. ${REVISED}` };
      return waiting.length > 0 ? this.writer.apply(card, waiting) : { isDone: false };
    });
  }

  revert(card: string, ids: string[]): ApplyProblem {
    return this.inOrder(async () => {
      const applied = this.named(card, ids).filter(({ state }) => state === 'applied');
      return applied.length > 0 ? (await this.writer.revert(applied)).problem : undefined;
    });
  }

  discard(card: string, ids: string[]): ApplyProblem {
    return this.inOrder(async () => {
      const named = this.named(card, ids);
      if (named.length < ids.length) return REVISED;
      const open = named.filter(({ state }) => state === 'proposed' || state === 'undone');
      return void (await this.mark(this.withTheirFiles(open), { state: 'discarded', card }));
    });
  }

  /** The user says that the reply is not applied, whatever the files hold. */
  unmark(message: string): Promise<void> {
    return this.inOrder(async () => {
      await this.mark(
        this.standing(message).filter(({ state }) => state === 'applied'),
        { state: 'proposed' },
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
        if (!own.some(canBeApplied)) return 'The block has been applied or superseded already.';
        const whole = this.withTheirFiles(own.filter(canBeApplied));
        return how === 'insert' ? (await this.writer.apply(message, whole)).problem : this.show(whole);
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
      const entries = await changesOfState(
        this.recorder.conversation,
        isConcerned,
        this.workspace,
        this.editor,
      );
      if (entries.length > 0) await this.recorder.record(...entries);
    });
  }

  idle(): Promise<void> {
    return this.inOrder(() => Promise.resolve());
  }

  private standing(message: string): Proposal[] {
    const exchange = this.recorder.conversation.exchange(message);
    return exchange ? standingProposals(exchange) : [];
  }

  private named(card: string, ids: string[]): Proposal[] {
    return (cardsOf(this.recorder.conversation).get(card) ?? []).filter(({ entry }) =>
      ids.includes(entry.id),
    );
  }

  /** A file's pending changes build on one another, so they are settled together. */
  private withTheirFiles(proposals: Proposal[]): Proposal[] {
    const pending = pendingProposals(this.recorder.conversation);
    const files = filesOf(pending).filter((file) => file.proposals.some((each) => proposals.includes(each)));
    return [
      ...proposals.filter((each) => !pending.includes(each)),
      ...pending.filter((each) => files.some((file) => file.proposals.includes(each))),
    ];
  }

  private async mark(proposals: Proposal[], fields: Parameters<typeof stateEntries>[1]): Promise<void> {
    if (proposals.length > 0) await this.recorder.record(...stateEntries(proposals, fields));
  }

  private async show(proposals: Proposal[], settle?: Settle): ApplyProblem {
    const { changes, problems } = await placeProposals(proposals.filter(canBeApplied), this.workspace);
    const shown = changes.filter(hasEffect);
    if (shown.length > 0) await this.editor.showChanges(shown, settle);
    return problems.join(' ') || undefined;
  }

  private async recordInsertion(message: string, block: string, path: string, trace?: Trace): Promise<void> {
    const id = `${message}-${block}-${fingerprint(path)}`;
    // The same block, put in anew after an undo, is no longer missing.
    const replaced = this.standing(message).filter(
      (each) => each.entry.block === block && each.state === 'undone' && isInsertion(each),
    );
    await this.mark(replaced, { state: 'proposed' });
    const isKnown = this.recorder.conversation.entry(id) !== undefined;
    await this.recorder.record(
      ...(isKnown
        ? []
        : [{ type: 'edit' as const, id, message, block, path, replacements: [], added: 0, removed: 0 }]),
      { type: 'edit-state', message, edits: [id], state: 'applied', ...(trace && { trace }) },
    );
  }
}
