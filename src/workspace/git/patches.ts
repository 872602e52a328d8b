/** One file's patch as the model may have it: decoded, and masked by what the whole file shows. */
import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { unifiedHunks } from '../../core/edits/line-diff';
import { maskPatch } from '../../core/secrets/patch-masking';
import { decodeBytes } from '../files/decoding';
import { passOver, reasonFor } from '../refusal';
import { admit, asSaved, type Scope } from '../files/scope';
import { readStart } from '../files/text-blocks';

/** Renames are not followed: a renamed secret file would show its old lines. */
export const DIFF_COMMAND = ['diff', '--no-renames', '--no-ext-diff', '--no-textconv', '--no-color'];

/** The largest file whose two versions are read whole. */
const MAX_VERSION_BYTES = 8 * 1024 * 1024;

const NOT_UTF8 = /^Binary files |\uFFFD/m;

/** A file's text, or the start of one that is too large. */
interface Version {
  text: string;
  cut: boolean;
}

/** A repository, or the part of one that a folder of the workspace is. */
export interface Repository {
  directory: string;
  /** What the names of its files begin with. */
  prefix: string;
  span: Span;
}

/** The changes from one commit to another, to the index (an empty `to`), or to the saved files (none). */
export interface Span {
  from: string;
  to?: string;
}

export const UNCOMMITTED: Span = { from: 'HEAD' };
export const STAGED: Span = { from: 'HEAD', to: '' };

export function patchText(output: Buffer): string {
  return output.toString().replaceAll('\r\n', '\n').replaceAll('\uFEFF', '');
}

/** Git's patch of a tracked file. */
export async function decodedAndMasked(
  scope: Scope,
  repository: Repository,
  path: string,
  patch: string,
): Promise<string> {
  const name = repository.prefix + path.normalize();
  const { from, to } = repository.span;
  const [before, after] = await Promise.all([
    storedText(scope, repository, from, path).catch(passOver),
    (to !== undefined ? storedText(scope, repository, to, path) : savedText(scope, repository, path)).catch(
      passOver,
    ),
  ]);
  const versions = [before, after].filter((version) => version !== undefined);
  const isRedone = NOT_UTF8.test(patch) && before?.cut === false && after?.cut === false;
  const hunks = isRedone ? unifiedHunks(before.text, after.text) : undefined;
  const readable = hunks ? `diff --git a/${name} b/${name}\n--- a/${name}\n+++ b/${name}\n${hunks}` : patch;
  return maskPatch(
    readable,
    versions.map(({ text, cut }) => (cut ? underFirstLine(text, readable) : text)),
  );
}

/** Stands in for a file that is too large to mask whole: its first line, which may head a table, and the patch's lines. */
function underFirstLine(text: string, patch: string): string {
  const [first = ''] = text.split('\n', 1);
  const lines = patch.slice(patch.indexOf('\n@@')).replace(/^(?:@@ [^@]* @@ ?|[ +-])/gm, '');
  return `${first}\n${first}${lines}`;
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
    const file = await admit(scope, absolutePath);
    const { text } = await readStart(asSaved(scope), file, maxBytes);
    if (text === '') return header;
    const lines = text.split('\n').map((line) => `+${line}\n`);
    const hunk = `@@ -0,0 +1,${lines.length} @@\n${lines.join('')}`;
    return maskPatch(`${header}--- /dev/null\n+++ b/${name}\n${hunk}`, [text]);
  } catch (error) {
    return `${header}${reasonFor(error, name)}\n`;
  }
}

/** From a commit, or without `commit` from the index. Empty if the file is not there. */
async function storedText(
  scope: Scope,
  { directory }: Repository,
  commit: string,
  path: string,
): Promise<Version> {
  const { status, output } = await scope.git(
    directory,
    ['cat-file', 'blob', `${commit}:./${path}`],
    MAX_VERSION_BYTES,
  );
  const text = await decodeBytes(output, { name: path, realPath: join(directory, path) }, scope.editor);
  return { text: text.replace(/\r\n?/g, '\n').replace(/\n$/, ''), cut: status === undefined };
}

/** Empty if the file is gone. A link is never followed. */
async function savedText(scope: Scope, { directory }: Repository, path: string): Promise<Version> {
  const absolutePath = join(directory, path);
  const stats = await lstat(absolutePath).catch(passOver);
  if (!stats?.isFile()) return { text: '', cut: false };
  return readStart(asSaved(scope), await admit(scope, absolutePath), MAX_VERSION_BYTES);
}
