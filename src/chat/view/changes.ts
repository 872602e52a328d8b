/** Proposed changes as the panel draws them: a card with a row for each file, and a mark on each block that was used. */
import type { Conversation } from '../../core/conversation/conversation';
import type { EditState } from '../../core/conversation/entries';
import type { Exchange } from '../../core/conversation/exchange';
import { cardsOf, filesOf, type ProposedFile } from '../../core/conversation/pending';
import { isInsertion, pathsOf, type Proposal, standingProposals } from '../../core/conversation/proposals';
import type { ChangeRow, ExchangeItem } from '../../protocol/view';

const MARKS: Partial<Record<EditState, string>> = {
  applied: 'Applied',
  'partly-undone': 'Partly undone',
  undone: 'Undone',
  discarded: 'Discarded',
  superseded: 'Superseded',
};

export function changesView(
  conversation: Conversation,
  exchange: Exchange,
): Pick<ExchangeItem, 'changes' | 'superseded' | 'blockMarks'> {
  if (exchange.proposals.length === 0) return {};
  const own = standingProposals(exchange);
  const shown = (cardsOf(conversation).get(exchange.id) ?? []).filter((each) => !isInsertion(each));
  const superseded = pathsOf(own.filter((each) => !isInsertion(each) && !shown.includes(each)));
  return {
    changes: rowsOf(shown),
    ...(superseded.length > 0 && { superseded }),
    blockMarks: own.flatMap(markOf),
  };
}

function rowsOf(proposals: Proposal[]): ChangeRow[] {
  const kindOf = ({ state, entry, wayBack }: Proposal): string =>
    `${state} ${entry.refusal} ${state === 'applied' && wayBack?.id}`;
  return [...new Set(proposals.map(kindOf))]
    .flatMap((kind) => filesOf(proposals.filter((each) => kindOf(each) === kind)))
    .map((file) => ({ file, place: proposals.indexOf(file.proposals[0] as Proposal) }))
    .sort((one, other) => one.place - other.place)
    .map(({ file }) => rowOf(file));
}

function rowOf({ origin, path, isDeleted, proposals }: ProposedFile): ChangeRow {
  const entries = proposals.map(({ entry }) => entry);
  const { state = 'proposed', entry, wayBack } = proposals.at(-1) ?? {};
  const sum = (name: 'added' | 'removed'): number =>
    Math.max(
      0,
      entries.reduce((total, each) => total + each[name], 0),
    );
  return {
    edits: entries.map(({ id }) => id),
    path: isDeleted ? origin : path,
    state,
    ...(entry?.net ?? { added: sum('added'), removed: sum('removed') }),
    refusal: entry?.refusal,
    isNew: entries[0]?.replacements[0]?.oldText === '',
    ...(isDeleted ? { isDeleted } : origin !== path && { renamedFrom: origin }),
    ...(state === 'applied' && wayBack && { canRevert: true }),
  };
}

function markOf(proposal: Proposal): NonNullable<ExchangeItem['blockMarks']> {
  const { entry, state } = proposal;
  const text = state === 'applied' && isInsertion(proposal) ? `Inserted in ${entry.path}` : MARKS[state];
  return entry.block && text ? [{ block: entry.block, text }] : [];
}
