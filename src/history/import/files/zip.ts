/**
 * The files in a zip, unpacked a chunk at a time. The directory is read here, because fflate either unpacks
 * a file in one go or guesses where it ends.
 */
import { Inflate } from 'fflate';
import { type Bytes, chunksOf } from './decode';
import { quoted, type Steps, Unreadable } from '../report';

export interface ZipMember {
  name: string;
  /** Unpacked. `chunks` fails rather than give more. */
  size: number;
  chunks: () => Iterable<Uint8Array>;
}

interface Packed {
  name: string;
  size: number;
  flags: number;
  method: number;
  checksum: number;
  data: Bytes;
}

const DIRECTORY_END = 0x06054b50;
const DIRECTORY_END_64_LOCATOR = 0x07064b50;
const DIRECTORY_ENTRY = 0x02014b50;
const IN_64_BIT_FIELD = 0xffffffff;
const [STORED, DEFLATED] = [0, 8];
/** Deflate can expand a thousandfold, and a step has to stay short even then. */
const PACKED_BYTES_PER_STEP = 1 << 12;

export function isZip([first, second, third]: Uint8Array): boolean {
  return first === 0x50 && second === 0x4b && (third === 3 || third === 5);
}

export function* zipMembers(zip: Bytes): Steps<ZipMember[]> {
  const read = (offset: number, length: number): number => {
    if (offset < 0 || offset + length > zip.length) throw damaged();
    return zip.subarray(offset, offset + length).reduceRight((sum, byte) => sum * 256 + byte, 0);
  };
  let end = zip.length - 22;
  while (read(end, 4) !== DIRECTORY_END) if (--end < zip.length - 22 - 0xffff) throw damaged();
  const end64 = end >= 20 && read(end - 20, 4) === DIRECTORY_END_64_LOCATOR && read(end - 12, 8);
  const count = end64 ? read(end64 + 32, 8) : read(end + 10, 2);
  let entry = end64 ? read(end64 + 48, 8) : read(end + 16, 4);

  const members: ZipMember[] = [];
  while (members.length < count) {
    if (read(entry, 4) !== DIRECTORY_ENTRY) throw damaged();
    const extras = entry + 46 + read(entry + 28, 2);
    const extrasEnd = extras + read(entry + 30, 2);
    let wide = extras;
    while (wide + 4 <= extrasEnd && read(wide, 2) !== 1) wide += 4 + read(wide + 2, 2);
    let wideFields = 0;
    const field = (offset: number): number => {
      const value = read(entry + offset, 4);
      return value === IN_64_BIT_FIELD ? read(wide + 4 + 8 * wideFields++, 8) : value;
    };
    const [size, packedSize, header] = [field(24), field(20), field(42)];
    const start = header + 30 + read(header + 26, 2) + read(header + 28, 2);
    if (start + packedSize > zip.length) throw damaged();
    const packed: Packed = {
      name: new TextDecoder().decode(zip.subarray(entry + 46, extras)),
      size,
      flags: read(entry + 8, 2),
      method: read(entry + 10, 2),
      checksum: read(entry + 16, 4),
      data: { length: packedSize, subarray: (from, to) => zip.subarray(start + from, start + to) },
    };
    members.push({ name: packed.name, size, chunks: () => unpack(packed) });
    entry = extrasEnd + read(entry + 32, 2);
    yield;
  }
  return members;
}

function* unpack({ name, size, flags, method, checksum, data }: Packed): Iterable<Uint8Array> {
  if (flags & 1 || (method !== STORED && method !== DEFLATED)) {
    const cause = flags & 1 ? 'has a password' : 'is packed in a way that Cairn cannot read';
    throw new Unreadable(`The compressed archive ${cause}. Unpack it, and import ${quoted(name)}.`);
  }
  let unpacked = 0;
  let crc = 0;
  for (const chunk of method === STORED ? chunksOf(data) : inflate(data)) {
    unpacked += chunk.length;
    if (unpacked > size) throw damaged();
    crc = crc32(chunk, crc);
    yield chunk;
  }
  if (crc !== checksum) throw damaged();
}

function* inflate(data: Bytes): Iterable<Uint8Array> {
  const ready: Uint8Array[] = [];
  const inflater = new Inflate((chunk) => ready.push(chunk));
  let left = data.length;
  for (const packed of chunksOf(data, PACKED_BYTES_PER_STEP)) {
    left -= packed.length;
    try {
      inflater.push(packed, left === 0);
    } catch {
      throw damaged();
    }
    for (const chunk of ready.splice(0)) yield* chunksOf(chunk);
  }
}

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});

function crc32(bytes: Uint8Array, before: number): number {
  let crc = ~before;
  for (let index = 0; index < bytes.length; index++) {
    crc = (CRC_TABLE[(crc ^ (bytes[index] ?? 0)) & 0xff] ?? 0) ^ (crc >>> 8);
  }
  return ~crc >>> 0;
}

function damaged(): Unreadable {
  return new Unreadable('The compressed archive is damaged or cut short. Download it again.');
}
