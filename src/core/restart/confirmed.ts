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
const OPENER = `(?:${anyOf(PRAISE, 'ok|yes+|yeah?|yep|yup|alright|all right|right|ah+|oh+|aha|hey|well|and|so|now|very|actually|that is it|never ?mind|nvm|(?:i )?(?:can )?confirm(?:ed)?(?: that)?')} )*`;
const ADVERB = `(?:${anyOf('now|all|both|finally|actually|really|totally|definitely|indeed|completely|fully|just|absolutely|successfully')} )*`;
const MANNER = anyOf(
  '(?:just |really |very |so |absolutely |perfectly )?(?:fine|great|good|well|perfect|nice|ok|amazing|awesome)',
  '(?:perfect|correct|proper|beautiful|flawless|nice|wonderful|brilliant|smooth|successful|complete|clean|final)ly',
  'like (?:a charm|a dream|magic)|a treat|wonders|this time|now|again|at last|indeed|for (?:me|us|good)|on my (?:end|side)',
  '(?:exactly |just )?(?:as|like|how|the way) (?:expected|intended|designed|described|it should|(?:i|we) (?:want|need|expect|hope)(?:e?d)?(?: it)?(?: to)?)',
  '(?:without|with no) (?:any |an? )?(?:errors?|issues?|problems?|warnings?|hitch)',
);
const CLOSER = anyOf('(?:thanks|thank you)(?: .*)?|now .*|lol|haha|man|mate|bro|buddy|dude|claude');
const ENDING = `(?: ${MANNER})*(?: ${CLOSER})?`;

/** A few words that name a thing, none of which could turn the clause into a wish, a report or an order. */
const NOT_A_NAME = anyOf(
  'i|we|you|not|no|none|nothing|neither|never|only|some|most|half|almost|mostly|partly|partially|barely|kinda|kind|sort',
  'if|when|once|until|unless|whether|while|how|why|what|which|where|who|that|it|to|but|than|as|like|still|sometimes',
  'is|are|was|were|be|has|have|had|does|do|did|can|could|will|would|should|may|might|must|need|want',
  'make|ensure|check|verify|explain|show|tell|see|get|keep|let|please|say|says|said|old|original|previous|other|else',
);
const NAME = `(?:(?:that|this) )?(?:(?!${NOT_A_NAME} )[^ ]+ ){1,5}`;
const PRONOUN = '(?:it|that|this|they|these|those|everything|all|both|(?:that|this) one|all of (?:it|them)) ';
const REMEDY = `(?:(?:your|that|this|the) (?:\\w+ )?(?:fix|solution|suggestion|change|patch|workaround|update|tip|advice|answer)e?s? |your ${NAME}|option \\w+ )`;
const TROUBLE = '(?:issue|problem|bug|error|crash|warning|exception|failure|leak|glitch)e?s?';
const THE_TROUBLE = `(?:(?:all |the |my |our |that |this |those |these |both )+(?:\\w+ ){0,2})?${TROUBLE}(?: messages?)?`;

const WORKS = `${ADVERB}(?:works?|(?:is|are) ${ADVERB}working)`;
const WORKED = `${ADVERB}(?:worked|did work|does work)`;
const MENDED = '(?:fixed|solved|resolved|sorted(?: out)?)';
const RUNS = `${ADVERB}(?:(?:compile|build|run|load|render|start|connect|deploy|display|open|show)s?(?: up)?|(?:is|are) ${ADVERB}(?:(?:compil|build|runn|load|render|display|show)ing(?: up)?|correct|fine|up and running))`;
const PASSES = `${ADVERB}(?:pass(?:es|ed)?|succeed(?:s|ed)|(?:is|are) ${ADVERB}(?:passing|green)|passing|green)`;

function statement(...shapes: string[]): RegExp {
  return new RegExp(`^${OPENER}${anyOf(...shapes)}${ENDING}$`);
}

/** Says that something has come right. */
const OUTCOME = statement(
  `(?:${PRONOUN}|${REMEDY})?${WORKED}`,
  `(?:${PRONOUN}|${NAME}|you )?${ADVERB}(?:has |have )?(?:${MENDED}|fixes|solves|resolves) (?:it|that|this|everything|things|${THE_TROUBLE})`,
  `(?:${PRONOUN}|${NAME})?${ADVERB}(?:did|does) the (?:trick|job)`,
  `(?:that|this) ${ADVERB}(?:did it|was it|was the (?:fix|issue|problem|culprit))|(?:you|we) (?:did|nailed) it`,
  `(?:i|we) (?:have )?${ADVERB}(?:${MENDED} (?:it|this|that|${THE_TROUBLE})|figured it out)(?: myself)?`,
  `(?:(?:i|we|you|that) )?(?:have )?${ADVERB}(?:got|made|managed to get) (?:it |this |everything |${NAME})(?:working|to work|work|running|fixed)`,
  `(?:${PRONOUN}|${THE_TROUBLE} )(?:is |are |has been |have been |got )?${ADVERB}${MENDED}`,
  `${THE_TROUBLE} (?:is |are |has |have )?${ADVERB}(?:gone(?: away)?|went away|disappeared|no longer (?:appears?|occurs?|happens?))`,
);
/** Says that something is right, which is news only with a "now" or a cheer. Bug reports begin like this too. */
const STATE = statement(
  `${NAME}(?:${WORKS}|${WORKED}|(?:is|are) ${ADVERB}${MENDED})`,
  `(?:${PRONOUN}|${NAME})(?:${RUNS}(?= (?:now|again|\\w+ly|fine|as|without))|now ${RUNS}|${PASSES})`,
  `(?<=\\bnow )${PRONOUN}${RUNS}`,
  `(?:it is |everything is )?all good now|no ${TROUBLE} (?:now|anymore)`,
);
/** The same, but in words that are seldom used for anything else. */
const PLAIN_STATE = statement(
  `${PRONOUN}(?:${WORKS}|${ADVERB}working)`,
  `${REMEDY}${WORKS}`,
  `(?:all (?:\\w+ ){0,3}|the )?(?:tests|specs|checks|build|ci) ${PASSES}|all (?:green|passing)`,
);
/** Without a subject it could be a heading or an item of a list, so it has to come first. */
const TERSE = statement(`${ADVERB}(?:works|working(?= )|${MENDED})`, `no more ${TROUBLE}`);

const NEWS = phrases('now(?! (?:i|we|let|can|please|add|make|how)\\b)|finally|this time|at last|again');
const CHEER = new RegExp(`^${OPENER}${PRAISE}\\b|\\b(?:thanks|thank you)\\b`);
/** Before the statement, in its sentence. */
const UNREAL = phrases(
  'if|when|whenever|once|until|till|unless|whether|while|although|though|even|suppose|assum\\w+|imagine|pretend',
  'make sure|ensure|verify|check|so that|hope\\w*|wish|want|need|should|would|will|must|goal|expect\\w*|criteria',
  'says?|said|claim\\w*|told|reply|respond|prints?|seems?|think|thought|guess|maybe|probably|apparently|not sure',
  'before|earlier|yesterday|previously|originally|at first|used to|locally|sometimes|usually|normally|otherwise|without|but',
);
/** After it, in its sentence. */
const RESERVATION = phrases(
  'but|however|except|though|although|yet|only|unless|until|apart from|other than|aside from|unfortunately',
  'almost|mostly|partly|partially|sort of|kind of|kinda|sometimes|i think|i guess|maybe|for now|so far|then it',
);
const TURNS_AWAY =
  /^(?:but|however|except|though|although|unfortunately|only|wait|oh wait|just kidding|not really|almost|sort of|kind of|(?:the only|(?:just )?one (?:\w+ )?)\s?(?:issue|problem|catch))\b/;
const APPROVAL = phrases(
  'go ahead|go for it|proceed|sounds? (?:good|great|fine)|(?:let us|please) (?:do|go with|try) (?:it|that|this)|do it|go with',
  'implement (?:it|that|this)|(?:the|that|this|your) (?:plan|proposal)',
);
const AGREEABLE =
  /\b(?:that|this|either|whatever|anything|option \w+|\w+day) works\b(?! (?:now|\w+ly|great|like))/;
const SUITS = /\bworks (?:fine )?(?:for (?:me|us))\b/;

/** A confirmation opens a message or closes it. Further in, it is part of a story or a specification. */
const FIRST_SENTENCES = 3;

export function confirmsSuccess({ sentences }: ReadMessage): boolean {
  const candidates = sentences.filter(
    (_, index) => index < FIRST_SENTENCES || index === sentences.length - 1,
  );
  return candidates.some((sentence) => confirmsIn(sentence, sentences));
}

function confirmsIn(sentence: Sentence, sentences: Sentence[]): boolean {
  const clauses = clausesOf(sentence);
  const position = sentences.indexOf(sentence);
  return clauses.some((clause, index) => {
    const isLast = index === clauses.length - 1;
    // "It works, can you add tests?" asks about its last clause only.
    if (
      sentence.isQuestion &&
      (isLast || !/\b(?:can|could|how|what|would)\b/.test(clauses.slice(index + 1).join(' ')))
    )
      return false;
    const before = clauses.slice(0, index).join(' ');
    const isOutcome = OUTCOME.test(clause);
    const isNews = isOutcome || NEWS.test(clause);
    const isCheered = sentences
      .slice(Math.max(0, position - 1), position + 2)
      .some(({ text }) => CHEER.test(text));
    const isStated =
      isOutcome ||
      PLAIN_STATE.test(clause) ||
      (TERSE.test(clause) && (position === 0 || isCheered)) ||
      (STATE.test(clause) && (isNews || isCheered));
    if (
      !isStated ||
      UNREAL.test(`${before} ${clause.replace(/\b(?:work|fix|solv|resolv|pass|now|thank).*/, '')}`)
    )
      return false;
    if (isLast && sentence.introduces && !isCheered) return false;
    if (RESERVATION.test(clauses.slice(index + 1).join(' '))) return false;
    if (!isNews && isApproval(clause, sentences)) return false;
    return !isTakenBack(sentences, position, isNews);
  });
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
    return complaint === 'persists' || complaint === 'same' || (complaint !== undefined && !isNews);
  });
}
