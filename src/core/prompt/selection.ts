/** Part of a file, judged with the rest: a value may be a secret only by its column, or by a name outside the part. */
import type { TextAttachment } from '../conversation/entries';
import { cutToBytes, type TextRange } from '../text';
import { findSecrets, leadInAfter, withMasks } from '../secrets/secrets';

export interface Selection {
  text: string;
  /** Present if the text has a secret. */
  masked?: string;
}

/** More characters than the largest private key has. */
const REACH = 17_000;
/** More than a message can take is not judged. */
const LONGEST = 2_000_000;

export function selectionIn(file: string, ranges: TextRange[]): Selection {
  const joined = (textOf: (range: TextRange) => string): string =>
    ranges
      .map(({ start, end }) => textOf({ start, end: Math.min(end, start + LONGEST) }))
      .join('\n…\n')
      .replaceAll('\r\n', '\n');
  const from = file.lastIndexOf('\n', (ranges[0]?.start ?? 0) - REACH) + 1;
  const leadIn = leadInAfter(file.slice(0, from));
  const judged =
    leadIn +
    file.slice(from, Math.min(ranges.at(-1)?.end ?? 0, (ranges.at(-1)?.start ?? 0) + LONGEST) + REACH);
  const [secrets, shift] = [findSecrets(judged), leadIn.length - from];
  const text = joined(({ start, end }) => file.slice(start, end));
  const masked = joined(({ start, end }) =>
    withMasks(judged, secrets, { start: start + shift, end: end + shift }),
  );
  return masked === text ? { text } : { text, masked };
}

/** `heading` stands above the text, and is not cut. */
export function excerptAttachment(
  name: string,
  { text, masked }: Selection,
  maxBytes: number,
  heading = '',
): TextAttachment {
  const fitted = (whole: string): string =>
    (heading + cutToBytes(whole, maxBytes).toWellFormed()).replace(/\n$/, '');
  const cut = cutToBytes(text, maxBytes) !== text;
  return {
    kind: 'text',
    name,
    text: fitted(text),
    ...(cut && { cut }),
    ...(masked && { masked: fitted(masked) }),
  };
}
