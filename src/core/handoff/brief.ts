/** The handoff that Cairn writes when no model can. */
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
import { fitting, item, lengthOf, readBrief, soundsLikeRule, writeBrief } from './brief-format';
import { standingOf } from './brief-progress';
import { Corrections } from './corrections';
import { stemsOf, withSubject } from './sentences';

type Wording = (passage: Passage) => string;

/** In characters. Rules and facts share what the other sections leave of the total. */
const ROOM = {
  total: 4800,
  goal: 800,
  done: 500,
  open: 1000,
  tried: 750,
  files: 300,
  facts: 1400,
  changes: 400,
};
/** Of the room for rules and facts, rules may take this much. */
const RULES_SHARE = 0.75;
/** When not all fit, what an earlier brief held is sure of this share, so that no chain wears it away. */
const INHERITED_SHARE = 0.7;
const MAX_NEW_RULES = 100;
const MAX_NEW_FACTS = 10;
const MAX_FILES = 12;
const LONGEST_PATH = 80;
/** A sentence that is worded as a rule needs less proof than a fact. */
const RULE_SCORE = 0.6;
const FILE_NAME =
  /^(?!\w+:\/\/)(?:.*[/\\].*\.[a-z]\w{0,5}|[\w.-]{2,}\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|cs|cpp|[ch]|php|swift|sh|sql|json|ya?ml|toml|md|html|s?css|vue|svelte|csv|txt))$/;
const PRODUCT_NAME = /^[A-Z][a-z]+\.js$/;
/** What a passage gains by each word that it shares with the purpose of the next conversation. */
const PURPOSE_SCORE = 0.3;
const NOTHING_SAID = 'Nothing has been discussed yet.';

/** `purpose` is what the user says that the next conversation is for. */
export function buildBrief(conversation: Conversation, purpose = ''): string {
  const { exchanges } = conversation;
  const handedOn = readBrief(conversation.handoff?.text ?? '');
  const corrections = new Corrections(exchanges, Object.values(handedOn).flat());
  const updated = (items: string[]): string[] => items.map((each) => corrections.current(each, 0).trim());
  const inherited = {
    ...handedOn,
    goal: updated(handedOn.goal),
    rules: updated(handedOn.rules),
    facts: updated(handedOn.facts),
  };
  const scored = towards(purpose, scoreExchanges(exchanges));
  const standing = standingOf(conversation, inherited, corrections);
  const hasGoal = inherited.goal.length > 0;
  const goal = fitting(hasGoal ? inherited.goal : updated(goalOf(conversation, scored)), ROOM.goal);
  const files = [...filesOf(conversation, scored), ...inherited.files];
  const frame = {
    goal,
    done: fitting([...inherited.done.slice(-2), ...standing.done].reverse(), ROOM.done).reverse(),
    open: fitting(standing.open, ROOM.open),
    tried: fitting(standing.tried, ROOM.tried),
    files: fitting(
      files.filter((file) => !corrections.isOutdated(file, 0)),
      ROOM.files,
    ),
  };

  const said = [...goal, ...inherited.rules, ...inherited.facts].join('\n').toLowerCase();
  const isUntold = (text: string, told = said): boolean => !told.includes(item(text).toLowerCase());
  const best = scored
    .filter(({ passage, score }) => score >= (isRule(passage) ? RULE_SCORE : KEEP_SCORE))
    .filter(({ passage }) => isRule(passage) || isFact(passage))
    .sort((a, b) => b.score - a.score)
    .map(({ passage }) => passage)
    .filter(
      (passage) => isUntold(textOf(passage)) && !corrections.isOutdated(textOf(passage), placeOf(passage)),
    );
  const wording = (passage: Passage): string => {
    const { part, exchange } = passage.source;
    if (part.source !== 'user') return itemOf(passage);
    return item(corrections.current(withSubject(textOf(passage), exchange, exchanges), 0));
  };
  const room = ROOM.total - lengthOf(Object.values(frame).flat());
  const goalOverflow = inherited.goal.filter((each) => !goal.includes(each));
  const revised = corrections.statements.filter((each) => isUntold(each)).map((each) => item(each));
  const rules = merged(
    [...inherited.rules, ...revised, ...goalOverflow],
    best.filter(isRule).slice(0, MAX_NEW_RULES),
    room * RULES_SHARE,
    wording,
  );
  const changes = corrections.unplaced
    .filter(({ text }) => isUntold(text, [said, ...rules].join('\n').toLowerCase()))
    .map(({ text, exchange }) =>
      item(`Changed later: ${corrections.current(withSubject(text, exchange, exchanges), exchange.turn)}`),
    );
  rules.push(...fitting(changes.reverse(), Math.min(ROOM.changes, room - lengthOf(rules))).reverse());
  const open = frame.open.join('\n').toLowerCase();
  const newFacts = best
    .filter((passage) => !isRule(passage) && isUntold(textOf(passage), open))
    .slice(0, MAX_NEW_FACTS);
  // Along a chain, new facts take the place of earlier ones and are not piled on top of them.
  const factsRoom = hasGoal ? Math.max(lengthOf(inherited.facts), ROOM.facts / 3) : ROOM.facts;
  const facts = merged(inherited.facts, newFacts, Math.min(factsRoom, room - lengthOf(rules)), wording);
  return writeBrief({ ...frame, rules, facts }) || NOTHING_SAID;
}

function towards(purpose: string, scored: Scored[]): Scored[] {
  const wanted = stemsOf(purpose);
  if (wanted.length === 0) return scored;
  return scored.map((each) => {
    const shared = each.passage.terms.filter(({ key }) => wanted.includes(key.toLowerCase())).length;
    return { ...each, score: each.score + shared * PURPOSE_SCORE };
  });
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
  return chosen(passages, ROOM.goal, itemOf);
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
function merged(
  inherited: readonly string[],
  passages: readonly Passage[],
  room: number,
  wording: Wording,
): string[] {
  const assured = fitting(inherited, room * INHERITED_SHARE);
  const added = chosen(passages, room - lengthOf(assured), wording);
  const kept = new Set(fitting([...assured, ...inherited], room - lengthOf(added)));
  return [...new Set(inherited)].filter((each) => kept.has(each)).concat(added);
}

/** The first of these passages that fit, as items in the order in which they were said. */
function chosen(passages: readonly Passage[], room: number, wording: Wording): string[] {
  const byItem = new Map(passages.map((passage) => [wording(passage), passage]));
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
