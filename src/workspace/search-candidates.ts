/**
 * Narrows a search to the files whose bytes could hold the query. This is only for speed: it may name too
 * many files, and each one is still admitted, decoded and masked before a line of it is shown.
 */
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { PIECE_BYTES } from './decoding';
import type { Folder } from './folder';
import { itemsOf } from './git';
import { passOver } from './refusal';
import type { Scope } from './scope';

const TURN_MS = 8;

/** A byte that UTF-8 does not allow where it stands, which shows that a file needs decoding. */
const NOT_UTF8 = String.raw`[\x00\xc0\xc1\xf5-\xff]|[\xc2-\xdf](?![\x80-\xbf])|[\xe0-\xef](?![\x80-\xbf]{2})|[\xf0-\xf4](?![\x80-\xbf]{3})|[\x80-\xbf](?<![\xc2-\xf4][\s\S])(?<![\xe0-\xf4][\s\S]{2})(?<![\xf0-\xf4][\s\S]{3})`;

/** A pattern over bytes that means the same to git and to JavaScript. It holds nothing but escapes. */
function bytePattern(query: string): string {
  const escaped = (text: string): string => Buffer.from(text).toString('hex').replace(/../g, '\\x$&');
  const start = [...query].slice(0, 64).join('');
  // ASCII is the same in every encoding but UTF-16, which puts zeros between its letters.
  if (!/[^\0-\x7f]/.test(start)) return `${escaped(start)}|${escaped([...start].join('\0'))}`;
  return `${escaped(start)}|${escaped(start.normalize('NFD'))}|${NOT_UTF8}`;
}

/** `query` is in composed form. `wanted` spares reading the files that the caller would drop. */
export async function candidatesIn(
  scope: Scope,
  folder: Folder,
  query: string,
  wanted: (path: string) => boolean,
): Promise<string[]> {
  const pattern = bytePattern(query);
  // Without the index, git also searches untracked files, nested repositories and plain folders.
  const where = ['--no-index', '--exclude-standard', '--no-recurse-submodules'];
  const how = ['--text', '--no-textconv', '--no-color', '--no-full-name', '-l', '-z', '-P'];
  const [found, forced] = await Promise.all([
    scope.git(folder.root, ['grep', ...where, ...how, '-e', pattern]),
    folder.forcedFiles(),
  ]);
  const gitAnswered = found.status === 0 || found.status === 1;
  const unread = gitAnswered ? [...forced] : [...forced, ...(await folder.walk(scope.signal)).files];
  const unsaved = [...scope.unsaved.keys()].flatMap((path) => folder.pathOf(path) ?? []);

  const candidates = [...(gitAnswered ? itemsOf(found) : []), ...unsaved];
  const expression = new RegExp(pattern);
  let turnEnd = performance.now() + TURN_MS;
  for (const path of unread) {
    if (wanted(path) && mayMatch(join(folder.root, path), expression)) candidates.push(path);
    if (performance.now() < turnEnd) continue;
    await new Promise(setImmediate);
    scope.signal?.throwIfAborted();
    turnEnd = performance.now() + TURN_MS;
  }
  return candidates;
}

/** Reads synchronously, which for many small files is several times faster. Others get a full search. */
function mayMatch(path: string, expression: RegExp): boolean {
  try {
    const stats = statSync(path);
    return stats.isFile() && (stats.size > PIECE_BYTES || expression.test(readFileSync(path, 'latin1')));
  } catch (error) {
    passOver(error);
    return true;
  }
}
