/** What a recalled exchange did besides talking: its tool calls, and what has become of its edits. */
import type { EditState } from '../conversation/entries';
import { type Exchange, standingRounds } from '../conversation/exchange';
import { maskedExchange } from '../conversation/masked';
import type { QuotedSource } from '../conversation/reach';
import { pathsOf, type Proposal, standingProposals } from '../conversation/proposals';
import { excerpt } from '../text';
import { describeEvent } from './days';

const LINE_LENGTH = 120;
const MOST_CALLS = 30;
const STATES: Record<EditState, string> = {
  applied: 'applied',
  proposed: 'proposed, and not applied',
  undone: 'applied, and then undone',
  'partly-undone': 'applied, and then partly undone',
  discarded: 'discarded',
  superseded: 'replaced by a later proposal',
};

/** One line for each. They are masked. */
export function deedsOf(
  exchange: Exchange,
  milestones: QuotedSource['milestones'],
  withCalls: boolean,
): string[] {
  const byFate = new Map<string, Proposal[]>();
  for (const proposal of standingProposals(exchange)) {
    const fate = fateOf(proposal, milestones);
    byFate.set(fate, [...(byFate.get(fate) ?? []), proposal]);
  }
  const edits = [...byFate].map(
    ([fate, proposals]) =>
      `(The edit to ${excerpt(pathsOf(proposals).join(', '), LINE_LENGTH)} was ${fate}.)`,
  );
  return [...(withCalls ? callLines(exchange) : []), ...edits];
}

/** Cairn sees that a commit followed, and not what was staged for it. */
function fateOf({ state, application }: Proposal, milestones: QuotedSource['milestones']): string {
  const next =
    state === 'applied' &&
    application &&
    milestones.find(({ entry }) => entry.kind === 'commit' && entry.at >= application.at);
  return next ? `applied. Next: ${describeEvent(next.entry)}` : STATES[state];
}

function callLines(exchange: Exchange): string[] {
  const lines = standingRounds(maskedExchange(exchange)).flatMap(({ end, results = [] }) =>
    (end?.blocks ?? []).flatMap((block) => {
      if (block.type !== 'tool_use') return [];
      const subject = Object.values(block.input).find((value) => typeof value === 'string') ?? '';
      const hasFailed = results.some(({ call, isError }) => call === block.id && isError);
      return `(Called ${excerpt(`${block.name} ${subject}`, LINE_LENGTH)}${hasFailed ? ', which failed' : ''})`;
    }),
  );
  return lines.length > MOST_CALLS
    ? [...lines.slice(0, MOST_CALLS), `(and ${lines.length - MOST_CALLS} more calls)`]
    : lines;
}
