/** The limits on images, and what one costs. Only an image's header is read. */
import { demand } from './refusal.mjs';

const MAX_BASE64_BYTES = 10 * 1024 * 1024;
const MANY_IMAGES = 20;
const PATCH_PIXELS = 28;

export function imageTokens({ source }) {
  const { width, height } = measure(source.data) ?? { width: 0, height: 0 };
  return Math.ceil(width / PATCH_PIXELS) * Math.ceil(height / PATCH_PIXELS);
}

export function checkImages(prompt, model) {
  const images = prompt.parts.flatMap(({ block, path }) =>
    (Array.isArray(block.content) ? block.content : [block])
      .filter((inner) => inner.type === 'image')
      .map(({ source }) => ({ source, path: `${path}.image.source.base64` })),
  );
  if (images.length === 0) return;
  demand(model.images, `${model.id} does not support image input`);
  const maxImages = model.window > 200_000 ? 600 : 100;
  demand(images.length <= maxImages, `too many images: ${images.length} > ${maxImages}`);
  const maxSide = images.length > MANY_IMAGES ? 2000 : 8000;
  for (const { source, path } of images) {
    demand(source.data.length <= MAX_BASE64_BYTES, `${path}: image exceeds 10 MB maximum`);
    demand(
      source.data.length % 4 === 0 && !/[^A-Za-z0-9+/=]/.test(source.data),
      `${path}: invalid base64 data`,
    );
    const image = measure(source.data);
    demand(image?.width > 0 && image.height > 0, `${path}: Could not process image`);
    demand(
      image.type === source.media_type,
      `${path}: Image does not match the media type ${source.media_type}`,
    );
    demand(
      Math.max(image.width, image.height) <= maxSide,
      `${path}: image dimensions exceed ${maxSide} pixels`,
    );
  }
}

function measure(base64) {
  const bytes = Buffer.from(base64, 'base64');
  const head = bytes.toString('latin1', 0, 16);
  try {
    if (head.startsWith('\x89PNG')) {
      return { type: 'image/png', width: bytes.readUInt32BE(16), height: bytes.readUInt32BE(20) };
    }
    if (head.startsWith('GIF8')) {
      return { type: 'image/gif', width: bytes.readUInt16LE(6), height: bytes.readUInt16LE(8) };
    }
    if (head.startsWith('\xff\xd8')) return { type: 'image/jpeg', ...jpegSize(bytes) };
    if (head.startsWith('WEBP', 8)) return { type: 'image/webp', ...webpSize(bytes, head.slice(12)) };
  } catch (error) {
    // The header is cut short.
    if (!(error instanceof RangeError)) throw error;
  }
  return undefined;
}

function jpegSize(bytes) {
  for (let offset = 2; ; offset += 2 + bytes.readUInt16BE(offset + 2)) {
    const marker = bytes.readUInt8(offset + 1);
    const startsFrame = marker >= 0xc0 && marker <= 0xcf && ![0xc4, 0xc8, 0xcc].includes(marker);
    if (startsFrame) return { height: bytes.readUInt16BE(offset + 5), width: bytes.readUInt16BE(offset + 7) };
  }
}

function webpSize(bytes, format) {
  if (format === 'VP8X') return { width: bytes.readUIntLE(24, 3) + 1, height: bytes.readUIntLE(27, 3) + 1 };
  if (format === 'VP8L') {
    const bits = bytes.readUInt32LE(21);
    return { width: (bits & 0x3fff) + 1, height: ((bits >> 14) & 0x3fff) + 1 };
  }
  return { width: bytes.readUInt16LE(26) & 0x3fff, height: bytes.readUInt16LE(28) & 0x3fff };
}
