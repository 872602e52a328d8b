/** `@diff` and `@staged`: the uncommitted changes, or only the staged ones, to the files that the model may see. */
import { resolve } from 'node:path';
import { plural, utf8Length } from '../../core/text';
import type { Folder } from '../files/folder';
import { itemsOf } from './git';
import { decodedAndMasked, DIFF_COMMAND, newFilePatch, patchText, type Repository } from './patches';
import { Refusal } from '../refusal';
import type { Scope } from '../files/scope';

const FILES_AT_ONCE = 8;

const LINE_COUNTS = /^[\d-]+\t[\d-]+\t/;

/** Its paths are relative to the repository's directory. */
interface Changes {
  repository: Repository;
  /** Files that differ from the last commit. */
  changed: string[];
  /** Files that git does not track yet, or all of them before the first commit. */
  added: string[];
  withheld: string[];
}

interface DiffChoice {
  isStaged: boolean;
  /** The root of the one repository that counts. */
  within?: string;
}

/** Stops soon after `maxBytes`. The caller makes the cut. */
export async function describeChanges(
  scope: Scope,
  maxBytes: number,
  { isStaged, within }: DiffChoice,
): Promise<string> {
  const form = isStaged ? '@staged' : '@diff';
  if (!scope.editor.isTrusted()) throw new Refusal(`${form} runs git, which needs a trusted workspace.`);
  const found = await changesOfRepositories(scope, { isStaged, within });
  if (found.length === 0) throw new Refusal(`${form} needs a folder that is in a git repository.`);

  const withheld = found.reduce((sum, changes) => sum + changes.withheld.length, 0);
  let text = '';
  let bytes = 0;
  for await (const patch of patchesOf(scope, found, maxBytes)) {
    text += patch;
    bytes += utf8Length(patch);
    if (bytes > maxBytes) break;
  }
  if (withheld > 0) text = `[Left out: ${plural(withheld, 'secret or ignored file')}.]\n${text}`;
  if (text === '')
    throw new Refusal(
      isStaged
        ? 'There are no staged changes. Stage some in Source Control first.'
        : 'There are no uncommitted changes.',
    );
  return text;
}

/** A repository that lies in one folder and is also open as another counts once. */
async function changesOfRepositories(scope: Scope, { isStaged, within }: DiffChoice): Promise<Changes[]> {
  const found: Changes[] = [];
  for (const folder of scope.folders) {
    for (const path of ['', ...(await folder.innerRepositories(scope.signal))]) {
      const directory = resolve(folder.root, path);
      if (path !== '' && scope.folders.some(({ root }) => root === directory)) continue;
      if (within && (await rootOf(scope, directory)) !== (await rootOf(scope, within))) continue;
      const changes = await findChanges(scope, folder, path, directory, isStaged);
      if (changes) found.push(changes);
    }
  }
  return found;
}

async function rootOf({ git }: Scope, directory: string): Promise<string> {
  return (await git(directory, ['rev-parse', '--show-toplevel'])).output.toString();
}

async function findChanges(
  { git }: Scope,
  folder: Folder,
  base: string,
  directory: string,
  isStaged: boolean,
): Promise<Changes | undefined> {
  const head = await git(directory, ['rev-parse', '--quiet', '--verify', 'HEAD']);
  if (head.status === undefined) throw new Refusal('This needs git, which could not be run.');
  if (head.status > 1) return undefined;
  const hasCommit = head.status === 0;

  const withheld: string[] = [];
  const pathsFrom = async (args: string[]): Promise<string[]> => {
    const result = await git(directory, args);
    if (result.status !== 0) throw new Refusal('Git could not list the uncommitted changes.');
    const shown: string[] = [];
    for (const path of itemsOf(result).map((item) => item.replace(LINE_COUNTS, ''))) {
      const isInnerRepository = path.endsWith('/');
      if (!isInnerRepository) ((await folder.objection(base + path)) ? withheld : shown).push(path);
    }
    return shown;
  };
  // Unlike --name-only, --numstat passes over a file that was only touched.
  const changed =
    hasCommit || isStaged
      ? await pathsFrom([...DIFF_COMMAND, '--relative', '--numstat', '-z', against(isStaged), '--'])
      : [];
  const newFiles = hasCommit ? ['--others'] : ['--others', '--cached'];
  const added = isStaged ? [] : await pathsFrom(['ls-files', '-z', '--exclude-standard', ...newFiles]);
  return { repository: { directory, prefix: folder.prefix + base, isStaged }, changed, added, withheld };
}

function against(isStaged: boolean): string {
  return isStaged ? '--cached' : 'HEAD';
}

async function* patchesOf(scope: Scope, found: Changes[], maxBytes: number): AsyncGenerator<string> {
  for (const changes of found) {
    const { repository, changed, added } = changes;
    const patchOf = async (path: string): Promise<string> =>
      decodedAndMasked(scope, repository, path, await askGit(scope, changes, path, maxBytes));
    for (let start = 0; start < changed.length; start += FILES_AT_ONCE) {
      yield* await Promise.all(changed.slice(start, start + FILES_AT_ONCE).map(patchOf));
    }
    for (const path of added) yield await newFilePatch(scope, repository, path, maxBytes);
  }
}

async function askGit({ git }: Scope, changes: Changes, path: string, maxBytes: number): Promise<string> {
  const { directory, prefix, isStaged } = changes.repository;
  // The path of a file that has become a folder, or was one, also names all that is in the folder.
  const inside = [...changes.withheld, ...changes.changed].filter((other) => other.startsWith(`${path}/`));
  const excluded = inside.map((other) => `:(literal,exclude)${other}`);
  const form = ['--relative', `--src-prefix=a/${prefix}`, `--dst-prefix=b/${prefix}`, '--submodule=short'];
  const limit = 2 * maxBytes + 1024;
  const { status, output } = await git(
    directory,
    [...DIFF_COMMAND, ...form, against(isStaged), '--', `:(literal)${path}`, ...excluded],
    limit,
  );
  if (status !== 0 && output.length < limit) throw new Refusal('Git could not show the changes.');
  return patchText(output);
}
