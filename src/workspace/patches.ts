/** The patches that git cannot give as they are: of new files, of other encodings, and beside a private key. */
import { lstat, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { maskPrivateKeysOf } from '../core/secrets/secrets';
import { decodeBytes } from './decoding';
import { passOver, reasonFor } from './refusal';
import { admit, asSaved, type Scope } from './scope';
import { readStart } from './text-blocks';

/** Renames are not followed: a renamed secret file would show its old lines. */
export const DIFF_COMMAND = ['diff', '--no-renames', '--no-ext-diff', '--no-textconv', '--no-color'];

/** The largest file whose two versions are read whole. */
const MAX_VERSION_BYTES = 8 * 1024 * 1024;

const NOT_UTF8 = /^Binary files |\uFFFD/m;
/** Any three lines of a key hold a full line of Base64, or its BEGIN or END line. */
const MAY_HOLD_KEY = /PRIVATE KEY|[A-Za-z\d+/]{64}/;

/** A repository, or the part of one that a folder of the workspace is. */
export interface Repository {
  directory: string;
  /** What the names of its files begin with. */
  prefix: string;
}

export function patchText(output: Buffer): string {
  return output.toString().replaceAll('\r\n', '\n').replaceAll('\uFEFF', '');
}

export function needsCare(patch: string): boolean {
  return NOT_UTF8.test(patch) || MAY_HOLD_KEY.test(patch);
}

/** Git's patch of one file, made readable, and without the lines of a key that only the whole file shows. */
export async function withCare(
  scope: Scope,
  repository: Repository,
  path: string,
  patch: string,
): Promise<string> {
  const name = repository.prefix + path.normalize();
  const [before, after] = await Promise.all([
    committedText(scope, repository, path).catch(passOver),
    savedText(scope, repository, path).catch(passOver),
  ]);
  const isRedone = NOT_UTF8.test(patch) && before !== undefined && after !== undefined;
  const hunks = isRedone ? await hunksBetween(scope, before, after).catch(passOver) : undefined;
  const readable = hunks ? `diff --git a/${name} b/${name}\n--- a/${name}\n+++ b/${name}\n${hunks}` : patch;
  return maskPrivateKeysOf([before ?? '', after ?? ''], readable);
}

export async function newFilePatch(
  scope: Scope,
  repository: Repository,
  path: string,
  maxBytes: number,
): Promise<string> {
  const name = repository.prefix + path.normalize();
  const header = `diff --git a/${name} b/${name}\nnew file\n`;
  const absolutePath = join(repository.directory, path);
  const stats = await lstat(absolutePath).catch(passOver);
  if (!stats) return '';
  if (stats.isSymbolicLink()) return `${header}${name} is a link.\n`;
  try {
    const { text } = await readStart(asSaved(scope), await admit(scope, absolutePath), maxBytes);
    if (text === '') return header;
    const lines = text.split('\n').map((line) => `+${line}\n`);
    return `${header}--- /dev/null\n+++ b/${name}\n@@ -0,0 +1,${lines.length} @@\n${lines.join('')}`;
  } catch (error) {
    return `${header}${reasonFor(error, name)}\n`;
  }
}

/** Empty if the last commit lacks the file. Undefined if it is too large. */
async function committedText(
  scope: Scope,
  { directory }: Repository,
  path: string,
): Promise<string | undefined> {
  const { status, output } = await scope.git(
    directory,
    ['cat-file', 'blob', `HEAD:./${path}`],
    MAX_VERSION_BYTES,
  );
  if (status === undefined) return undefined;
  const text = await decodeBytes(output, { name: path, realPath: join(directory, path) }, scope.editor);
  return text.replace(/\r\n?/g, '\n').replace(/\n$/, '');
}

/** Empty if the file is gone. Undefined if it is too large. A link is never followed. */
async function savedText(scope: Scope, { directory }: Repository, path: string): Promise<string | undefined> {
  const absolutePath = join(directory, path);
  const stats = await lstat(absolutePath).catch(passOver);
  if (!stats?.isFile()) return '';
  if (stats.size > MAX_VERSION_BYTES) return undefined;
  const { text, cut } = await readStart(asSaved(scope), await admit(scope, absolutePath), MAX_VERSION_BYTES);
  return cut ? undefined : text;
}

/** Git compares only files, so the texts lie in a private folder for a moment. */
async function hunksBetween({ git }: Scope, before: string, after: string): Promise<string | undefined> {
  const directory = await mkdtemp(join(tmpdir(), 'cairn-diff-'));
  try {
    await writeFile(join(directory, 'before'), before && `${before}\n`);
    await writeFile(join(directory, 'after'), after && `${after}\n`);
    const { output } = await git(directory, [...DIFF_COMMAND, '--no-index', '--text', 'before', 'after']);
    return /^@@[^]*/m.exec(patchText(output))?.[0];
  } finally {
    await rm(directory, { recursive: true, force: true });
  }
}
