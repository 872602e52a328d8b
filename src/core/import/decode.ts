/** From a file's bytes to its text. */
import { placeIn, Unreadable, type Work } from './report';

type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

const CHUNK_BYTES = 1 << 20;

export function* decode(bytes: Uint8Array): Work<string> {
  const encoding = encodingOf(bytes);
  const decoder = new TextDecoder(encoding, { fatal: true });
  let text = '';
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
    const end = start + CHUNK_BYTES;
    try {
      text += decoder.decode(bytes.subarray(start, end), { stream: end < bytes.length });
    } catch {
      throw undecodable(bytes.subarray(0, end), encoding, text.length);
    }
    yield start / bytes.length;
  }
  return text;
}

/** JSON starts with an ASCII character, so without a byte order mark the zero bytes tell UTF-16. */
function encodingOf([first, second, third, fourth]: Uint8Array): Encoding {
  const startsWith = (a: number, b: number): boolean => first === a && second === b;
  if (startsWith(0x50, 0x4b) || startsWith(0x1f, 0x8b)) {
    throw new Unreadable('The file is a compressed archive. Unpack it, and import the JSON file inside.');
  }
  if (startsWith(0, 0) || (third === 0 && fourth === 0)) {
    throw new Unreadable('The file is binary or UTF-32. Cairn imports JSON in UTF-8 or UTF-16.');
  }
  if (startsWith(0xff, 0xfe) || second === 0) return 'utf-16le';
  if (startsWith(0xfe, 0xff) || first === 0) return 'utf-16be';
  return 'utf-8';
}

/** Guessing another encoding could change the text without anyone noticing, so the user is asked. */
function undecodable(bytes: Uint8Array, encoding: Encoding, goodLength: number): Unreadable {
  const text = new TextDecoder(encoding).decode(bytes);
  const place = placeIn(text, Math.max(text.indexOf('\ufffd', goodLength), goodLength));
  const name = encoding === 'utf-8' ? 'UTF-8' : 'UTF-16';
  return new Unreadable(
    `The file is not valid ${name} at ${place}. It is cut short, binary or in another encoding. ` +
      'Save it as UTF-8, and import it again.',
  );
}
