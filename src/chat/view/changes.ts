/** A reply's edits as the panel draws them: rows by file, and a mark on each block that was used. */
import type { Exchange } from '../../core/conversation/exchange';
import { isInsertion, type Proposal, standingProposals } from '../../core/conversation/proposals';
import type { ChangeRow, ExchangeItem } from '../../protocol/view';

const MARKS = { applied: 'Applied', undone: 'Undone', discarded: 'Discarded' };

export function changesView(exchange: Exchange): Pick<ExchangeItem, 'changes' | 'blockMarks'> {
  const proposals = standingProposals(exchange);
  if (proposals.length === 0) return {};
  return {
    changes: rowsOf(proposals.filter((each) => !isInsertion(each))),
    blockMarks: proposals.flatMap(markOf),
  };
}

function rowsOf(proposals: Proposal[]): ChangeRow[] {
  const rows: ChangeRow[] = [];
  for (const { entry, state } of proposals) {
    const { id, path, added, removed, refusal, replacements } = entry;
    const row = rows.find((each) => each.path === path && each.state === state && each.refusal === refusal);
    if (!row)
      rows.push({
        edits: [id],
        path,
        state,
        added,
        removed,
        refusal,
        isNew: replacements[0]?.oldText === '',
      });
    else
      Object.assign(row, {
        edits: [...row.edits, id],
        added: row.added + added,
        removed: row.removed + removed,
      });
  }
  return rows.map((row) => ({ ...row, added: Math.max(row.added, 0), removed: Math.max(row.removed, 0) }));
}

function markOf(proposal: Proposal): NonNullable<ExchangeItem['blockMarks']> {
  const { entry, state } = proposal;
  if (!entry.block || state === 'proposed') return [];
  const isInserted = state === 'applied' && isInsertion(proposal);
  return [{ block: entry.block, text: isInserted ? `Inserted in ${entry.path}` : MARKS[state] }];
}
