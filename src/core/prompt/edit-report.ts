/** What the model is told, with the next message, of what became of its edits. */
import type { Conversation } from '../conversation/conversation';
import type { EditReport, EditState } from '../conversation/entries';
import { type Exchange, isInContext } from '../conversation/exchange';
import { maskedText } from '../conversation/masked';
import { excerpt } from '../text';
import { pathsOf, standingProposals } from '../conversation/proposals';

const MOST_IN_HANDOFF = 8;

/** One for each reply whose edits stand otherwise than a message in the context has said. */
export function untoldReports({ exchanges }: Conversation): EditReport[] {
  const proposing = exchanges.filter((each) => each.proposals.length > 0 && isInContext(each));
  if (proposing.length === 0) return [];
  const told = new Map(
    exchanges
      .filter(isInContext)
      .flatMap(({ sent }) => (sent.edits ?? []).map((each) => [each.message, each])),
  );
  return proposing.map(reportOn).filter((report) => {
    const last = told.get(report.message);
    // The model knows that it has proposed them.
    if (!last) return report.applied.length + report.undone.length + report.discarded.length > 0;
    return sentencesOf(last, '').join() !== sentencesOf(report, '').join();
  });
}

function reportOn(exchange: Exchange): EditReport {
  const proposals = standingProposals(exchange);
  const paths = (wanted: EditState): string[] => pathsOf(proposals.filter(({ state }) => state === wanted));
  return {
    message: exchange.id,
    applied: paths('applied'),
    undone: paths('undone'),
    discarded: paths('discarded'),
    proposed: paths('proposed'),
    isWhole: exchange.applied !== undefined,
  };
}

/** Empty if the reply that it speaks of is no longer sent. */
export function reportText(conversation: Conversation, report: EditReport): string {
  const exchange = conversation.exchange(report.message);
  if (!exchange || !isInContext(exchange)) return '';
  return `[${sentencesOf(report, excerpt(maskedText(exchange, exchange.message.text), 80)).join(' ')}]`;
}

/** Earlier turns are sent again in these words, so changing one costs their cache. */
function sentencesOf(
  { applied, undone, discarded, proposed, isWhole }: EditReport,
  request: string,
): string[] {
  const answer = `your answer to "${request}"`;
  if (isWhole) return [`The user applied ${answer} in ${applied.join(', ')}. Do not make it again.`];
  const about = (paths: string[], words: string): string[] =>
    paths.length > 0 ? [words.replace('%', () => paths.join(', '))] : [];
  const sentences = [
    ...about(applied, 'The user applied only a part of it, in %.'),
    ...about(undone, 'The user undid the change to %, so it is not there.'),
    ...about(discarded, 'The user discarded the change to %.'),
    ...about(proposed, 'The change to % has not been made.'),
  ];
  return [`About ${answer}:`, ...(sentences.length > 0 ? sentences : ['It is in no file.'])];
}

/** For a handoff: a line for each state that the reply's edits are in. */
export function editLines(exchange: Exchange): { done: string[]; open: string[] } {
  const { applied, undone, discarded, proposed } = reportOn(exchange);
  const line = (paths: string[], words: string): string[] =>
    paths.length > 0
      ? [
          `${words} ${excerpt(paths.join(', '), 160)} (for "${excerpt(maskedText(exchange, exchange.message.text), 60)}")`,
        ]
      : [];
  return {
    done: line(applied, 'Edits applied to'),
    open: [
      ...line(proposed, 'Edits proposed but not applied to'),
      ...line(undone, 'Edits undone in'),
      ...line(discarded, 'Edits discarded for'),
    ],
  };
}

/** The same for the newest replies that have edits, oldest first. */
export function recentEditLines({ exchanges }: Conversation): ReturnType<typeof editLines>[] {
  return exchanges
    .filter((each) => each.proposals.length > 0 && isInContext(each))
    .slice(-MOST_IN_HANDOFF)
    .map(editLines);
}
