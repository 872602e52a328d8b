/** What a message asks for, and whether a commit, a confirmation or a reply speaks of that. */
import { saysItWorks } from '../advice/signals/confirmed';
import { Cue } from '../trim/importance/cues';
import { cuesIn } from '../trim/importance/reading';
import { isSmallTalk } from '../trim/importance/score';
import { soundsLikeRule } from './brief-format';
import { sentencesOf, stemsOf } from './sentences';

const VERBS =
  'add|allow|build|change|check|clean|convert|create|delete|deploy|document|draft|drop|enable|extract|find|fix|generate|give|handle|implement|improve|make|migrate|move|print|refactor|remove|rename|replace|rewrite|set|show|sort|split|support|test|translate|update|upgrade|validate|write';
const ASKS = new RegExp(
  `(?:^|[,:] )(?:(?:and|also|then|now|next|first|second|finally|ok),? )*(?:${VERBS})\\b|\\b(?:please|(?:can|could|would) (?:you|we)|let's|(?:i|we)(?: also| still)? (?:need|want|should)|(?:i|we)'d (?:also )?like|needs? (?:an? |to be |\\w+ing\\b)\\w*|to ?do)\\b`,
  'i',
);
const NEXT_REQUEST = new RegExp(`(?:[,;]| and| then| also| plus)+ (?=(?:${VERBS}) (?!it\\b|them\\b))`, 'i');
/** The reply itself is what is asked for. */
const ASKS_TO_KNOW = /\b(?:explain|tell me|show me (?:how|what|where|why)|describe how)\b/i;
const FAULT = /\b(?:not|nothing|cannot|can't|won't|hangs?|freezes?|slow)\b/i;
const ENGLISH =
  /\b(?:the|is|are|to|and|of|it|you|that|for|with|my|this|we|how|what|about|must|have|can|be|from|use|should|not)\b/i;
/** A commit of such a thing finishes no request, unless that is what was asked for. */
const CHORES = stemsOf('typo typos wip lint format formatting whitespace comment spelling');
const PUTS_OFF =
  /\b(?:next|later|afterwards|not|yet|remains?|left|still|after that|want me|shall i|once you)\b|n['’]t\b/i;
const COMMON = new Set(
  stemsOf(`${VERBS.replaceAll('|', ' ')} feat chore first second next finally two work`),
);

/** One for each thing. `asides` are the other sentences that are more than small talk, such as questions. */
export function requestsIn(message: string): { requests: string[]; asides: string[] } {
  const sentences = sentencesOf(message).filter((each) => !isSmallTalk(each) && !isBareConfirmation(each));
  const hasList =
    /:\s*\n\s*(?:[-*]|\d+[.)]) /.test(message) &&
    sentences.some((each) => each.endsWith(':') && (ASKS.test(each) || /\bthings\b/i.test(each)));
  const asking = sentences.filter((each) => (hasList ? !each.endsWith(':') : asks(each)));
  return {
    requests: asking
      .flatMap((each) => (ASKS.test(each) ? each.split(NEXT_REQUEST) : each))
      .filter((each) => !isSmallTalk(each)),
    asides: sentences.filter((each) => !asking.includes(each)),
  };
}

function isBareConfirmation(sentence: string): boolean {
  return saysItWorks(sentence) && !ASKS.test(sentence) && !/[,;] *(?:and )?(?:now|next)\b/i.test(sentence);
}

function asks(sentence: string): boolean {
  if (ASKS_TO_KNOW.test(sentence) && !NEXT_REQUEST.test(sentence)) return false;
  const cues = cuesIn(sentence);
  if (ASKS.test(sentence))
    return !/^(?:please )?(?:make sure|never|always|don't|do not|keep)\b/i.test(sentence);
  if (soundsLikeRule(cues)) return false;
  const isQuestion = /[?？]$/.test(sentence);
  // In another language there is no telling, and a lost request costs more than a needless one.
  return !isQuestion && ((cues & Cue.trouble) !== 0 || FAULT.test(sentence) || !ENGLISH.test(sentence));
}

/** Whether a short label, such as a commit's subject, says that the whole request is done. */
export function isShownDone(request: string, label: string): boolean {
  const wanted = keyWords(request);
  const given = keyWords(label);
  if (given.some((word) => CHORES.includes(word) && !wanted.includes(word))) return false;
  const shared = given.filter((word) => wanted.includes(word)).length;
  const isAbout = shared * 2 > given.length || shared * 2 > wanted.length || shared >= 3;
  return isAbout && ownWordsOfParts(request).every((part) => part.some((word) => given.includes(word)));
}

/** Whether the reply takes up the request, and does not put it off. `others` were asked for along with it. */
export function isTakenUp(request: string, others: readonly string[], reply: string): boolean {
  const given = new Set(
    stemsOf(
      reply
        .split(/(?<=[.!?;])\s|\n/)
        .filter((each) => !PUTS_OFF.test(each))
        .join(' '),
    ),
  );
  const parts = ownWordsOfParts(request, others);
  return parts.length === 1 && others.length === 0
    ? true
    : parts.every((part) => part.filter((word) => given.has(word)).length * 2 >= part.length);
}

/** "CSV export and JSON export" has two parts, told apart by "CSV" and "JSON". */
function ownWordsOfParts(request: string, others: readonly string[] = []): string[][] {
  const parts = request.split(/\b(?:and|as well as|plus)\b/i).map(keyWords);
  const all = [...parts, ...others.map(keyWords)].flat();
  const own = parts.map((part) => part.filter((word) => all.indexOf(word) === all.lastIndexOf(word)));
  return own.some((part) => part.length > 0) ? own.filter((part) => part.length > 0) : [parts.flat()];
}

function keyWords(text: string): string[] {
  return stemsOf(text).filter((word) => !COMMON.has(word));
}
