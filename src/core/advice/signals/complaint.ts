/** What one sentence says about a failure. */
import { anyOf, phrases, TROUBLE } from './patterns';
import type { Sentence } from './prose';

/**
 * - `same`: it is the failure from before, in so many words.
 * - `persists`: something is still wrong.
 * - `no-help`: the last answer did not work, which may be the first failure or a later one.
 * - `different`: there is a new failure.
 * - `fails`: something is wrong.
 * - `symptom`: it may describe a fault or may not, so it counts only when it is said again.
 */
export type Complaint = 'same' | 'persists' | 'no-help' | 'different' | 'fails' | 'symptom';

const GOES_WRONG = anyOf(
  'fail(?:s|ed|ing)?|crash(?:es|ed|ing)?|broken?|breaks|breaking|hang(?:s|ing)|freez(?:es|ing)|frozen|stuck',
  'throw(?:s|ing)|error(?:s|ed|ing)|tim(?:es|ed|ing) out|wrong|incorrect(?:ly)?|missing|blank|misaligned|segfaults?',
);
/** What a program is meant to do. */
const FUNCTION = anyOf(
  '(?:work|load|show|appear|render|start|open|build|connect|display|respond|pass|trigger|print|return|help|fix)(?:s|ed|n|ing)?',
  '(?:compil|updat|sav|chang|fir|clos|mov|solv|resolv)(?:e|es|ed|ing)|run(?:ning)?|see(?:ing)?|find|found|visible|right|correct|there',
);
/** "Error handling" is a feature. */
const A_TROUBLE = `${TROUBLE}(?! (?:handl|messages? (?:format|style)|class|type|format|code for|logg|page|boundar|track))`;
const CLAUSE_END = '(?= *(?:$|[,;:(]|- ))';
const OUTCOME = '(?:thing|result|behaviou?r|output|message|story)s?';

const SAME = [
  phrases(
    `(?:same|identical) (?:\\w+ ){0,2}\\w*${A_TROUBLE}`,
    `${TROUBLE} (?:\\w+ )?(?:persist\\w*|remains?|continues?|(?:is|are) (?:back|the same|unchanged)|(?:came|comes|keeps coming) back)`,
    `(?:still|getting|get|got|looks|is doing) (?:exactly |the |exact ){0,3}same(?: ${OUTCOME}|${CLAUSE_END}| as before)`,
    'nothing (?:has |have |was )?changed|(?:made|makes|see|is|was) no (?:difference|change)|ha[ds] no effect',
    '(?:did|does) not (?:change|make) (?:anything|a thing|any difference|a difference)',
  ),
  // Further into a clause, these words ask for something: "do the same", "with no change".
  new RegExp(
    `(?:^|, |but )(?:(?:no|nope|ok|hmm+|ugh|and|still|again|it is|exactly|the|exact) ){0,5}` +
      `(?:same(?: ${OUTCOME})?(?: (?:as before|again|happen\\w+))?|no (?:change|difference|effect|improvement)s?)${CLAUSE_END}`,
  ),
];

/** After "still", these say that all is well or ask for something. */
const STILL_FINE =
  '(?:works|working|pass|fine|ok|good|need|valid|be |want|support|appl|keep |ha(?:s|ve) to|use |learn|looks? (?:fine|good|ok)|new|think|relevant|to )';
const PERSISTS = [
  phrases(
    `still (?:[^ ,;]+ ){0,4}?(?:not|no|nothing|none|never|unable|${GOES_WRONG}|${TROUBLE})`,
    'still (?:i am |i |it is |it |is |am )?(?:get(?:s|ting)?|got|see(?:ing)?|facing|having|has|the|happen\\w*|show\\w*)(?! to)',
    // A thing that "still" does anything is at fault. A person, or a wish ("short but still clear"), is not.
    `(?<!\\b(?:i|we|you|am|while|and|but|to|can|will|could|may|yet) )still (?!${STILL_FINE})\\w+`,
    `(?:not|unable|${GOES_WRONG}|${TROUBLE}) (?:[^ ,;]+ ){0,4}?still|^still${CLAUSE_END}`,
  ),
  phrases(
    `(?:${GOES_WRONG}|${TROUBLE}|happen(?:s|ed|ing)|not ${FUNCTION}) (?:yet |once )?again`,
    `^(?:and |yet |once )?again,? (?:[^ ]+ ){0,4}?(?:not|${GOES_WRONG}|${TROUBLE})`,
    `(?:keeps?|kept|continues? to) (?:on )?(?:${GOES_WRONG}|getting|happening|giving|hang|throw)`,
    `not ${FUNCTION} (?:either|yet)|also (?:did|does) not work`,
  ),
];
const NO_HELP = [
  new RegExp(
    '^(?:(?:\\w+,|no|nope|hm+|ugh|sorry|ok|well|but|and|so) ){0,2}(?:(?:it|that|this|which) )?(?:(?:did|does|is|has|do) )?not (?:seem to )?' +
      `(?:work(?:ing|ed)?|help(?:ed)?|do (?:it|anything|the trick))(?: at all| for me)?${CLAUSE_END}`,
  ),
  phrases(
    '(?:(?:did|does|has|have|is|was) not|failed to) (?:\\w+ly |been |seem to )?(?:fix|solve|resolve)(?:e?d)?|^not (?:fixed|solved)|did not help',
    '(?:none|neither) of (?:\\w+ ){1,2}(?:work|help)(?:s|ed)?|nothing (?:works|worked|helps|helped)|did nothing',
    `no (?:luck|dice|joy|good)${CLAUSE_END}|^(?:\\w+,? )?nope$`,
  ),
];
const DIFFERENT = phrases(
  `(?:new|different|another|other|next|separate) (?:\\w+ )?${TROUBLE}`,
  `${TROUBLE} (?:has |have )?changed|${TROUBLE} is different`,
);
const FAILS = phrases(
  `(?:is|are|am|was|it|that|this|they|tests?|build|app|page|\\w+s|now) (?:\\w+ly |now |just |all )?${GOES_WRONG}`,
  'fails|failed|crashes|crashed|broke|broken|hangs|freezes|times out|nothing (?:happen\\w+|shows|appears)',
  'unable to \\w+|not seem to \\w+',
  `(?:(?:does|did|is|are|will|can|could|am|was|i do|they do) not|never|no longer) (?:\\w+ ){0,2}?${FUNCTION}|not working`,
  `(?:get|gets|getting|got|see|seeing|have|having|gives?|giving|throws?|shows?|hit|hitting|there is|there are) (?:me )?(?:(?!no )\\w+ ){0,3}?(?:${A_TROUBLE}|[45]\\d\\d)`,
);
const SYMPTOM = phrases(
  'why (?:is|are|does|do)|too (?!$)\\w+|(?:is|are) (?:\\w+er than|cut off|empty|null|undefined|gone)',
  '(?:show|return|print|display|give|output)(?:s|ing)? (?:only|just|0|zero|nothing|null|none|nan|undefined)',
  // Something does not do something, whatever the verb.
  '(?<!\\b(?:i|we|you) )(?:does|did|is|are) not (?!(?:a|an|the|my|need\\w*|necessary|important|matter|have to|required)\\b)\\w+|no (?:\\w+ ){1,3}(?:shown|appears?|at all)',
);

/** A failure that is supposed, ruled out or required is not reported. Each runs to the end of its clause. */
const NOT_REPORTED = new RegExp(
  `\\b${anyOf(
    'if|unless|in case|whether|make sure|ensure|so that|should|must|would|might',
    '(?:show|print|explain|paste|log) (?:me )?the|(?:fix|for|avoid) the same',
    '(?:do not|want to|need to|can) (?:want|still)|(?:i|we) still (?:need|want|have to|think|prefer|like)',
    'still (?:do )?not (?:sure|understand|know|get (?:it|why|how|what)|clear|convinced)',
    'no longer (?:fail|crash|get|see|throw)\\w*|not (?:get(?:ting)?|see(?:ing)?) (?:the|that|any) (?:\\w+ )?errors?',
  )}\\b(?:(?! but )[^,;:])*`,
  'g',
);
/** "Is it still failing?" asks; "why is it still failing?" complains. */
const OPEN_QUESTION = /^(?:\w+, )?(?:is|are|does|do|did|will|would|could|can|should) (?!not\b|you\b)/;

export function complaintIn({ text, isQuestion }: Sentence): Complaint | undefined {
  if (isQuestion && OPEN_QUESTION.test(text)) return undefined;
  const said = text.replace(NOT_REPORTED, '').trim();
  const says = (pattern: RegExp): boolean => pattern.test(said);
  if (says(DIFFERENT)) return 'different';
  if (SAME.some(says)) return 'same';
  if (PERSISTS.some(says)) return 'persists';
  if (NO_HELP.some(says)) return 'no-help';
  if (says(FAILS)) return 'fails';
  return says(SYMPTOM) ? 'symptom' : undefined;
}
