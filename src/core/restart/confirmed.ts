/**
 * Whether the user says that it works, or is fixed. A whole clause must be such a statement, which rules
 * out most negations, wishes and conditions by its shape. The words around it can then still take it back.
 */
import { complaintIn } from './complaint';
import { anyOf, phrases } from './patterns';
import { clausesOf, type ReadMessage, type Sentence } from './prose';

const PRAISE = anyOf(
  'great|perfect|awesome|excellent|nice|cool|sweet|amazing|brilliant|beautiful|fantastic|wonderful|lovely',
  'good|super|wow|yay+|hooray|woo+(?:hoo+)?|bingo|boom|phew|finally|at last|success|omg',
  'thanks|thank you|(?:good|great|nice) (?:job|work|catch|news|one)|well done|there we go',
);
const OPENER = `(?:${anyOf(PRAISE, 'ok|yes+|yeah?|yep|yup|alright|all right|right|ah+|oh+|aha|hey|well|and|so|now|very|actually|that is it|never ?mind|nvm|(?:i )?(?:can )?confirm(?:ed)?(?: that)?')} ){0,6}`;
const ADVERB = `(?:${anyOf('now|all|both|finally|actually|really|totally|definitely|indeed|completely|fully|just|absolutely|successfully')} ){0,3}`;
const MANNER = anyOf(
  '(?:just |really |very |so |absolutely |perfectly )?(?:fine|great|good|well|perfect|nice|ok|amazing|awesome)',
  '(?:perfect|correct|proper|beautiful|flawless|nice|wonderful|brilliant|smooth|successful|complete|clean|final)ly',
  'like (?:a charm|a dream|magic)|a treat|wonders|this time|now|again|at last|indeed|for (?:me|us|good|my (?:use )?case)|on my (?:end|side)',
  '(?:exactly |just )?(?:as|like|how|the way) (?:expected|intended|designed|described|it should|(?:i|we) (?:want|need|expect|hope)(?:e?d)?(?: it)?(?: to)?)',
  'with (?:the new|your) \\w+',
  '(?:without|with no) (?:any |an? )?(?:errors?|issues?|problems?|warnings?|hitch)',
);
const CLOSER = anyOf(
  '(?:thanks|thank you)(?: .*)?|now .*|i can .*|by \\w+ing .*|lol|haha|man|mate|bro|buddy|dude|claude',
);
const ENDING = `(?: ${MANNER}){0,4}(?: ${CLOSER})?`;

/** A few words that name a thing, none of which could turn the clause into a wish, a report or an order. */
const NOT_A_NAME = anyOf(
  'i|we|you|not|no|none|nothing|neither|never|only|some|most|half|almost|mostly|partly|partially|barely|kinda|kind|sort',
  'if|when|once|until|unless|whether|while|how|why|what|which|where|who|that|it|to|but|than|as|like|still|sometimes',
  'is|are|was|were|be|has|have|had|does|do|did|can|could|will|would|should|may|might|must|need|want',
  '\\d+|make|ensure|check|verify|explain|show|tell|see|get|keep|let|please|say|says|said|else',
);
const NAME = `(?:(?:that|this) )?(?:(?!${NOT_A_NAME} )[^ ]+ ){1,5}`;
/** "Changing it to port 80". */
const ACTION =
  '(?!\\w*thing )\\w{2,}ing (?:(?!(?:not|never|no|only|if|that|which|what|how|whether|should|would|have|almost) )[^ ]+ ){1,8}';
const PRONOUN = '(?:it|that|this|they|these|those|everything|all|both|(?:that|this) one|all of (?:it|them)) ';
const REMEDY = `(?:(?:your|that|this|the) (?:\\w+ )?(?:fix|solution|suggestion|change|patch|workaround|update|tip|advice|answer|version)e?s? |your ${NAME}|option \\w+ )`;
const TROUBLE = '(?:issue|problem|bug|error|crash|warning|exception|failure|leak|glitch)e?s?';
const THE_TROUBLE = `(?:(?:all |the |my |our |that |this |those |these |both )+(?:\\w+ ){0,2})?${TROUBLE}(?: messages?)?`;

/** In "nice work" it is a noun. As a verb it has a plural before it, or a manner after it. */
const WORK = `(?:(?<=(?:\\w\\ws|they|these|those|both|all|now|\\w and \\w+) )(?<!this )work|(?<!${PRAISE} )work(?= (?:fine|great|well|now|\\w+ly)))`;
const WORKS = `${ADVERB}(?:(?<!(?:good|great|nice) )works|${WORK}|(?:is|are) ${ADVERB}working)`;
const WORKED = `${ADVERB}(?:worked|did work|does work)`;
const MENDED = '(?:fixed|solved|resolved|sorted(?: out)?)';
const RUNS = `${ADVERB}(?:(?:compile|build|run|load|render|start|connect|deploy|display|open|close|show|save|update|install|appear|behave|scroll)s?(?: up)?|ran|compiled|built|looks? (?:right|correct)|(?:is|are) ${ADVERB}(?:(?:compil|build|runn|load|render|display|show)ing(?: up)?|correct|fine|up and running))`;
/** Unlike "shows" or "opens", these are good news whatever their subject. */
const SUCCEEDS =
  '(?:compiles|builds|runs|loads|connects|deploys|looks? (?:right|correct)|(?:is|are) (?:correct|fine|compiling|building|running))';
const PASSES = `${ADVERB}(?:pass(?:es|ed)?|succeed(?:s|ed)|(?:is|are) ${ADVERB}(?:passing|green)|passing|green)`;

function statement(...shapes: string[]): RegExp {
  return new RegExp(`^${OPENER}${anyOf(...shapes)}${ENDING}$`);
}

/** Says that something has come right. */
const OUTCOME = statement(
  `(?:${PRONOUN}|${REMEDY}|${ACTION})?${WORKED}`,
  `(?:${PRONOUN}|${NAME}|${ACTION}|you )?${ADVERB}(?:has |have |(?<=that )is )?(?:${MENDED}|fixes|solves|resolves|cleared up) (?:it|that|this|everything|things|${THE_TROUBLE})`,
  `(?:that|this) ${ADVERB}${MENDED} (?:the|my|our) \\w+(?: \\w+)?(?<! (?:partially|partly|somewhat|only))`,
  `(?:${PRONOUN}|${NAME}|${ACTION})?${ADVERB}(?:did|does) the (?:trick|job)`,
  `(?:that|this) ${ADVERB}(?:did it|was it|was the (?:fix|issue|problem|culprit))|(?:you|we) (?:did|nailed) it`,
  `(?:i|we) (?:have )?${ADVERB}(?:(?:${MENDED}|(?:was able|managed) to (?:fix|solve|resolve)) (?:it|this|${THE_TROUBLE})|figured it out)(?: myself)?`,
  `(?:(?:i|we|you|that) )?(?:have )?${ADVERB}(?:got|made|(?:managed|was able) to get) (?:it |this |that |everything |${NAME})(?:working|to work|work|running|fixed)`,
  `(?:${PRONOUN}|${THE_TROUBLE} )(?:is |are |has been |have been |got )?${ADVERB}${MENDED}`,
  `i (?:no longer (?:get|see) ${THE_TROUBLE}|(?:do not|am not) (?:get|getting|see|seeing) ${THE_TROUBLE} anymore)`,
  `${THE_TROUBLE} (?:is |are |has |have )?${ADVERB}(?:gone(?: away)?|went away|disappeared|no longer (?:appears?|occurs?|happens?))`,
);
/** Says that something is right, which is news only with a "now" or a cheer. Bug reports begin like this too. */
const STATE = statement(
  `${NAME}(?:${WORKS}|(?:is|are) (?:now ${MENDED}|${MENDED}(?= now)))`,
  `(?:${PRONOUN}|${NAME})(?:${RUNS}(?= (?:now )?(?:\\w+ly|fine|as|without))|${PASSES}|(?:is|are) up and running)`,
  `(?:${PRONOUN}|${NAME})(?:now ${SUCCEEDS}|${SUCCEEDS}(?= now))`,
  `(?<=\\bnow )${PRONOUN}${SUCCEEDS}`,
  `(?<=${PRAISE} (?:now )?)(?:${PRONOUN}|${NAME})${RUNS}(?= now)`,
  `(?:it is |everything is )?all good now|no ${TROUBLE} now|(?:looks (?:right|correct)|compiles|builds|runs|passes)(?= now)`,
);
/** The same, but in words that are seldom used for anything else. */
const PLAIN_STATE = statement(
  `${PRONOUN}(?:${WORKS}|${ADVERB}working)`,
  `${REMEDY}${WORKS}`,
  `${NAME}${WORKED}`,
  `(?:all|everything) (?:is|was|went) well`,
  `(?:all (?:\\w+ ){0,3}|the )?(?:tests|specs|checks|build|ci) ${PASSES}|all (?:green|passing)`,
);
/** Without a subject it could be a heading or an item of a list, so it has to come first. */
const TERSE = statement(`${ADVERB}(?:works|working(?= )|${MENDED})`, `no more ${TROUBLE}`);

const NEWS = phrases('now(?! (?:i|we|let|can|please|add|make|how)\\b)|finally|this time|at last|again');
const CHEER = new RegExp(`^${OPENER}${PRAISE}\\b|\\b(?:thanks|thank you)\\b`);
const ONLY_OPENERS = new RegExp(`^${OPENER}$`);
/** "Change it so the tests pass" is an order, whatever follows. */
const ORDER =
  /^(?:please |now )?(?:fix|make|change|rewrite|refactor|update|modify|adjust|edit|write|add|create|get|keep|run|can you|could you)\b/;
/** Before the statement, in its sentence. */
const UNREAL = phrases(
  'if|when|whenever|once|until|till|unless|whether|while|although|though|even|suppose|assum\\w+|imagine|pretend',
  'make sure|ensure|verify|check|so that|hope\\w*|wish|want|need|should|would|will|must|goal|expect\\w*|criteria',
  'says?|said|claim\\w*|told|reply|respond|translate|prints?|seems?|think|thought|guess|maybe|probably|apparently|not sure',
  'before|earlier|yesterday|previously|originally|at first|used to|locally|sometimes|usually|normally|otherwise|without|but',
  '(?:old|original|previous) (?:code|version|one)',
);
/** After it, in its sentence. */
const RESERVATION = phrases(
  'but|however|except|though|although|yet|only|unless|until|apart from|other than|aside from|unfortunately',
  'almost|mostly|partly|partially|sort of|kind of|kinda|sometimes|i think|i guess|maybe|for now|so far|then it',
  'now (?:it|they) (?:\\w+ not|stopped|fails?)|at first|yesterday|before',
);
const TURNS_AWAY =
  /^(?:then|since|suddenly|today|after (?:i|we|\w+ing)|now it (?:does not|stopped)|but|however|except|though|although|unfortunately|not$|only|wait|oh wait|just kidding|not really|almost|sort of|kind of|(?:the only|(?:just )?one (?:\w+ )?)\s?(?:issue|problem|catch))\b/;
const ENDS_IN_RESERVATION = /\b(?:though|however)$/;
const FROM_VERB_ON = /\b(?:work|fix|solv|resolv|pass|thank|without).*/;
/** "It works, can you add tests?" asks about its last clause only. */
const REQUEST = phrases(
  '(?:can|could|would|will) (?:you|we)|how (?:do|can|about)|what (?:about|is next|next)',
);
const MOVES_ON = /^(?:and |so )?(?:now|next|let us|please)\b/;
/** "This function works fine" introduces code that the user wants something done with. */
const SHOWN_CODE = /^(?:this|my|our|the (?:following|current|existing)) /;
const PRESENTS =
  /^(?:(?:i|we) (?:have (?:an?|this|some|the following) |wrote |am using )|(?:here|this) is (?:my|an?|the) )/;
const APPROVAL = phrases(
  'go ahead|go for it|proceed|sounds? (?:good|great|fine)|(?:let us|please) (?:do|go with|try) (?:it|that|this)|do it|go with',
  'implement (?:it|that|this)|^sure|^fine',
);
const AGREEABLE =
  /\b(?:that|this|either|whatever|anything|approach|option \w+) works\b(?! (?:now|\w+ly|great|like))/;
const SUITS =
  /^(?:both|either) works?$|\bworks (?:\w+ )?for (?:me|us)\b|\b(?:plan|proposal|idea|name|either|either way|whatever|\w+day) works\b/;

/** A confirmation opens a message or closes it. Further in, it is part of a story or a specification. */
const FIRST_SENTENCES = 3;
const MOST_CLAUSES = 8;

export function confirmsSuccess({ sentences }: ReadMessage): boolean {
  const candidates = sentences.filter(
    (_, index) => index < FIRST_SENTENCES || index === sentences.length - 1,
  );
  return candidates.some((sentence) => confirmsIn(sentence, sentences));
}

function confirmsIn(sentence: Sentence, sentences: Sentence[]): boolean {
  const clauses = clausesOf(sentence);
  const position = sentences.indexOf(sentence);
  const neighbours = sentences.slice(Math.max(0, position - 1), position + 2);
  const isCheered = neighbours.some(({ text }) => CHEER.test(text));
  const next = sentences[position + 1]?.text ?? '';

  return clauses.slice(0, MOST_CLAUSES).some((clause, index) => {
    const before = clauses.slice(0, index).join(' ');
    const after = clauses.slice(index + 1).join(' ');
    const isOutcome = OUTCOME.test(clause);
    const isNews = isOutcome || NEWS.test(clause);
    const isOpening = !before || ONLY_OPENERS.test(`${before} `);
    const isHeadline =
      position === 0 && !SHOWN_CODE.test(clause) && isOpening && (!after || MOVES_ON.test(after));
    const isStated =
      isOutcome ||
      PLAIN_STATE.test(clause) ||
      (TERSE.test(clause) && (position === 0 || isNews || isCheered) && (isOpening || isNews)) ||
      (STATE.test(clause) && (isNews || isCheered || isHeadline));
    if (!isStated) return false;

    if (sentence.isQuestion && !REQUEST.test(after)) return false;
    if (ORDER.test(before) || (clause.startsWith('so ') && before && !isNews)) return false;
    if (sentence.introduces && !after && !isCheered) return false;
    if (UNREAL.test(`${before} ${clause.replace(FROM_VERB_ON, '')}`)) return false;
    if (RESERVATION.test(after) || (ENDS_IN_RESERVATION.test(next) && !MOVES_ON.test(next))) return false;
    if (!isNews && !isCheered && isBackground(sentences, position)) return false;
    if (!isNews && isApproval(clause, sentences)) return false;
    return !isTakenBack(sentences, position, isNews);
  });
}

/** "I have a script. It works fine." presents the user's own work. */
function isBackground(sentences: Sentence[], position: number): boolean {
  return sentences.slice(0, position).some(({ text }) => PRESENTS.test(text));
}

function isApproval(clause: string, sentences: Sentence[]): boolean {
  return SUITS.test(clause) || (AGREEABLE.test(clause) && sentences.some(({ text }) => APPROVAL.test(text)));
}

/** News of a success may be followed by a new problem. A mere state next to a problem is its background. */
function isTakenBack(sentences: Sentence[], position: number, isNews: boolean): boolean {
  const following = sentences.slice(position + 1, position + 3);
  if (following.some(({ text }) => TURNS_AWAY.test(text))) return true;
  return sentences.slice(isNews ? position : 0).some((sentence) => {
    const complaint = complaintIn(sentence);
    return (
      complaint === 'persists' ||
      complaint === 'same' ||
      (complaint !== undefined && complaint !== 'symptom' && !isNews)
    );
  });
}
