/** A reply's edits with what has become of each, as the entries make them. */
import type { EditState, EntryOf } from './entries';
import { type Exchange, replyText, standingRounds } from './exchange';
import { readBlock } from '../edits/blocks/block';
import { blockKey } from '../edits/blocks/block-key';
import { fencesIn } from '../edits/blocks/fences';

export interface Proposal {
  readonly entry: EntryOf<'edit'>;
  state: EditState;
  /** The entry that applied it, for as long as undo and redo are followed. */
  application?: EntryOf<'edit-state'>;
  wayBack?: EntryOf<'way-back'>;
  /** The exchange on whose card it was settled. */
  card?: string;
  /** Its last Apply was refused. */
  hasFailed?: boolean;
}

export function addEditEntry(exchange: Exchange, entry: EntryOf<'edit' | 'edit-state'>): void {
  if (entry.type === 'edit') exchange.proposals.push({ entry, state: 'proposed' });
  else
    for (const proposal of exchange.proposals.filter((each) => entry.edits.includes(each.entry.id))) {
      proposal.state = entry.state;
      proposal.card = entry.card ?? proposal.card;
      proposal.hasFailed = entry.failed;
      if (entry.trace) proposal.application = entry;
      else if (entry.state === 'proposed') proposal.application = undefined;
    }
  const proposals = standingProposals(exchange).filter(({ state }) => state !== 'superseded');
  exchange.applied = isWhollyApplied(exchange, proposals)
    ? [...new Set(proposals.map(({ application, entry }) => application?.path ?? entry.path))].join(', ')
    : undefined;
}

/** Those of the reply that stands, and those of a replaced reply that have been in a file. */
export function standingProposals(exchange: Exchange): Proposal[] {
  const rounds = standingRounds(exchange);
  return exchange.proposals.filter(
    ({ entry, state }) =>
      state === 'applied' ||
      state === 'undone' ||
      state === 'partly-undone' ||
      rounds.some(({ start }) => start.id === entry.reply),
  );
}

/** Code that the user put at the cursor or into a new document, so that Cairn knows no place for it. */
export function isInsertion({ entry }: Proposal): boolean {
  return entry.reply === undefined;
}

export function canBeApplied({ entry, state }: Proposal): boolean {
  const isChange = entry.replacements.length > 0 || entry.hunks !== undefined;
  return isChange && (state === 'proposed' || state === 'undone' || state === 'discarded');
}

export function pathsOf(proposals: Proposal[]): string[] {
  return [...new Set(proposals.map(({ entry }) => entry.path))].filter(Boolean);
}

/** Where the reply answers in blocks, each that is not a shell command must have been used. */
function isWhollyApplied(exchange: Exchange, proposals: Proposal[]): boolean {
  if (proposals.length === 0 || proposals.some(({ state }) => state !== 'applied')) return false;
  const used = new Set(proposals.flatMap(({ entry }) => entry.block ?? []));
  const isUnused = ({ info, code }: { info: string; code: string }): boolean =>
    !used.has(blockKey(code)) && readBlock(info, code).kind !== 'shell';
  return used.size === 0 || !fencesIn(replyText(exchange)).some(isUnused);
}
