/** Brings an image within what the API takes. Rejects if the browser cannot decode it. */
import type { ImageAttachment } from '../../core/conversation/entries';

type MediaType = ImageAttachment['mediaType'];

const LONGEST_SIDE = 1568;
/** 1 MB once it is in base64. */
const MOST_BYTES = 750_000;
const JPEG_QUALITY = 0.85;
const SHRINK_STEP = 0.8;

/** A file's name and declared type can be wrong, and the API checks the bytes. */
const SIGNATURES: [MediaType, RegExp][] = [
  ['image/png', /^\x89PNG/],
  ['image/jpeg', /^\xff\xd8\xff/],
  ['image/gif', /^GIF8/],
  ['image/webp', /^RIFF.{4}WEBP/s],
];

interface Encoded {
  blob: Blob;
  mediaType: MediaType;
  width: number;
  height: number;
}

export async function fitImage(name: string, file: Blob): Promise<ImageAttachment> {
  const bitmap = await createImageBitmap(file);
  try {
    const { width, height } = bitmap;
    const mediaType = await mediaTypeOf(file);
    const fits = mediaType && file.size <= MOST_BYTES && Math.max(width, height) <= LONGEST_SIDE;
    const { blob, ...image } = fits ? { blob: file, mediaType, width, height } : await shrink(bitmap);
    return { kind: 'image', name, ...image, data: await toBase64(blob) };
  } finally {
    bitmap.close();
  }
}

async function mediaTypeOf(file: Blob): Promise<MediaType | undefined> {
  const head = String.fromCharCode(...new Uint8Array(await file.slice(0, 12).arrayBuffer()));
  return SIGNATURES.find(([, signature]) => signature.test(head))?.[0];
}

/** PNG keeps a screenshot's text sharp, so it is tried first. */
async function shrink(bitmap: ImageBitmap): Promise<Encoded> {
  let scale = Math.min(1, LONGEST_SIDE / Math.max(bitmap.width, bitmap.height));
  let encoded = await encode(bitmap, scale, 'image/png');
  while (encoded.blob.size > MOST_BYTES) {
    encoded = await encode(bitmap, scale, 'image/jpeg');
    scale *= SHRINK_STEP;
  }
  return encoded;
}

async function encode(bitmap: ImageBitmap, scale: number, mediaType: MediaType): Promise<Encoded> {
  const width = Math.max(1, Math.round(bitmap.width * scale));
  const height = Math.max(1, Math.round(bitmap.height * scale));
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext('2d');
  if (!context) throw new Error('The page has no canvas.');
  if (mediaType === 'image/jpeg') {
    // JPEG would turn transparent pixels black.
    context.fillStyle = 'white';
    context.fillRect(0, 0, width, height);
  }
  context.imageSmoothingQuality = 'high';
  context.drawImage(bitmap, 0, 0, width, height);
  const blob = await canvas.convertToBlob({ type: mediaType, quality: JPEG_QUALITY });
  return { blob, mediaType, width, height };
}

async function toBase64(blob: Blob): Promise<string> {
  let binary = '';
  for (const byte of new Uint8Array(await blob.arrayBuffer())) binary += String.fromCharCode(byte);
  return btoa(binary);
}
