/** An imported image's real type and size, from its own header. */
import type { ImageAttachment } from '../../../core/conversation/entries';

type Header = Pick<ImageAttachment, 'mediaType' | 'width' | 'height'>;

/** The limits of the Messages API. */
const MAX_BASE64_LENGTH = 10 * 1024 * 1024;
const MAX_SIDE = 8000;

/** Undefined unless it is an image that the API takes. */
export function readImage(base64: string): ImageAttachment | undefined {
  if (base64.length > MAX_BASE64_LENGTH) return undefined;
  let bytes: string;
  try {
    bytes = atob(base64);
  } catch {
    return undefined;
  }
  const header = readHeader(bytes);
  if (!header || ![header.width, header.height].every((side) => side >= 1 && side <= MAX_SIDE))
    return undefined;
  const name = header.mediaType.replace('/', '.');
  return { kind: 'image', name, data: btoa(bytes), ...header };
}

function readHeader(bytes: string): Header | undefined {
  if (bytes.startsWith('\x89PNG')) {
    return { mediaType: 'image/png', width: bigEndian(bytes, 16, 4), height: bigEndian(bytes, 20, 4) };
  }
  if (bytes.startsWith('GIF8')) {
    return { mediaType: 'image/gif', width: littleEndian(bytes, 6, 2), height: littleEndian(bytes, 8, 2) };
  }
  if (bytes.startsWith('\xff\xd8')) return jpegHeader(bytes);
  return bytes.startsWith('WEBP', 8) ? webpHeader(bytes) : undefined;
}

/** The size is in the first start-of-frame segment. */
function jpegHeader(bytes: string): Header | undefined {
  let offset = 2;
  while (bytes[offset] === '\xff') {
    const marker = bytes.charCodeAt(offset + 1);
    if (marker >= 0xc0 && marker <= 0xcf && ![0xc4, 0xc8, 0xcc].includes(marker)) {
      const [height, width] = [bigEndian(bytes, offset + 5, 2), bigEndian(bytes, offset + 7, 2)];
      return { mediaType: 'image/jpeg', width, height };
    }
    const isPadding = marker === 0xff;
    offset += isPadding ? 1 : 2 + bigEndian(bytes, offset + 2, 2);
  }
  return undefined;
}

/** Extended, lossless and lossy files each keep their size in another place. */
function webpHeader(bytes: string): Header {
  const mediaType = 'image/webp';
  const FOURTEEN_BITS = 0x3fff;
  if (bytes.startsWith('VP8X', 12)) {
    return { mediaType, width: littleEndian(bytes, 24, 3) + 1, height: littleEndian(bytes, 27, 3) + 1 };
  }
  if (bytes.startsWith('VP8L', 12)) {
    const bits = littleEndian(bytes, 21, 4);
    return { mediaType, width: (bits & FOURTEEN_BITS) + 1, height: ((bits >> 14) & FOURTEEN_BITS) + 1 };
  }
  const bits = littleEndian(bytes, 26, 4);
  return { mediaType, width: bits & FOURTEEN_BITS, height: (bits >> 16) & FOURTEEN_BITS };
}

function bigEndian(bytes: string, offset: number, length: number): number {
  return [...bytes.slice(offset, offset + length)].reduce((sum, byte) => sum * 256 + byte.charCodeAt(0), 0);
}

function littleEndian(bytes: string, offset: number, length: number): number {
  return [...bytes.slice(offset, offset + length)].reduceRight(
    (sum, byte) => sum * 256 + byte.charCodeAt(0),
    0,
  );
}
