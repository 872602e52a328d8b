/** The text files in a zip. Its other files are never read, so they cost nothing. */
import { buffer } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import { type Entry, fromBufferPromise, openPromise, type ZipFile } from 'yauzl';
import { quoted, Unreadable } from '../report';

export interface ZipMember {
  name: string;
  /** Unpacked. `read` fails rather than give more. */
  size: number;
  read(): Promise<Uint8Array>;
}

const TEXT_MEMBER = /(?:^|\/)(?!\._)[^/]*\.(?:jsonl?|md)$/i;
const DAMAGED = 'The compressed archive is damaged or cut short. Download it again.';

export function isZip([first, second, third]: Uint8Array): boolean {
  return first === 0x50 && second === 0x4b && (third === 3 || third === 5);
}

/** `archive` is a path, or the bytes. */
export async function withTextMembers<Result>(
  archive: string | Uint8Array,
  use: (members: ZipMember[]) => Promise<Result>,
): Promise<Result> {
  const zip = await open(archive).catch(damaged);
  try {
    return await use(await membersOf(zip).catch(damaged));
  } finally {
    zip.close();
  }
}

function open(archive: string | Uint8Array): Promise<ZipFile> {
  const options = { autoClose: false };
  return typeof archive === 'string'
    ? openPromise(archive, options)
    : fromBufferPromise(Buffer.from(archive), options);
}

async function membersOf(zip: ZipFile): Promise<ZipMember[]> {
  const members: ZipMember[] = [];
  for await (const entry of zip.eachEntry()) {
    const { fileName: name, uncompressedSize: size } = entry;
    if (TEXT_MEMBER.test(name)) members.push({ name, size, read: () => unpack(zip, entry) });
  }
  return members;
}

async function unpack(zip: ZipFile, entry: Entry): Promise<Uint8Array> {
  if (!entry.canDecodeFileData()) {
    const cause = entry.isEncrypted() ? 'has a password' : 'is packed in a way that Cairn cannot read';
    throw new Unreadable(`The compressed archive ${cause}. Unpack it, and import ${quoted(entry.fileName)}.`);
  }
  const bytes = await zip.openReadStreamPromise(entry).then(buffer).catch(damaged);
  return crc32(bytes) === entry.crc32 ? bytes : damaged();
}

function damaged(): never {
  throw new Unreadable(DAMAGED);
}
