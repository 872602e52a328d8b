/** Recognises a server's refusal of images by its wording. The word "image" alone is no refusal. */
import type { Failure } from '../../core/failure';

const UNSUPPORTED = [
  /(not|n't) (support|accept) (images?|vision|multi-?modal)\b(?! (generation|output))/i,
  /\b(images?|vision)( inputs?| content| blocks?)? (is |are )?(not supported|unsupported|not enabled)/i,
  /not a (multi-?modal|vision) model|missing data required for image input/i,
  /no endpoints found that support image|image_url is only supported by|unknown variant .image(_url)?\b/i,
];

const TOO_MANY = [
  /too many (total |input )?images|too much media.{0,60}\bimages/i,
  /(at most|maximum of|more than|up to|only supports?|limit of) (\d+|one) images?\b/i,
  /(max\w*\.? (allowed )?)number of images|(number of images|image count).{0,40}exceed/i,
];

/** The first that matches gives the most images that the server takes. */
const STATED_MAXIMUM = [
  /> ?(\d{1,6})\b/,
  /\b(?:at most|max(?:imum)?|more than|up to|only supports?|limit)\b[a-z :=(]{0,40}?(\d{1,6}|\bone)\b/i,
  /(\d{1,6}) (?:images? )?(?:max|(?:are |is )?allowed)/i,
];

const BAD_IMAGE = [
  /\bcontent\.\d+\.image\b|\bimage\.source\b/i,
  /(could not|couldn't|cannot|unable to|failed to) (process|load|decode|read|identify) (the |an |input )?image/i,
  /\b(invalid|unsupported|corrupt\w*|malformed) (base64 )?image\b(?! (tag|name|reference))/i,
  /\bimage( size| dimensions?| data| format| file)? (exceeds?|does not match|(is |are )?(too (large|big|small)|invalid|not valid|not supported))/i,
];

export function imageRefusal(
  words: string,
): Pick<Failure, 'kind' | 'limit' | 'tooMany' | 'unsupported'> | undefined {
  const says = (patterns: RegExp[]): boolean => patterns.some((pattern) => pattern.test(words));
  if (says(TOO_MANY)) {
    const stated = STATED_MAXIMUM.map((pattern) => pattern.exec(words)?.[1]).find(Boolean);
    const limit = stated === undefined ? undefined : stated.toLowerCase() === 'one' ? 1 : Number(stated);
    return limit === 0 ? { kind: 'image', unsupported: true } : { kind: 'image', tooMany: true, limit };
  }
  if (says(UNSUPPORTED)) return { kind: 'image', unsupported: true };
  return says(BAD_IMAGE) ? { kind: 'image' } : undefined;
}
