/** `@diff`: staged, unstaged and untracked changes to the files that the model may see. */
import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { plural, utf8Length } from '../core/text';
import type { Folder } from './folder';
import { itemsOf } from './git';
import { passOver, reasonFor, Refusal } from './refusal';
import { admit, nameOf, type Scope } from './scope';
import { readStart } from './text-blocks';

/** Few enough for the length of a command line on Windows. */
const PATHS_AT_ONCE = 50;

/** Renames are not followed: a renamed secret file would show its old lines. */
const DIFF = ['diff', '--relative', '--no-renames', '--no-ext-diff', '--no-textconv', '--no-color'];

const LINE_COUNTS = /^[\d-]+\t[\d-]+\t/;

interface Changes {
  folder: Folder;
  /** Files that differ from the last commit. */
  changed: string[];
  /** Files that git does not track yet, or all of them before the first commit. */
  added: string[];
  withheld: string[];
}

/** Stops soon after `maxBytes`. The caller makes the cut. */
export async function describeChanges(scope: Scope, maxBytes: number): Promise<string> {
  if (!scope.editor.isTrusted()) throw new Refusal('@diff runs git, which needs a trusted workspace.');
  const found = await Promise.all(scope.folders.map((folder) => findChanges(scope, folder)));
  const repositories = found.filter((changes) => changes !== undefined);
  if (repositories.length === 0) throw new Refusal('@diff needs a folder that is in a git repository.');

  const withheld = repositories.reduce((sum, changes) => sum + changes.withheld.length, 0);
  let text = withheld > 0 ? `[Left out: ${plural(withheld, 'secret or ignored file')}.]\n` : '';
  let bytes = 0;
  for (const changes of repositories) {
    for await (const patch of patchesOf(scope, changes, maxBytes)) {
      text += patch;
      bytes += utf8Length(patch);
      if (bytes > maxBytes) return text;
    }
  }
  if (text === '') throw new Refusal('There are no uncommitted changes.');
  return text;
}

async function findChanges({ git }: Scope, folder: Folder): Promise<Changes | undefined> {
  const head = await git(folder.root, ['rev-parse', '--quiet', '--verify', 'HEAD']);
  if (head.status === undefined) throw new Refusal('@diff needs git, which could not be run.');
  if (head.status > 1) return undefined;
  const hasCommit = head.status === 0;

  const withheld: string[] = [];
  const pathsFrom = async (args: string[]): Promise<string[]> => {
    const result = await git(folder.root, args);
    if (result.status !== 0) throw new Refusal('Git could not list the uncommitted changes.');
    const paths = itemsOf(result)
      .map((item) => item.replace(LINE_COUNTS, ''))
      // A nested repository is listed as a folder.
      .filter((path) => !path.endsWith('/'));
    const objections = await Promise.all(paths.map((path) => folder.objection(path)));
    for (const path of paths.filter((_, index) => objections[index])) withheld.push(path);
    return paths.filter((_, index) => !objections[index]);
  };
  // Unlike --name-only, --numstat passes over a file that was only touched.
  const changed = hasCommit ? await pathsFrom([...DIFF, '--numstat', '-z', 'HEAD', '--']) : [];
  const newFiles = hasCommit ? ['--others'] : ['--others', '--cached'];
  const added = await pathsFrom(['ls-files', '-z', '--exclude-standard', ...newFiles]);
  return { folder, changed, added, withheld };
}

async function* patchesOf(scope: Scope, changes: Changes, maxBytes: number): AsyncGenerator<string> {
  const { folder, changed, added, withheld } = changes;
  const form = [`--src-prefix=a/${folder.prefix}`, `--dst-prefix=b/${folder.prefix}`, '--submodule=short'];
  for (let start = 0; start < changed.length; start += PATHS_AT_ONCE) {
    const paths = changed.slice(start, start + PATHS_AT_ONCE);
    // The path of a file that has become a folder, or was one, also names all that is in the folder.
    const inside = withheld.filter((other) => paths.some((path) => other.startsWith(`${path}/`)));
    const included = paths.map((path) => `:(literal)${path}`);
    const excluded = inside.map((path) => `:(literal,exclude)${path}`);
    const args = [...DIFF, ...form, 'HEAD', '--', ...included, ...excluded];
    const limit = 2 * maxBytes + 1024;
    const { status, output } = await scope.git(folder.root, args, limit);
    if (status !== 0 && utf8Length(output) < limit / 2) throw new Refusal('Git could not show the changes.');
    yield output.replaceAll('\r\n', '\n').replaceAll('\uFEFF', '');
  }
  for (const path of added) yield await newFilePatch(scope, folder, path, maxBytes);
}

async function newFilePatch(scope: Scope, folder: Folder, path: string, maxBytes: number): Promise<string> {
  const name = nameOf({ folder, path });
  const header = `diff --git a/${name} b/${name}\nnew file\n`;
  const stats = await lstat(join(folder.root, path)).catch(passOver);
  if (!stats) return '';
  if (stats.isSymbolicLink()) return `${header}${name} is a link.\n`;
  try {
    const { text } = await readStart(scope, await admit(scope, `${folder.prefix}${path}`), maxBytes);
    if (text === '') return header;
    const lines = text.split('\n').map((line) => `+${line}\n`);
    return `${header}--- /dev/null\n+++ b/${name}\n@@ -0,0 +1,${lines.length} @@\n${lines.join('')}`;
  } catch (error) {
    return `${header}${reasonFor(error, name)}\n`;
  }
}
