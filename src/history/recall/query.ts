/** Reads a query: its phrasings, and of each the terms to look for and the dates that it names. */
import { isFunctionWord, stem } from '../../core/words/terms';
import { formsOf, isUnspaced, splitWords } from '../index/tokens';

const MAX_PHRASINGS = 6;
const MAX_TERMS = 48;
const MAX_LENGTH = 2000;
/** A pair of characters may straddle two words, and one character alone says less still. */
const PAIR_WEIGHT = 0.6;
const CHARACTER_WEIGHT = 0.25;

const MONTH_FACTOR = 2;
const DAY_FACTOR = 3.5;
/** A thing is often told a few days after it happened. */
const DAYS_LATER = 3;

const setOf = (words: string): Set<string> => new Set(words.split(/\s+/).flatMap(formsOf));

/** German and Chinese function words. In Japanese they are what is written in hiragana alone. */
const FUNCTION_WORDS = setOf(
  `aber als auch auf aus bei bitte das dass dem den der des die du ein eine einem einen einer es für haben hat
  ich im ist kann mit nach nicht noch oder sich sie sind und uns unser unsere von wann warum welche welcher
  welchem welchen welches wer werden wie wir wird wo zu zum zur`,
);
const FUNCTION_CHARACTERS = /[的了吗呢吧是我你们什么哪谁怎这那]|^[\u3041-\u309f]+$/;

/** These are searched for, but finding them is no sign that a passage is wanted. */
const SMALL_TALK = setOf(
  `afternoon ahead alright answer awesome bye care check cheers code continue cool day done evening example excellent explain
  fine fix give go good got great hello help helpful helps hey hi hmm idea know later look looks lot mean morning new next nice
  night ok okay one perfect question right see sense show sorry sounds sure take tell thank thanks think time today
  tomorrow try understand wait way well work worked working works wow wrong yeah yep yes
  alles danke dank gut guten hallo ja klar morgen nein super vielen weiter 好 谢 谢谢 继 续 继续 了解`,
);

/** With these one asks about the past. They seldom name what was said then. */
const ASKING = new Set(
  [
    ...setOf(
      `across ago aspect brought comprehensive conversation covered decide detailed different discuss discussion earlier
    entire ever everything far happened including mention previous previously recall recommend remember remind said say suggest
    summarise summarize summary talk thorough throughout told various walk yesterday give tell show provide`,
    ),
  ].map(stem),
);
const ASKING_WEIGHT = 0.2;

const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
const DAY = String.raw`(\d\d?)(?:st|nd|rd|th)?`;
const WRITTEN_DATE = new RegExp(
  String.raw`\b(?:${DAY} (?:of )?)?(${MONTHS.join('|')})\b(?: ${DAY}\b)?(?:,? (\d{4}))?`,
  'i',
);
const ISO_DATE = /\b(\d{4})-(\d\d)(?:-(\d\d))?\b/;

export interface QueryTerm {
  readonly stem: string;
  /** How much of a word it is. */
  readonly weight: number;
  /** It names a subject, unlike a function word or small talk. */
  readonly isTopical: boolean;
}

/** A month, or a day of it. What is not named is 0. */
export interface NamedDate {
  readonly year: number;
  readonly month: number;
  readonly day: number;
}

export interface Phrasing {
  readonly terms: readonly QueryTerm[];
  readonly date?: NamedDate;
}

/** The model separates phrasings with "|". */
export function splitPhrasings(query: string): string[] {
  return query.slice(0, MAX_LENGTH).split('|');
}

/** The numbers of a date are no terms: they would match every line number. */
export function readPhrasings(texts: readonly string[]): Phrasing[] {
  return texts
    .map((text) => text.slice(0, MAX_LENGTH))
    .map((text) => ({ terms: termsOf(text.replace(new RegExp(ISO_DATE, 'g'), ' ')), date: dateIn(text) }))
    .filter(({ terms }) => terms.length > 0)
    .slice(0, MAX_PHRASINGS);
}

/** Function words are looked for only when there is nothing else. */
function termsOf(text: string): QueryTerm[] {
  const forms = splitWords(text).flatMap(formsOf);
  const telling = forms.filter(
    (form) => !isFunctionWord(form) && !FUNCTION_WORDS.has(form) && !FUNCTION_CHARACTERS.test(form),
  );
  const terms = new Map<string, QueryTerm>();
  for (const form of telling.length > 0 ? telling : forms) {
    const isAsking = ASKING.has(stem(form));
    const share = !isUnspaced(form) ? 1 : form.length > 1 ? PAIR_WEIGHT : CHARACTER_WEIGHT;
    terms.set(stem(form), {
      stem: stem(form),
      weight: isAsking ? ASKING_WEIGHT : share,
      isTopical: telling.length > 0 && !isAsking && !SMALL_TALK.has(form),
    });
  }
  return [...terms.values()].slice(0, MAX_TERMS);
}

function dateIn(text: string): NamedDate | undefined {
  const iso = ISO_DATE.exec(text);
  if (iso) return { year: Number(iso[1]), month: Number(iso[2]), day: Number(iso[3] ?? 0) };
  const [whole, dayBefore, month, dayAfter, year] = WRITTEN_DATE.exec(text) ?? [];
  // "May" alone is more often the verb.
  if (!month || whole?.toLowerCase() === 'may') return undefined;
  return {
    year: Number(year ?? 0),
    month: MONTHS.indexOf(month.toLowerCase()) + 1,
    day: Number(dayBefore ?? dayAfter ?? 0),
  };
}

/** What a passage gains from being written on the date that the query names. `date` is as 20260105. */
export function dateFactor(date: number, { year, month, day }: NamedDate): number {
  if (Math.floor(date / 100) % 100 !== month || (year && Math.floor(date / 10_000) !== year)) return 1;
  const daysLater = (date % 100) - day;
  return day && daysLater >= 0 && daysLater <= DAYS_LATER ? DAY_FACTOR : MONTH_FACTOR;
}
