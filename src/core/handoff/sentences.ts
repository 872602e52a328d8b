/** The sentences that a brief can quote: the user's, and the lines of the brief before. Each is verbatim. */
import type { Conversation } from '../conversation/conversation';
import { type Exchange, isInContext } from '../conversation/exchange';
import { maskedText } from '../conversation/masked';
import { Cue } from '../words/cues';
import { FollowUps } from '../trim/importance/follow-ups';
import { HANDOFF_TURN, handedOver } from '../trim/importance/handed-over';
import { type Passage, textOf } from '../trim/importance/reading';
import { isSmallTalk, type Scored, scoreExchanges } from '../trim/importance/score';

export interface Sentence {
  readonly turn: number;
  readonly text: string;
  readonly score: number;
  readonly isHeading: boolean;
  /** It is among the first words of the conversation, or of the brief before. */
  readonly opens: boolean;
  /** What it means little without: the lead-in of its list, or the sentence that it leans on. */
  readonly context: Sentence[];
  /** What the user later said on its subject. */
  followUps(): Sentence[];
}

/** A longer sentence is quoted in pieces. */
const LONGEST_SENTENCE = 1000;
const SENTENCE_END = /[.!?。！？]["'”’)*]{0,2}$/;
const HEADING_MARK = /^\s*#{1,6}\s+$/;
const LEAD_IN = /[:：]\**$|^\*\*[^*]+\*\*$/;
const BINDING = Cue.rule | Cue.limit | Cue.correction;

/** Oldest first. */
export function sentencesIn(conversation: Conversation): Sentence[] {
  const messages = conversation.exchanges.filter(isInContext).map(messageAlone);
  const followUps = new FollowUps(scoreExchanges([...handedOver(conversation), ...messages]));
  const byPassage = new Map<Passage, Sentence>();
  const sentences: Sentence[] = [];
  let heading: Sentence | undefined;
  let leadIn: Sentence | undefined;
  for (const pieces of wholeSentences(followUps.said)) {
    const [{ passage: first, opens }] = pieces;
    const passages = pieces.map(({ passage }) => passage);
    const { exchange, part } = first.source;
    const previous = sentences.at(-1);
    if (previous?.turn !== exchange.turn) heading = leadIn = undefined;
    const range = { start: first.start, end: passages.at(-1)?.end ?? first.end };
    const original = conversation.exchange(exchange.id);
    const text = original ? maskedText(original, part.text, range) : textOf({ ...first, ...range });
    if (isSmallTalk(text) && !LEAD_IN.test(text) && !(first.cues & BINDING) && original) continue;

    const mark = markBefore(first);
    const isHeading = HEADING_MARK.test(mark);
    const leansOn = first.cues & Cue.dependent ? previous : undefined;
    const sentence: Sentence = {
      turn: exchange.turn,
      text,
      score: Math.max(...pieces.map(({ score }) => score)),
      isHeading,
      opens,
      context: isHeading ? [] : [heading ?? [], leadIn ?? [], leansOn ?? []].flat(),
      followUps: () =>
        passages.flatMap((each) => followUps.of(each)).flatMap((each) => byPassage.get(each) ?? []),
    };
    sentences.push(sentence);
    for (const passage of passages) byPassage.set(passage, sentence);
    if (isHeading) [heading, leadIn] = [sentence, undefined];
    else if (LEAD_IN.test(text)) leadIn = sentence;
  }
  return sentences;
}

function messageAlone(exchange: Exchange): Exchange {
  return { ...exchange, message: { ...exchange.message, attachments: [] }, rounds: [], setAside: undefined };
}

/** What stands before a passage on its line, if that is as short as the mark of a heading. */
function markBefore({ source, start }: Passage): string {
  return (
    source.part.text
      .slice(Math.max(0, start - 12), start)
      .split('\n')
      .at(-1) ?? ''
  );
}

/** Joins the passages into which a long sentence was split. A line of the brief before counts as one sentence. */
function wholeSentences(said: readonly Scored[]): [Scored, ...Scored[]][] {
  const sentences: [Scored, ...Scored[]][] = [];
  for (const each of said) {
    const pieces = sentences.at(-1);
    if (pieces && continues(pieces, each.passage)) pieces.push(each);
    else sentences.push([each]);
  }
  return sentences;
}

function continues(pieces: [Scored, ...Scored[]], next: Passage): boolean {
  const [{ passage: first }] = pieces;
  const last = pieces.at(-1)?.passage ?? first;
  const { exchange, part } = next.source;
  if (first.source !== next.source || next.end - first.start > LONGEST_SENTENCE) return false;
  if (part.text.slice(last.end, next.start).includes('\n')) return false;
  return exchange.turn === HANDOFF_TURN || !SENTENCE_END.test(textOf(last));
}
