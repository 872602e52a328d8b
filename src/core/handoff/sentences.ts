/** The user's sentences as a brief needs them: their words, and a form in which each stands by itself. */
import { type Exchange, isInContext } from '../conversation/exchange';
import { excerpt } from '../text';
import { splitPassages } from '../trim/importance/passages';
import { isSmallTalk } from '../trim/importance/score';
import { isFunctionWord, plainForm, stem } from '../trim/importance/terms';

/** People speak before and after what they paste, so the middle of a long message is passed over. */
const EDGE_SENTENCES = 20;
const SUBJECT_LENGTH = 90;
const SUBJECT_LOOK_BACK = 3;
const LEANS_BACK =
  /^(?:(?:and|but|also|so|oh),? )*(?:it|its|they|their|both|must|should|(?:this|that|these|those)(?:'s| (?:is|are|must|should|has|have|needs?|one)))\b|^(?:\S+ ){1,4}(?:it|them)\b|\binstead[.!]?$/i;

/** Without what is in code blocks. */
export function sentencesOf(text: string): string[] {
  const spans = splitPassages(text).filter(({ code }) => !code);
  return spans
    .filter((_, index) => index < EDGE_SENTENCES || index >= spans.length - EDGE_SENTENCES)
    .map(({ start, end }) => text.slice(start, end));
}

/** The stems of the words that say something. */
export function stemsOf(text: string): string[] {
  const words = plainForm(text).match(/[\p{L}\p{N}]+(?:'\p{L}+)?/gu) ?? [];
  return [...new Set(words.filter((word) => !isFunctionWord(word)).map(stem))];
}

/** "It must be fast." becomes `On "Write a CSV importer.": It must be fast.` */
export function withSubject(sentence: string, exchange: Exchange, exchanges: readonly Exchange[]): string {
  if (!LEANS_BACK.test(sentence)) return sentence;
  const names = (each: string): boolean => !LEANS_BACK.test(each) && !isSmallTalk(each);
  const { text } = exchange.message;
  const earlier = exchanges.slice(Math.max(0, exchange.turn - 1 - SUBJECT_LOOK_BACK), exchange.turn - 1);
  const subject =
    sentencesOf(text.slice(0, Math.max(0, text.indexOf(sentence)))).findLast(names) ??
    earlier
      .filter(isInContext)
      .flatMap(({ message }) => sentencesOf(message.text).find(names) ?? [])
      .at(-1);
  return subject ? `On "${excerpt(subject, SUBJECT_LENGTH)}": ${sentence}` : sentence;
}
