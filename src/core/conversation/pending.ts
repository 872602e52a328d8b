/** A conversation's one set of pending changes: all that its replies have proposed, and the user has not yet settled. */
import type { Conversation } from './conversation';
import type { EntryOf } from './entries';
import { type Exchange, isInContext } from './exchange';
import { canBeApplied, type Proposal, standingProposals } from './proposals';

/** What some proposals do to one file, in order. */
export interface ProposedFile {
  /** Its name before them, and after. */
  origin: string;
  path: string;
  isDeleted: boolean;
  proposals: Proposal[];
}

/** Oldest first. Cairn 0.1 placed each reply's edits without the others, so those stay apart. */
export function pendingProposals({ proposing }: Conversation): Proposal[] {
  return proposing.flatMap(pendingIn);
}

function pendingIn(exchange: Exchange): Proposal[] {
  if (!isInContext(exchange)) return [];
  // While Try again runs, the reply that it replaces still stands, and must not be built on.
  const isRetrying =
    exchange.rounds.length > 0 && exchange.proposals.some(({ entry }) => isOf(exchange, entry));
  const own = isRetrying
    ? exchange.proposals.filter(({ entry }) => isOf(exchange, entry))
    : standingProposals(exchange);
  return own.filter((each) => each.state === 'proposed' && canBeApplied(each) && each.entry.hunks);
}

export function isOf({ rounds }: Exchange, { reply }: EntryOf<'edit'>): boolean {
  return rounds.some(({ start }) => start.id === reply);
}

/** A file that is made where another was renamed from is a file of its own. */
export function filesOf(proposals: readonly Proposal[]): ProposedFile[] {
  const files: ProposedFile[] = [];
  const byPath = new Map<string, ProposedFile>();
  for (const proposal of proposals) {
    const { path, renameTo = path, deletes } = proposal.entry;
    const file = byPath.get(path) ?? { origin: path, path, isDeleted: false, proposals: [] };
    if (file.proposals.push(proposal) === 1) files.push(file);
    byPath.delete(path);
    byPath.set(renameTo, Object.assign(file, { path: renameTo, isDeleted: deletes !== undefined }));
  }
  return files;
}

/**
 * By exchange, the proposals that its card shows. The pending ones are all on the newest card, and the others stay
 * on the card where they were settled.
 */
export function cardsOf(conversation: Conversation): Map<string, Proposal[]> {
  const pending = pendingProposals(conversation);
  const cards = new Map<string, Proposal[]>();
  for (const proposal of conversation.proposing.flatMap(standingProposals)) {
    const { card = '', entry } = proposal;
    const settledOn = proposal.state !== 'proposed' && conversation.exchange(card) ? card : entry.message;
    const owner = pending.includes(proposal) ? (pending.at(-1)?.entry.message ?? settledOn) : settledOn;
    if (proposal.state !== 'superseded') cards.set(owner, [...(cards.get(owner) ?? []), proposal]);
  }
  return cards;
}
