/** Where the work stands, for a brief: what is done, what is open, and what was tried in vain. */
import { splitPassages } from '../trim/importance/passages';
import { textOf } from '../trim/importance/reading';
import { isProse, isSmallTalk, type Scored } from '../trim/importance/score';
import type { Conversation } from '../conversation/conversation';
import { type Exchange, isFinished, isInContext, replyText } from '../conversation/exchange';
import { item } from './brief-format';
import { describeMilestone } from '../advice/milestones/milestone-wording';
import { isStuck, type Report, reportOf } from '../advice/signals/stuck';

/** Confirmations are looked for in this many of the newest exchanges. */
const LOOK_BACK = 200;
const DONE_LENGTH = 100;
const REQUEST_LENGTH = 400;
const ATTEMPT_LENGTH = 180;
const MAX_ATTEMPTS = 4;
/** The words with which a reply proposes or reports a change. */
const ACTION =
  /\b(?:try|add|chang|set|replac|remov|us|updat|switch|mov|increas|clear|run|fix|wrap|install)(?:e|ed|ing)?\b/i;

export interface Standing {
  /** Oldest first. */
  done: string[];
  open: string[];
  tried: string[];
  /** The conversation has a request of its own, or has finished the one that it was handed. */
  hasMoved: boolean;
}

export function standingOf(conversation: Conversation, scored: readonly Scored[]): Standing {
  const done = conversation.milestones
    .filter(({ entry }) => entry.kind !== 'branch')
    .map(({ entry, afterTurn }) => ({ turn: afterTurn, text: item(describeMilestone(entry), DONE_LENGTH) }));
  const marked = new Set(done.map(({ turn }) => turn));
  /** The exchanges since work was last finished, with what each asks. */
  let stretch: { exchange: Exchange; request: string; report: Report }[] = [];
  for (const exchange of conversation.exchanges.slice(-LOOK_BACK)) {
    if (isInContext(exchange)) {
      const { turn, message, applied } = exchange;
      const report = reportOf(message.text);
      const { confirms } = report;
      const solved = confirms ? stretch.at(-1)?.request : undefined;
      if (solved) done.push({ turn: turn - 1, text: `Confirmed as solved: ${item(solved, DONE_LENGTH)}` });
      if (confirms) stretch = [];
      const request = confirms ? afterConfirmation(message.text) : message.text;
      if (!isSmallTalk(request)) stretch.push({ exchange, request, report });
      if (applied)
        done.push({ turn, text: `Applied to ${item(applied)}: ${item(message.text, DONE_LENGTH)}` });
    }
    if (marked.has(exchange.turn)) stretch = stretch.filter((each) => !isFinished(each.exchange));
  }
  const last = stretch.at(-1);
  const stuck = isStuck(stretch.map(({ report }) => report));
  // "Still the same" says nothing without the report that it repeats.
  const attempts = stuck ? stretch.slice(-MAX_ATTEMPTS - 1, -1) : [];
  const earlier = stuck ? attempts.slice(0, 2) : stretch.slice(-2, -1).filter(() => isTerse(last?.request));
  return {
    done: done.sort((a, b) => a.turn - b.turn).map(({ text }) => text),
    open: [
      ...earlier.map(({ request }) => `Before that: ${item(request, REQUEST_LENGTH / 2)}`),
      ...(last && !last.exchange.applied ? [requestItem(last.exchange, last.request)] : []),
    ]
      .reverse()
      .concat(closingQuestion(conversation)),
    tried: attempts.flatMap(({ exchange }) => attemptIn(exchange, scored)),
    hasMoved: done.length > 0 || last !== undefined,
  };
}

/** It leans on the message before it: "And in Safari?", "Do the second one." */
function isTerse(request = ''): boolean {
  return request.length < 24;
}

/** "That fixed it. Now the header is misaligned." without its first sentence. */
function afterConfirmation(text: string): string {
  const sentences = splitPassages(text.slice(0, REQUEST_LENGTH * 4)).map(({ start, end }) =>
    text.slice(start, end),
  );
  const carriesOn = (sentence: string): boolean =>
    /[,;] *(?:and )?(?:now|next|but|can|could)\b/i.test(sentence);
  return sentences
    .filter((sentence) => !isSmallTalk(sentence) && (!reportOf(sentence).confirms || carriesOn(sentence)))
    .join(' ');
}

/** A long message tends to ask at its start or at its end. */
function requestItem(exchange: Exchange, request: string): string {
  const label = isFinished(exchange) ? 'Last request' : 'Last request, not answered';
  const closing = request.length > REQUEST_LENGTH ? lastSentence(request) : '';
  const text = closing ? `${item(request, REQUEST_LENGTH / 2)} ${closing}` : request;
  return `${label}: ${item(text, REQUEST_LENGTH)}`;
}

function closingQuestion(conversation: Conversation): string[] {
  const exchange = conversation.exchanges.findLast(isInContext);
  const sentence = exchange ? lastSentence(replyText(exchange)) : '';
  return /[?？]$/.test(sentence) ? [`The assistant asked: ${item(sentence, ATTEMPT_LENGTH)}`] : [];
}

function lastSentence(text: string): string {
  const span = splitPassages(text).at(-1);
  return span && !span.code ? text.slice(span.start, span.end) : '';
}

/** The sentence of the reply that best says what it tried. */
function attemptIn(exchange: Exchange, scored: readonly Scored[]): string[] {
  const [best] = scored
    .filter(({ passage: { source } }) => source.exchange === exchange && source.part.source === 'assistant')
    .map(({ passage, score }) => {
      const text = textOf(passage);
      return { text, rank: score + Number(ACTION.test(text)) + Number(isProse(passage)) / 2 };
    })
    .sort((a, b) => b.rank - a.rank);
  return best ? [item(best.text, ATTEMPT_LENGTH)] : [];
}
