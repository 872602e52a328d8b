/** Finding the words with which a clause claims a success, whatever stands around them. */
import { anyOf, phrases, TROUBLE } from './patterns';

export interface Claim {
  /**
   * - `outcome`: something has come right ("that fixed it").
   * - `works`: something works, which is also how bug reports and explanations begin.
   * - `behaves`: something does its job ("the page loads"), which says little by itself.
   */
  kind: 'outcome' | 'works' | 'behaves';
  /** The clause before and after the words. */
  subject: string;
  tail: string;
}

const ADVERBS = '(?:(?:now|all|both|just|indeed|\\w+ly) ){0,2}';
const BE = `(?:is|are|was|were|has been|have been|got) ${ADVERBS}`;
const MENDED = '(?:fixed|solved|resolved|sorted(?: out)?)';
const THE_TROUBLE = `(?:(?!not? )\\w+ ){0,4}?${TROUBLE}`;
const MISBEHAVES = '(?:crash|fail|hang|freez|flicker|throw|complain|error|leak)\\w*';

/** How well it works. */
export const MANNER = anyOf(
  '(?:just |really |very |so |pretty |absolutely |perfectly )?(?:fine|great|good|well|perfect|nice|ok|right|amazing|awesome)',
  '(?:perfect|correct|proper|beautiful|flawless|nice|wonderful|brilliant|smooth|successful|clean)ly',
  '(?:exactly |just )?(?:as|like|how|the way) (?:expected|intended|designed|it should|(?:i|we) (?:want|need|expect|hope)\\w*(?: it)?(?: to)?)',
  'like (?:a charm|a dream|magic)|a treat|(?:without|with no) (?:any |an? )?(?:errors?|issues?|problems?|warnings?)',
);

const OUTCOMES = [
  // Of people, or with an object, "worked" means laboured.
  phrases(
    '(?<!\\b(?:i|we|you|he|she|they) (?:have |had |just )?)worked(?! (?:(?:on )?(?:this|that|it)|out|around|through|hard)\\b)|(?:did|does) work',
  ),
  phrases('(?:did|does|done) the (?:trick|job)|(?:that|this|you) (?:did|nailed) it(?! \\w+ly)'),
  /\b(?:that|this) was (?:it|the (?:fix|issue|problem|culprit))$/,
  phrases(
    `(?:${MENDED}|fixes|solves|resolves) (?:it|everything|${THE_TROUBLE})|(?<=\\b(?:that|this) ${ADVERBS})${MENDED}(?= the )`,
    `(?:managed|was able) to (?:fix|solve|resolve) (?:it|${THE_TROUBLE})|figured it out`,
  ),
  // Other things are "fixed" in place, and a promise is "resolved".
  phrases(
    `(?<=\\b(?:it|that|this|everything|all|${TROUBLE}) )(?:${BE})?${MENDED}(?! (?:at|to|on|in)\\b)`,
    `is now ${MENDED}$|${MENDED}(?= now)`,
  ),
  phrases(
    '(?:got|(?:managed|was able) to get) (?:\\w+ ){1,4}?(?:working|to work|running)',
    `(?<=\\b${TROUBLE} (?:messages? )?)(?:${BE}|has |have )?(?:gone|went away|disappeared|no longer \\w+)`,
  ),
  // The negation is part of the good news.
  phrases(
    `no more (?:\\w+ )?${TROUBLE}$|no ${TROUBLE}(?= (?:now|anymore|this time))`,
    `no longer (?:${MISBEHAVES}|(?:get|see)\\w* ${THE_TROUBLE})`,
    `(?:do|does|is|am) not (?:${MISBEHAVES}|(?:get|see)\\w* ${THE_TROUBLE}) any ?more`,
  ),
];
/** "Work" and "working" are more often a noun and an adjective, so they need a verb's surroundings. */
const WORKS = phrases(
  `works|(?<=\\b(?:\\w\\w+[^\\Wis]s|they|these|those|both|all|it|\\w+ and \\w+) )work(?! on)|work(?= ${MANNER}\\b)`,
  `(?<!\\b(?:we|you|he|she) )(?:is|are) ${ADVERBS}(?:working|up and running|successful)`,
  `(?<!\\b(?:am|is|are|was|were|be|been|keep|start|stop\\w*) )working(?= (?:now|again|${MANNER})\\b)`,
  `(?<=\\b(?:it|all|everything) )working|(?<=\\bit )(?:builds|compiles)|^(?:${MENDED}|working)$`,
  `(?<=\\b(?:tests?|specs|checks|build|ci|pipeline|deploy\\w*|all|everything) )(?:${BE}|${ADVERBS})(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed))`,
);
const BEHAVES = phrases(
  '(?:compil|sav|updat|clos|behav)(?:es?|ed|ing)|(?:load|render|start|connect|deploy|display|open|install|scroll|appear|show)(?:s|ed|ing)?(?: up)?',
  'builds|building|built|runs|running|ran|passes|went(?: through)?|(?:is|are) (?:being )?\\w+(?:ed|ing|n|t)(?: up)?',
);
/** These need no manner: "it compiles now" is good news, while "it appears now" may be said of an error. */
const SUCCEEDS = phrases(
  'compiles|builds|runs|loads|connects|passes|(?:is|are) (?:now )?(?:compiling|building|live|online)',
  'i can (?:now )?(?:log ?in|sign in|connect|see (?:it|them))',
  '(?:looks?|(?<!now )is|are|all) (?:now |all )?(?:right|correct|good|fine|great|perfect)',
);
const GOES_WELL = new RegExp(`^(?: now)? ${MANNER}\\b`);
const NOW = phrases('now|finally');

export function claimIn(clause: string): Claim | undefined {
  for (const pattern of OUTCOMES) {
    const outcome = find('outcome', pattern, clause);
    if (outcome) return outcome;
  }
  const works = find('works', WORKS, clause);
  if (works) return works;
  const behaves = find('behaves', BEHAVES, clause);
  if (behaves && GOES_WELL.test(behaves.tail)) return behaves;
  return NOW.test(clause) ? find('behaves', SUCCEEDS, clause) : undefined;
}

function find(kind: Claim['kind'], pattern: RegExp, clause: string): Claim | undefined {
  const match = pattern.exec(clause);
  if (!match) return undefined;
  return { kind, subject: clause.slice(0, match.index), tail: clause.slice(match.index + match[0].length) };
}
