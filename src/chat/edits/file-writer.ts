/** Apply and Revert: changes files through the editor, all or none, and records what became of the proposals. */
import type { EntryOf, Unstamped } from '../../core/conversation/entries';
import type { Proposal } from '../../core/conversation/proposals';
import { stepBack } from '../../core/edits/file-result';
import { traceChange } from '../../core/edits/trace';
import type { Documents, FileChange } from '../ports/documents';
import type { Workspace } from '../ports/workspace';
import type { NewEntry, Recorder } from '../recording/recorder';
import { type Files, placeProposals, placeReverts } from './changes';

export interface Written {
  isDone: boolean;
  problem?: string;
}

type StateFields = Omit<Unstamped<EntryOf<'edit-state'>>, 'type' | 'message' | 'edits'>;

/** An entry belongs to one exchange, so there is one for each that has proposed some of them. */
export function stateEntries(proposals: Proposal[], fields: StateFields): NewEntry[] {
  return [...new Set(proposals.map(({ entry }) => entry.message))].map((message) => ({
    type: 'edit-state',
    message,
    edits: proposals.flatMap(({ entry }) => (entry.message === message ? entry.id : [])),
    ...fields,
  }));
}

export class FileWriter {
  constructor(
    private readonly recorder: Recorder,
    private readonly workspace: Files & Pick<Workspace, 'textOf'>,
    private readonly editor: Documents,
  ) {}

  /** `card` is the exchange whose card shows them. */
  async apply(card: string, proposals: Proposal[]): Promise<Written> {
    const { changes, problems } = await placeProposals(proposals, this.workspace);
    const copies = new Map<FileChange, FileChange['restores']>();
    for (const change of changes.filter(({ before, after }) => before !== undefined && after === undefined)) {
      const copy = await this.workspace.savedCopy(change.name);
      if ('refusal' in copy) problems.push(copy.refusal);
      else copies.set(change, copy);
    }
    const { isDone, problem, cut } = await this.write(changes, problems);
    if (!isDone) {
      const waiting = proposals.filter(({ state }) => state === 'proposed');
      await this.recorder.record(...stateEntries(waiting, { state: 'proposed', failed: true }));
      return { isDone, problem: `Nothing was applied. ${problem}` };
    }
    const entriesFor = (change: (typeof changes)[number]): NewEntry[] => {
      const { name: origin, movedTo, before, after, of } = change;
      const path = movedTo?.name ?? origin;
      const trace = traceChange(movedTo ? undefined : before, after);
      const back = after === undefined ? { restores: copies.get(change) } : stepBack(before, after);
      const edits = of.proposals.map(({ entry }) => entry.id);
      const isNothing = before === undefined && after === undefined;
      return [
        ...stateEntries(of.proposals, { state: 'applied', card, ...(!isNothing && { path, trace }) }),
        ...(isNothing ? [] : [{ type: 'way-back' as const, message: card, edits, origin, path, ...back }]),
      ];
    };
    await this.recorder.record(...changes.filter((change) => !cut.includes(change)).flatMap(entriesFor));
    return { isDone: cut.length === 0, problem };
  }

  async revert(proposals: Proposal[]): Promise<Written> {
    const ways = [...new Set(proposals.flatMap(({ wayBack }) => wayBack ?? []))];
    const { changes, problems } = await placeReverts(ways, this.workspace);
    for (const change of changes) change.prunes = true;
    const reworded = problems.map((each) =>
      each.replace('since the edit was proposed', 'since it was applied'),
    );
    const { isDone, problem, cut } = await this.write(changes, reworded);
    if (!isDone) return { isDone, problem: `Nothing was reverted. ${problem}` };
    const kept = changes.filter((change) => cut.includes(change)).map(({ of }) => of);
    const undone = proposals.filter(({ wayBack }) => !wayBack || !kept.includes(wayBack));
    await this.recorder.record(...stateEntries(undone, { state: 'undone' }));
    return { isDone, problem };
  }

  /** `cut` are those that the disk took only in part, and that were put back. */
  private async write(all: FileChange[], problems: string[]): Promise<Written & { cut: FileChange[] }> {
    const cut: FileChange[] = [];
    if (problems.length > 0) return { isDone: false, problem: problems.join(' '), cut };
    const changes = all.filter(hasEffect);
    const result = changes.length > 0 ? await this.editor.applyChanges(changes) : { isApplied: true };
    if (!result.isApplied) return { isDone: false, problem: result.problem ?? '', cut };
    for (const change of changes) if (await this.wasCutShort(change)) cut.push(change);
    for (const change of cut) await this.editor.rescue(change);
    const names = cut.map(({ name }) => name).join(', ');
    const problem = `${names} could not be saved whole, so that change is not applied. The disk may be full. The whole new text is open in a tab of its own.`;
    return { isDone: true, problem: cut.length > 0 ? problem : result.problem, cut };
  }

  /** On a full disk the editor saves what fits, and reports success. */
  private async wasCutShort({ name, movedTo, after }: FileChange): Promise<boolean> {
    if (after === undefined) return false;
    const file = await this.workspace.textOf(movedTo?.name ?? name);
    const saved = file && (file.text ?? '').replace(/\uFFFD$/, '');
    return saved !== undefined && saved.length < after.trimEnd().length && after.startsWith(saved);
  }
}

export function hasEffect({ before, after, movedTo, restores }: FileChange): boolean {
  return before !== after || !!movedTo || !!restores;
}
