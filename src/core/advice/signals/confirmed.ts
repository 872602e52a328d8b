/**
 * Whether the user says that it works, or is fixed. A claim of success counts unless its grammar makes it
 * no statement of fact, the words around it take it back, or it is only the background to something else.
 */
import { complaintIn } from './complaint';
import { anyOf, phrases } from './patterns';
import { clausesOf, type ReadMessage, type Sentence } from './prose';
import { type Claim, claimIn, MANNER } from './success-claim';

/** A claim, with the rest of its sentence. */
interface Statement extends Claim {
  earlierClauses: string;
  laterClauses: string;
}

/** A confirmation opens a message or closes it. Further in, it is part of a story or a specification. */
const FIRST_SENTENCES = 3;
const MOST_CLAUSES = 8;
/** Past this many words, the verb is likely to belong to a clause inside the clause. */
const LONGEST_SUBJECT = 10;

const PRAISE = anyOf(
  'great|perfect|awesome|excellent|nice|cool|sweet|amazing|brilliant|beautiful|fantastic|wonderful|lovely',
  'good|super|wow|yay+|hooray|woo+(?:hoo+)?|bingo|boom|phew|success|omg|thanks|thank you|well done|there we go',
);
const ASSENT =
  'ok|yes+|yeah?|yep|yup|alright|all right|ah+|oh+|aha|hey|well|and|so|actually|never ?mind|nvm|no(?= it )';
const OPENERS = new RegExp(
  `^(?:${anyOf(PRAISE, ASSENT, '(?:i )?(?:can )?confirm(?:ed)?(?: that)?')}(?: |$)){0,6}`,
);
const CHEER = new RegExp(`^(?:(?:${ASSENT}),? ){0,3}${PRAISE}\\b|\\b(?:thanks|thank you)\\b`);
/** Says that it did not work before. */
const NEWS = phrases('(?<!right |for )now|finally|this time|at last|again');
/** The next request, which is often run on without a full stop. What it says is not about the claim. */
const NEXT_REQUEST =
  /\b(?:(?:can|could|would|will) (?:you|we)|how|what|where|let us|please|next|commit|push|thanks|thank you|(?<=now )(?:i|we|add|make|do|for))\b.*/;

// The claim is no statement of fact.
const DENIED = phrases('not?|none|nothing|neither|never|hardly|stopped|doubt');
const SUPPOSED = phrases(
  'if|when(?:ever)?|once|until|till|unless|whether|while|suppose|assum\\w+|imagine|pretend|even|(?:al)?though',
  'sure|ensure|verify|validate|check|confirm|so that|hope\\w*|wish|want|need|should|would|will|must|goal|means|expect\\w*',
);
const HEARSAY = phrases('says?|said|claim\\w*|told|reply|respond|translate|prints?');
const HEDGED = phrases(
  'seem\\w*|looks like|think|thought|guess|maybe|might|may|probably|apparently|for now|so far',
  'only|almost|mostly|partly|partially|somewhat|sort of|kind of|kinda|sometimes|usually|normally|otherwise',
);
/** It worked at another time, or in another place. */
const ELSEWHERE = phrases(
  'before|earlier|yesterday|previous(?:ly)?|original(?:ly)?|at first|used to|ago|last (?:time|night|week)|in the past',
  'locally|on my machine|(?:old|other) (?:version|code|one|branch)',
);
/** "Explain how it works", "a version that works", "it still works". */
const EMBEDDED =
  /\b(?:how|why|what|which|where|who|way|to|be|still|some|half)\b|\b(?:an?|the|any\w*|some\w*) (?:\w+ ){0,3}that $/;
/** In "changing it to port 80 worked", all before the verb is its subject. */
const ACTION = /^\w+ing .* to /;
const ORDER =
  /^(?:please |now )?(?:fix|make|change|rewrite|refactor|update|modify|edit|write|add|create|get|keep|run|test|use|see|show|let|continue|review|commit|close|do|can|could) (?!$|(?:is|are|now|has|worked) )/;
const CONDITION = /^(?: \w+){0,2} (?:if|once|as long as|provided)\b/;

// The claim is taken back.
const RESERVATION = phrases(
  'but|however|except|(?:al)?though|yet|unless|until|apart from|other than|unfortunately|then it|not',
);
const TURNS_AWAY =
  /^(?:but|however|except|(?:al)?though|unfortunately|then (?:i|it)|since|suddenly|today|(?:oh )?wait|not really|almost|sort of|kind of|(?:the )?only)\b|\b(?:though|however)$/;

// The claim is about something else.
const NOT_YET_BUILT = phrases('plan|proposal|idea|spec|outline|option \\w(?= $)');
/** After "works", any other words say how or where a thing works, not that it does. */
const PLAIN_TAIL = new RegExp(
  `^(?: (?:${MANNER}|now|again|this time|too|there|for (?:me|us)|on my (?:end|side))){0,4} ?$`,
);
const DATED_TAIL = new RegExp(`^(?: ${MANNER}){0,2} (?:now|again|this time)\\b`);
const PRONOUN = /\b(?:it|that|this|they|these|those|everything|all|both|your \w+)(?: (?:one|\w+ly))? $/;
/** "This function works fine" and "I have a script. It works." present the user's own code. */
const OWN_CODE = /^(?:(?:this|my|our|the (?:following|current|existing)) (?!one)\w|right now|currently)/;
const PRESENTS =
  /^(?:(?:i|we) (?:have (?:an?|this|some|the following) |wrote |am using )|(?:here|this) is (?:my|an?|the) )/;
/** "That works" also agrees to a plan. */
const APPROVAL = phrases(
  'go ahead|go for it|proceed|sounds? (?:good|great|fine)|go with|(?:do|try|implement) (?:it|that|this|option)|^sure|^fine',
  'works (?:\\w+ )?for (?:me|us)|(?:name|either|either way|whatever|\\w+day) works|^both work',
);

export function confirmsSuccess({ sentences }: ReadMessage): boolean {
  return sentences.some((sentence, position) => {
    if (position >= FIRST_SENTENCES && position < sentences.length - 1) return false;
    return statementsIn(sentence).some(
      (statement) =>
        isFact(statement, sentence) &&
        !isTakenBack(statement, sentences.slice(position)) &&
        (statement.kind === 'outcome' || !NOT_YET_BUILT.test(statement.subject)) &&
        (isNews(statement) || isVerdict(statement, sentences, position)),
    );
  });
}

function statementsIn(sentence: Sentence): Statement[] {
  const clauses = clausesOf(sentence).map((clause) => clause.replace(OPENERS, ''));
  return clauses.slice(0, MOST_CLAUSES).flatMap((clause, index) => {
    const claim = claimIn(clause);
    if (!claim) return [];
    const earlierClauses = clauses.slice(0, index).join(' ').trim();
    return { ...claim, earlierClauses, laterClauses: clauses.slice(index + 1).join(' ') };
  });
}

function isFact({ subject, tail, earlierClauses, laterClauses }: Statement, sentence: Sentence): boolean {
  const lead = `${earlierClauses} ${subject}`.trimStart();
  const ownTail = tail.replace(NEXT_REQUEST, '');
  if (sentence.isQuestion && !NEXT_REQUEST.test(`${tail} ${laterClauses}`)) return false;
  if (subject.split(' ').length > LONGEST_SUBJECT) return false;
  if (DENIED.test(subject)) return false;
  if (EMBEDDED.test(subject.replace(ACTION, '')) || CONDITION.test(ownTail)) return false;
  if ([SUPPOSED, HEARSAY, ORDER].some((pattern) => pattern.test(lead))) return false;
  return !HEDGED.test(lead) && !ELSEWHERE.test(`${subject} ${ownTail}`);
}

/** A new problem may follow a success. A reservation, or an old problem that remains, undoes it. */
function isTakenBack({ tail, laterClauses }: Statement, fromItsSentence: Sentence[]): boolean {
  const rest = `${tail} ${laterClauses}`.replace(NEXT_REQUEST, '');
  if (RESERVATION.test(rest) || HEDGED.test(rest)) return true;
  if (complaintIn({ text: laterClauses, isQuestion: false, introduces: false }) === 'fails') return true;
  if (fromItsSentence.slice(1, 3).some(({ text }) => TURNS_AWAY.test(text.replace(NEXT_REQUEST, ''))))
    return true;
  return fromItsSentence.map(complaintIn).some((kind) => kind === 'persists' || kind === 'same');
}

function isNews({ kind, subject, tail }: Statement): boolean {
  if (kind === 'outcome') return true;
  const ownTail = tail.replace(NEXT_REQUEST, '');
  return NEWS.test(`${subject} ${ownTail}`) && (PLAIN_TAIL.test(ownTail) || DATED_TAIL.test(ownTail));
}

/** Whether a bare "it works" answers the last reply, and does not describe, agree or lead up to a complaint. */
function isVerdict(statement: Statement, sentences: Sentence[], position: number): boolean {
  const { subject, tail, earlierClauses } = statement;
  if (!PLAIN_TAIL.test(tail.replace(NEXT_REQUEST, ''))) return false;
  if (sentences.some((sentence) => (complaintIn(sentence) ?? 'symptom') !== 'symptom')) return false;
  if (!tail.replace(/ for (?:me|us)/, '') && sentences.some(({ text }) => APPROVAL.test(text))) return false;

  const neighbours = sentences.slice(Math.max(0, position - 1), position + 2);
  if (neighbours.some(({ text }) => CHEER.test(text))) return true;
  if (sentences[position]?.introduces) return false;
  if (sentences.slice(0, position).some(({ text }) => PRESENTS.test(text))) return false;
  const opensMessage =
    !earlierClauses && sentences.slice(0, position).every(({ text }) => !text.replace(OPENERS, ''));
  return PRONOUN.test(subject) || (opensMessage && !OWN_CODE.test(subject));
}
