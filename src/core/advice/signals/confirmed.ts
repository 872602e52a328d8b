/** Whether a message opens with a short, plain "it works". Anything subtler is left to the model's tags. */

const LONGEST_MESSAGE = 300;
const CHEER =
  'ok|okay|yes|yep|yeah|ah|oh|great|perfect|awesome|excellent|nice|cool|brilliant|finally|thanks|thank you|thx';
const WELL = 'now|again|fine|great|perfectly|well|correctly|like a charm|as expected';
const CLAIMS = [
  `(?:it|this|everything|that(?= \\w+ (?:${WELL}))) (?:now |finally )?works`,
  `(?:it|that|this) (?:finally )?worked|work(?:s|ed|ing)(?= (?:${WELL}))|worked|now it works`,
  "(?:it|that|this|everything)(?: is|'s) (?:now |finally )?(?:working|fixed|solved)",
  '(?:that|this|it|you) (?:fixed|solved) (?:it|the (?:problem|issue|bug|error))|(?:that|this) did (?:it|the trick)',
  '(?:problem |issue )?(?:solved|fixed)|(?:all |the )?tests (?:now )?(?:pass|are passing|are green)',
];
/** The claim is the whole first clause, but for cheers. */
const PLAIN_CLAIM = new RegExp(
  `^(?:(?:${CHEER})[\\s,.!]+){0,3}(?:${CLAIMS.join('|')})(?: (?:${WELL}|${CHEER})){0,3}(?:$|\\s*(?:[,.!;\\n]|- |\\p{Emoji_Presentation}))`,
  'u',
);
/** It is taken back or hedged, or only agrees to a plan. */
const RESERVATION =
  /\b(?:but|however|except|(?:al)?though|still|not|only|until|unless|if|sort of|kind of|mostly|sometimes|locally|i think|go ahead|proceed)\b|n't\b/;

export function saysItWorks(message: string): boolean {
  if (message.length > LONGEST_MESSAGE) return false;
  const text = message.trim().toLowerCase().replaceAll('’', "'");
  const claim = PLAIN_CLAIM.exec(text)?.[0];
  if (claim === undefined) return false;
  const rest = text.slice(claim.length);
  return !RESERVATION.test(rest) && !/^\s*(?:right|no|yes|correct)?\?/.test(rest);
}
