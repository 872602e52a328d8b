/**
 * The brief that Cairn writes when no model can: the user's sentences in order, beside what the editor recorded.
 * Words only rank the sentences for the room. None is reworded, and none is judged to be done or replaced.
 */
import type { Conversation } from '../conversation/conversation';
import { EMPTY_BRIEF } from '../conversation/title';
import { HANDOFF_TURN } from '../trim/importance/handed-over';
import { isFunctionWord, plainForm, stem } from '../words/terms';
import { wordsOf } from '../words/vocabulary';
import { type RecordedEvent, recordedEvents } from './events';
import { type Sentence, sentencesIn } from './sentences';

const EARLIER_HEADING = 'From the earlier brief';
const SAID_HEADING = "The user's words and [recorded events], oldest first";

/** In characters: the whole, and what each kind is sure of before the rest goes by score. */
const ROOM = { whole: 4400, events: 900, opening: 1100, newest: 1100, earlier: 2400 };
const MOST_EVENTS = 12;
const NEWEST_MESSAGES = 3;
/** What a sentence gains by each word that it shares with the purpose of the next conversation. */
const PURPOSE_SCORE = 0.3;
/** What a line's marks add to its text, at most. */
const LINE_OVERHEAD = 5;

/** `purpose` is what the user says that the next conversation is for. */
export function buildBrief(conversation: Conversation, purpose = ''): string {
  let eventRoom = ROOM.events;
  const events = recordedEvents(conversation, MOST_EVENTS)
    .reverse()
    .filter((event) => (eventRoom -= lengthOf([event])) >= 0)
    .reverse();
  const sentences = chosen(sentencesIn(conversation), purpose, ROOM.whole - lengthOf(events));
  const earlier = earlierLines(sentences.filter(({ turn }) => turn === HANDOFF_TURN));
  const said = saidLines(
    sentences.filter(({ turn }) => turn !== HANDOFF_TURN),
    events,
  );
  const sections = [section(EARLIER_HEADING, earlier), section(SAID_HEADING, said)];
  return sections.filter(Boolean).join('\n\n').toWellFormed() || EMPTY_BRIEF;
}

/** Those that fit, in the order in which they were said. */
function chosen(sentences: readonly Sentence[], purpose: string, room: number): Sentence[] {
  const wanted = stemsIn(purpose);
  const shared = (text: string): number =>
    wanted.size > 0 ? [...stemsIn(text)].filter((word) => wanted.has(word)).length : 0;
  const best = sentences
    .filter(({ isHeading }) => !isHeading)
    .map((sentence) => ({ sentence, rank: sentence.score + shared(sentence.text) * PURPOSE_SCORE }))
    .sort((a, b) => b.rank - a.rank)
    .map(({ sentence }) => sentence);

  const taken = new Set<Sentence>();
  let left = room;
  const take = (candidates: readonly Sentence[], share: number): void => {
    const floor = Math.max(0, left - share);
    for (const sentence of candidates) {
      if (taken.has(sentence) || left - lengthOf([sentence]) < floor) continue;
      const group = [sentence, ...sentence.followUps()].flatMap((each) => [each, ...each.context]);
      const added = [...new Set(group)].filter((each) => !taken.has(each));
      if (lengthOf(added) > left) continue;
      left -= lengthOf(added);
      for (const each of added) taken.add(each);
    }
  };
  const turns = [...new Set(sentences.map(({ turn }) => turn))].filter((turn) => turn !== HANDOFF_TURN);
  const newest = turns.slice(-NEWEST_MESSAGES);
  take(
    best.filter(({ opens }) => opens),
    ROOM.opening,
  );
  take(
    best.filter(({ turn }) => newest.includes(turn)).sort((a, b) => b.turn - a.turn),
    ROOM.newest,
  );
  take(
    best.filter(({ turn }) => turn === HANDOFF_TURN),
    ROOM.earlier,
  );
  take(best, left);
  return sentences.filter((each) => taken.has(each));
}

/** Its headings stay, one level down, since a line under "Tried without success" is no decision. */
function earlierLines(sentences: readonly Sentence[]): string[] {
  let heading = EARLIER_HEADING;
  return sentences.flatMap(({ text, isHeading }) => {
    if (!isHeading) return `- ${text}`;
    if (text === heading) return [];
    heading = text;
    return `### ${text}`;
  });
}

function saidLines(sentences: readonly Sentence[], events: readonly RecordedEvent[]): string[] {
  return [...sentences, ...events.map(({ turn, text }) => ({ turn, text: `[${text}]` }))]
    .sort((one, other) => one.turn - other.turn)
    .map(({ text }) => `- ${text}`);
}

function section(heading: string, lines: readonly string[]): string {
  return lines.length > 0 ? [`## ${heading}`, ...lines].join('\n') : '';
}

function lengthOf(lines: readonly { text: string }[]): number {
  return lines.reduce((sum, { text }) => sum + text.length + LINE_OVERHEAD, 0);
}

function stemsIn(text: string): Set<string> {
  return new Set(
    wordsOf(text)
      .map(plainForm)
      .filter((word) => !isFunctionWord(word))
      .map(stem),
  );
}
