/** An imported image's real type and size, from its own header. */
import { imageDimensionsFromData } from 'image-dimensions';
import type { ImageAttachment } from '../../../core/conversation/entries';

/** The limits of the Messages API. */
const MAX_BASE64_LENGTH = 10 * 1024 * 1024;
const MAX_SIDE = 8000;

/** Undefined unless it is an image that the API takes. */
export function readImage(base64: string): ImageAttachment | undefined {
  if (base64.length > MAX_BASE64_LENGTH || /[^A-Za-z\d+/=\s]/.test(base64)) return undefined;
  const bytes = Buffer.from(base64, 'base64');
  const { type, width = 0, height = 0 } = imageDimensionsFromData(new Uint8Array(bytes)) ?? {};
  if (!type || type === 'avif' || type === 'heic') return undefined;
  if (![width, height].every((side) => side >= 1 && side <= MAX_SIDE)) return undefined;
  const data = bytes.toString('base64');
  return { kind: 'image', name: `image.${type}`, data, mediaType: `image/${type}`, width, height };
}
