/** The handoff that Cairn writes when no model can, and the words that ask a model for one. */
import { Cue } from '../trim/importance/cues';
import { type Passage, textOf } from '../trim/importance/reading';
import {
  isProse,
  isQuestion,
  KEEP_SCORE,
  openingOf,
  type Scored,
  scoreExchanges,
} from '../trim/importance/score';
import type { Conversation } from '../conversation/conversation';
import { type Exchange, isInContext } from '../conversation/exchange';
import { fitting, HEADINGS, item, lengthOf, readBrief, soundsLikeRule, writeBrief } from './brief-format';
import { standingOf } from './brief-progress';

export const HANDOFF_REQUEST = [
  'Write a handoff brief for a new conversation that will see nothing of this one.',
  `Use these Markdown headings, and omit any that would be empty: ${Object.values(HEADINGS).join('; ')}.`,
  'Give my requirements and rules in my own words, and keep names, numbers and paths exact.',
  'Keep the first goal, and every rule that still holds, from any earlier brief or excerpt.',
  'Put finished work under Done, and only what remains under Open.',
  'Stay under 600 words, call no tools, and reply with the brief alone.',
].join(' ');

/** In characters. Rules and facts share what the other sections leave of the total. */
const ROOM = { total: 4800, goal: 800, done: 500, open: 850, tried: 750, files: 300, facts: 1400 };
/** Of the room for rules and facts, rules may take this much. */
const RULES_SHARE = 0.75;
/** When not all fit, what an earlier brief held is sure of this share, so that no chain wears it away. */
const INHERITED_SHARE = 0.7;
const MAX_NEW_FACTS = 10;
const MAX_FILES = 12;
const LONGEST_PATH = 80;
/** A sentence that is worded as a rule needs less proof than a fact. */
const RULE_SCORE = 0.6;
const FILE_NAME =
  /^(?!\w+:\/\/)(?:.*[/\\].*\.[a-z]\w{0,5}|[\w.-]{2,}\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|cs|cpp|[ch]|php|swift|sh|sql|json|ya?ml|toml|md|html|s?css|vue|svelte|csv|txt))$/;
const PRODUCT_NAME = /^[A-Z][a-z]+\.js$/;
const NOTHING_SAID = 'Nothing has been discussed yet.';

export function buildBrief(conversation: Conversation): string {
  const inherited = readBrief(conversation.handoff?.text ?? '');
  const scored = scoreExchanges(conversation.exchanges);
  const standing = standingOf(conversation, scored);
  const hasGoal = inherited.goal.length > 0;
  const ownGoal = hasGoal ? [] : goalOf(conversation, scored);
  const goal = fitting(hasGoal ? inherited.goal : ownGoal, ROOM.goal);
  const current = standing.hasMoved ? standing : inherited;
  const frame = {
    goal,
    done: fitting([...inherited.done.slice(-2), ...standing.done].reverse(), ROOM.done).reverse(),
    open: fitting(current.open, ROOM.open),
    tried: fitting(current.tried, ROOM.tried),
    files: fitting([...filesOf(conversation, scored), ...inherited.files], ROOM.files),
  };

  const said = [...goal, ...frame.open, ...inherited.rules, ...inherited.facts].join('\n').toLowerCase();
  const best = scored
    .filter(({ passage, score }) => score >= (isRule(passage) ? RULE_SCORE : KEEP_SCORE))
    .filter(({ passage }) => isRule(passage) || isFact(passage))
    .sort((a, b) => b.score - a.score)
    .map(({ passage }) => passage);
  const untold = (passage: Passage): boolean => !said.includes(item(textOf(passage)).toLowerCase());
  const room = ROOM.total - lengthOf(Object.values(frame).flat());
  const goalOverflow = inherited.goal.filter((each) => !goal.includes(each));
  const rules = merged(
    [...inherited.rules, ...goalOverflow],
    best.filter(isRule).filter(untold),
    room * RULES_SHARE,
  );
  const newFacts = best.filter((passage) => !isRule(passage) && untold(passage)).slice(0, MAX_NEW_FACTS);
  // Along a chain, new facts take the place of earlier ones and are not piled on top of them.
  const factsRoom = hasGoal ? Math.max(lengthOf(inherited.facts), ROOM.facts / 3) : ROOM.facts;
  const facts = merged(inherited.facts, newFacts, Math.min(factsRoom, room - lengthOf(rules)));
  return writeBrief({ ...frame, rules, facts }) || NOTHING_SAID;
}

/** The first real message: all of it if it is short, else its start and its best passages. */
function goalOf(conversation: Conversation, scored: readonly Scored[]): string[] {
  const opening = openingOf(conversation.exchanges);
  if (!opening) return [];
  const { text } = opening.message;
  if (text.length <= ROOM.goal / 2) return [item(text)];
  const passages = scored
    .filter(({ passage: { source } }) => source.exchange === opening && source.part.source === 'user')
    .sort((a, b) => b.score - a.score)
    .map(({ passage }) => passage);
  return chosen(passages, ROOM.goal);
}

function isRule({ source, cues, code }: Passage): boolean {
  return source.part.source === 'user' && !code && soundsLikeRule(cues);
}

/** It states something, and is no request that has been fulfilled or report of a passing fault. */
function isFact(passage: Passage): boolean {
  const { exchange, part } = passage.source;
  if (!isProse(passage) || isQuestion(passage) || part.source === 'tool') return false;
  const isLasting = (passage.cues & (Cue.decision | Cue.goal | Cue.emphasis | Cue.finding)) !== 0;
  if (exchange.applied) return isLasting && part.source === 'user';
  return isLasting || (passage.cues & Cue.trouble) === 0;
}

/** Earlier items, then the best new passages. The newest of the earlier items are the first to give way. */
function merged(inherited: readonly string[], passages: readonly Passage[], room: number): string[] {
  const assured = fitting(inherited, room * INHERITED_SHARE);
  const added = chosen(passages, room - lengthOf(assured));
  const kept = new Set(fitting([...assured, ...inherited], room - lengthOf(added)));
  return [...new Set(inherited)].filter((each) => kept.has(each)).concat(added);
}

/** The first of these passages that fit, as items in the order in which they were said. */
function chosen(passages: readonly Passage[], room: number): string[] {
  const byItem = new Map(passages.map((passage) => [itemOf(passage), passage]));
  const kept = new Set(fitting([...byItem.keys()], room));
  return [...byItem]
    .filter(([text]) => kept.has(text))
    .sort(([, a], [, b]) => placeOf(a) - placeOf(b) || a.source.index - b.source.index || a.start - b.start)
    .map(([text]) => text);
}

function placeOf(passage: Passage): number {
  return passage.source.exchange.turn;
}

function itemOf(passage: Passage): string {
  const { source, name = '' } = passage.source.part;
  const text = item(textOf(passage));
  if (source === 'user') return text;
  return source === 'assistant' ? `(assistant) ${text}` : item(`(${name}) ${text}`);
}

/** Files that were applied to or attached, newest first, and then those most spoken of. */
function filesOf(conversation: Conversation, scored: readonly Scored[]): string[] {
  const handled = [...new Set(conversation.exchanges.filter(isInContext).reverse().flatMap(filesHandledIn))];
  const spoken = scored.filter(({ passage }) => passage.source.part.source !== 'tool');
  const named = [...new Set(spoken.flatMap(({ passage }) => passage.terms))]
    .filter(({ shape, key }) => shape === 'identifier' && key.length <= LONGEST_PATH)
    .filter(({ key }) => FILE_NAME.test(key) && !PRODUCT_NAME.test(key))
    .sort((a, b) => b.parts - a.parts || b.lastTurn - a.lastTurn);
  const files = [...handled.map((name) => item(name)), ...named.map(({ key }) => key)].slice(0, MAX_FILES);
  return files.filter((file) => !files.some((path) => path.endsWith(`/${file}`)));
}

function filesHandledIn({ applied, message }: Exchange): string[] {
  const attached = message.attachments.filter(({ kind, name }) => kind === 'text' && !name.startsWith('@'));
  return [applied ?? [], attached.map(({ name }) => name.replace(/:\d+(?:-\d+)?$/, ''))].flat();
}
