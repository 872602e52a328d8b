/** What the model is told, with the next message, of what became of its edits. */
import type { Conversation } from '../conversation/conversation';
import type { EditReport, EditState } from '../conversation/entries';
import { type Exchange, isInContext, replyText } from '../conversation/exchange';
import { maskedText } from '../conversation/masked';
import { excerpt } from '../text';
import { pathsOf, type Proposal, standingProposals } from '../conversation/proposals';

const MOST_IN_HANDOFF = 8;

/** One for each reply whose edits stand otherwise than a message in the context has said. */
export function untoldReports(conversation: Conversation): EditReport[] {
  const { exchanges } = conversation;
  const proposing = conversation.proposing.filter(isInContext);
  if (proposing.length === 0) return [];
  const told = new Map(
    exchanges
      .filter(isInContext)
      .flatMap(({ sent }) => (sent.edits ?? []).map((each) => [each.message, each])),
  );
  return proposing.map(reportOn).filter((report) => {
    const last = told.get(report.message);
    // The model knows that it has proposed them.
    if (!last)
      return Object.entries(report).some(
        ([name, paths]) => name !== 'proposed' && Array.isArray(paths) && paths.length > 0,
      );
    return sentencesOf(last, '').join() !== sentencesOf(report, '').join();
  });
}

function reportOn(exchange: Exchange): EditReport {
  const proposals = standingProposals(exchange);
  const paths = (wanted: EditState): string[] => pathsOf(proposals.filter(({ state }) => state === wanted));
  const isCreation = ({ entry, state }: Proposal): boolean =>
    state === 'undone' && entry.replacements[0]?.oldText === '';
  const [partlyUndone, gone] = [paths('partly-undone'), pathsOf(proposals.filter(isCreation))];
  const failed = pathsOf(proposals.filter(({ hasFailed }) => hasFailed));
  return {
    message: exchange.id,
    applied: paths('applied'),
    undone: paths('undone').filter((path) => !gone.includes(path)),
    discarded: paths('discarded'),
    proposed: paths('proposed').filter((path) => !failed.includes(path)),
    ...(partlyUndone.length > 0 && { partlyUndone }),
    ...(gone.length > 0 && { gone }),
    ...(failed.length > 0 && { failed }),
    isWhole: exchange.applied !== undefined,
  };
}

/** Empty if the reply that it speaks of is no longer sent. */
export function reportText(conversation: Conversation, report: EditReport): string {
  const exchange = conversation.exchange(report.message);
  if (!exchange || !isInContext(exchange)) return '';
  return `[${sentencesOf(report, nameOfAnswer(exchange)).join(' ')}]`;
}

/** Earlier turns are sent again in these words, so changing one costs their cache. */
function sentencesOf(
  { applied, undone, discarded, proposed, isWhole, partlyUndone = [], gone = [], failed = [] }: EditReport,
  answer: string,
): string[] {
  if (isWhole) return [`The user applied ${answer} in ${applied.join(', ')}. Do not make it again.`];
  const about = (paths: string[], words: string): string[] =>
    paths.length > 0 ? [words.replace('%', () => paths.join(', '))] : [];
  const sentences = [
    ...about(applied, 'The user applied only a part of it, in %.'),
    ...about(undone, 'The user undid the change to %, so it is not there.'),
    ...about(partlyUndone, 'The user undid a part of the change to %.'),
    ...about(gone, 'The new file % is no longer there: the user has moved or removed it.'),
    ...about(failed, 'The user tried to apply the change to %, and that failed, so it has not been made.'),
    ...about(discarded, 'The user discarded the change to %.'),
    ...about(proposed, 'The change to % has not been made.'),
  ];
  return [`About ${answer}:`, ...(sentences.length > 0 ? sentences : ['It is in no file.'])];
}

/** For a handoff: a line for each state that the reply's edits are in. */
export function editLines(exchange: Exchange): { done: string[]; open: string[] } {
  const {
    applied,
    undone,
    discarded,
    proposed,
    partlyUndone = [],
    gone = [],
    failed = [],
  } = reportOn(exchange);
  const line = (paths: string[], words: string): string[] =>
    paths.length > 0
      ? [
          `${words} ${excerpt(paths.join(', '), 160)} (for "${excerpt(maskedText(exchange, exchange.message.text || replyText(exchange)), 60)}")`,
        ]
      : [];
  return {
    done: line(applied, 'Edits applied to'),
    open: [
      ...line([...proposed, ...failed], 'Edits proposed but not applied to'),
      ...line([...undone, ...gone], 'Edits undone in'),
      ...line(partlyUndone, 'Edits partly undone in'),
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

/** As in `your answer to "fix it"`. Output that Run has sent has no text to go by. */
export function nameOfAnswer(exchange: Exchange): string {
  const quoted = (text: string): string => `"${excerpt(maskedText(exchange, text), 80)}"`;
  const { text } = exchange.message;
  return text ? `your answer to ${quoted(text)}` : `your answer ${quoted(replyText(exchange))}`;
}
