/** What one sentence says about a failure. */
import { anyOf, phrases } from './patterns';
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

const TROUBLE = '(?:error|issue|problem|bug|failure|exception|crash|warning|traceback)e?s?';
const GOES_WRONG = anyOf(
  'fail(?:s|ed|ing)?|crash(?:es|ed|ing)?|broken?|breaks|breaking|hang(?:s|ing)|freez(?:es|ing)|frozen|stuck',
  'throw(?:s|ing)|error(?:s|ed|ing)|tim(?:es|ed|ing) out|wrong|incorrect(?:ly)?|missing|blank|misaligned|segfaults?',
);
const FUNCTION = anyOf(
  '(?:work|load|show|appear|render|start|open|build|connect|display|respond|pass|trigger|print|return|help|fix)(?:s|ed|ing)?',
  '(?:compil|updat|sav|chang|fir|clos|mov|solv|resolv)(?:e|es|ed|ing)|run(?:ning)?|see(?:ing)?|find|found|visible|right|correct|there',
);
const NOT_ONE =
  '(?! (?:handl|messages? (?:format|style)|class|type|format|code for|logg|page|boundar|track))';

const STILL_FINE =
  '(?:works|working|pass|fine|ok|good|need|valid|be |want|support|appl|keep|ha(?:s|ve) to|use|using|learn|looks? (?:fine|good|ok)|new|think|relevant|in |on |a |to |do not|not sure)';

const SAME = [
  phrases(
    `(?:same|identical) (?:\\w+ )?\\w*${TROUBLE}${NOT_ONE}`,
    '(?<=, )same (?:thing|result|behaviou?r|output)$|(?:it is|is) doing the same thing',
    `${TROUBLE} (?:\\w+ )?(?:persists?|remains?|continues?|(?:is|are) (?:still|back|the same|unchanged)|(?:came|comes|keeps coming) back)`,
    '(?:still|getting|get|got) (?:exactly )?the same(?= *(?:$|[,;:]|thing|result|output|behaviou?r|message))',
  ),
  /^(?:(?:no|nope|ok|hmm+|ugh|and|still|again),? )*(?:(?:it is |exactly |the |exact )*same(?: (?:thing|result|behaviou?r|output|story|deal|here))?(?: (?:as before|again|happens|happened))?|(?:there (?:is|was) |i see )?no (?:change|difference|effect|improvement)s?)(?:$|[,;:]| -)/,
  phrases(
    'nothing (?:has )?changed|(?:made|makes) no difference|(?:did|does) not (?:change|make) (?:anything|a thing|any difference|a difference)',
  ),
];
const PERSISTS = [
  phrases(
    `still (?:[^ ,;]+ ){0,4}?(?:not|no|nothing|none|never|unable|${GOES_WRONG}|${TROUBLE}|empty|null|undefined|red|slow|0|zero|[45]\\d\\d)`,
    'still (?:i am |i |it is |it |is |am )?(?:get(?:s|ting)?|got|see(?:ing)?|facing|having|happen(?:s|ing)?|occur(?:s|ring)?|persist\\w*|there|present|says?|saying|show(?:s|ing)|giv(?:es|ing)|return(?:s|ing)|appear(?:s|ing)|complain\\w*|off|too|cut|overlap\\w*|flicker\\w*|looks? (?:bad|off|weird|the same))',
    `(?:not|${GOES_WRONG}|${TROUBLE}) (?:[^ ,;]+ ){0,3}?still`,
    `(?:${GOES_WRONG}|${TROUBLE}|happen(?:s|ed|ing)|not ${FUNCTION}) (?:yet |once )?again`,
    `(?<!\\b(?:i|we|you|while|and|but|to|can|will|could|may|yet) )still (?!${STILL_FINE})\\w+`,
    `(?:keeps?|kept|continues? to) (?:on )?(?:${GOES_WRONG}|getting|happening|giving|hang|throw)`,
    `not ${FUNCTION} either|also (?:did|does) not work`,
  ),
  new RegExp(`^(?:and |yet |once )?again,? (?:[^ ]+ ){0,4}?(?:${GOES_WRONG}|${TROUBLE})\\b`),
];
const NO_HELP = [
  /^(?:\w+,? ){0,2}?(?:(?:it|that|this|which) )?(?:(?:did|does|is|has|do) )?not (?:seem to )?(?:work(?:ing|ed)?|help(?:ed)?|(?:fix|solve|resolve)(?:e?d)?(?: it| that| anything| the \w+)?|do (?:it|anything|the trick))(?: at all| for me| either)?(?:$|[,;:]| -)/,
  /^(?:(?:hm+|ugh|uh+|sorry),? nope$|no (?:luck|dice|joy|good)(?:$|[,;:]))/,
  phrases(
    '(?:none|neither) of (?:\\w+ ){1,2}(?:work|help)(?:s|ed)?|nothing (?:works|worked|helps|helped)|no luck|(?:that|this|it) did nothing|did not (?:fix|solve|resolve|help)',
  ),
];
const DIFFERENT = phrases(
  `(?:new|different|another|other|next|separate) (?:\\w+ )?${TROUBLE}`,
  `${TROUBLE} (?:has |have )?changed|${TROUBLE} is different`,
);
const FAILS = phrases(
  `(?:is|are|am|was|it|that|this|they|tests?|build|app|page|\\w+s|now) (?:\\w+ly |now |just |all )?${GOES_WRONG}`,
  'fails|failed|crashes|crashed|broke|broken|hangs|freezes|times out|nothing (?:happens|happened|shows|appears)',
  `(?:(?:does|did|is|are|will|can|could|am|was|i do|they do) not|never|no longer|unable to) (?:\\w+ ){0,2}?${FUNCTION}|not working`,
  `(?:get|gets|getting|got|see|seeing|have|having|gives?|giving|throws?|shows?|hit|hitting|there is|there are) (?:me )?(?:(?!no )\\w+ ){0,3}?${TROUBLE}${NOT_ONE}`,
);

const SYMPTOM = phrases(
  'why (?:is|are|does|do)|(?:is|are) (?:too \\w+|\\w+er than|cut off|empty|null|undefined)',
  '(?:show|return|print|display|give|output)(?:s|ing)? (?:only|just|0|zero|nothing|null|none|nan|undefined)',
);

/** A failure that is supposed, ruled out or required is not reported. Each runs to the end of its clause. */
const NOT_REPORTED =
  /\b(?:if|unless|in case|whether|make sure|ensure|so that|should(?! (?:be|have) .* but)|must|would|might|(?:show|print|explain|paste|log) (?:me )?the|(?:do not|want to|need to|can) (?:want|still)|(?:i|we) still (?:need|want|have to|think|prefer|like)|still (?:do )?not (?:sure|understand|know|get (?:it|why|how|what)|clear|convinced)|no longer (?:fail|crash|get|see|throw)\w*|not (?:get(?:ting)?|see(?:ing)?) (?:the|that|any) (?:\w+ )?errors?)\b(?:(?! but )[^,;:])*/g;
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
