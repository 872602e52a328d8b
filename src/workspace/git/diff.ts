/** `@diff`, `@staged` and `read_git`: the changes to the files that the model may see. */
import { resolve } from 'node:path';
import { excerpt, plural, utf8Length } from '../../core/text';
import type { Folder } from '../files/folder';
import { itemsOf } from './git';
import {
  decodedAndMasked,
  DIFF_COMMAND,
  newFilePatch,
  patchText,
  type Repository,
  type Span,
  STAGED,
  UNCOMMITTED,
} from './patches';
import { Refusal } from '../refusal';
import type { Scope } from '../files/scope';

const FILES_AT_ONCE = 8;

const LINE_COUNTS = /^([\d-]+)\t([\d-]+)\t/;
const GENERATED = /(?:[.-]lock(?:\.\w+)?|go\.sum|\.min\.\w+|\.map)$/;
const BYTES_PER_LINE = 40;
const NAMES_SHARE = 0.3;

/** Its paths are relative to the repository's directory. */
interface Changes {
  repository: Repository;
  /** Files that differ from the last commit. */
  changed: string[];
  /** Files that git does not track yet, or all of them before the first commit. */
  added: string[];
  withheld: string[];
  /** Lines added and removed, of each changed file. */
  sizes: Map<string, number>;
}

interface DiffChoice {
  span: Span;
  /** The name of the one file or folder that counts. */
  only?: string;
  /** The root of the one repository that counts. */
  within?: string;
}

/** Stops soon after `maxBytes`. The caller makes the cut. */
export async function describeChanges(scope: Scope, maxBytes: number, choice: DiffChoice): Promise<string> {
  const isStaged = choice.span === STAGED;
  const form = isStaged ? '@staged' : '@diff';
  if (!scope.editor.isTrusted()) throw new Refusal(`${form} runs git, which needs a trusted workspace.`);
  const found = await changesOfRepositories(scope, choice);
  if (found.length === 0) throw new Refusal(`${form} needs a folder that is in a git repository.`);

  const withheld = found.reduce((sum, changes) => sum + changes.withheld.length, 0);
  let text = '';
  let bytes = 0;
  for await (const patch of patchesOf(scope, found, maxBytes)) {
    text += patch;
    bytes += utf8Length(patch);
    if (bytes > maxBytes) break;
  }
  const names = found.flatMap(namesIn);
  if (bytes > maxBytes && names.length > 1)
    text = `[Not all of it fits. The ${names.length} changed files: ${excerpt(names.join(', '), Math.floor(maxBytes * NAMES_SHARE))}]\n${text}`;
  if (withheld > 0) text = `[Left out: ${plural(withheld, 'secret or ignored file')}.]\n${text}`;
  if (text === '')
    throw new Refusal(
      isStaged
        ? 'There are no staged changes. Stage some in Source Control first.'
        : `There are no ${choice.span === UNCOMMITTED ? 'uncommitted ' : ''}changes.`,
    );
  return text;
}

export function namesIn({
  repository,
  changed,
  added,
}: Pick<Changes, 'repository' | 'changed' | 'added'>): string[] {
  return [...changed, ...added].map((path) => repository.prefix + path);
}

/** A repository that lies in one folder and is also open as another counts once. */
export async function changesOfRepositories(scope: Scope, choice: DiffChoice): Promise<Changes[]> {
  const { within } = choice;
  const found: Changes[] = [];
  for (const folder of scope.folders) {
    for (const path of ['', ...(await folder.innerRepositories(scope.signal))]) {
      const directory = resolve(folder.root, path);
      if (path !== '' && scope.folders.some(({ root }) => root === directory)) continue;
      if (within && (await rootOf(scope, directory)) !== (await rootOf(scope, within))) continue;
      const changes = await findChanges(scope, folder, path, directory, choice);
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
  { span, only }: DiffChoice,
): Promise<Changes | undefined> {
  const head = await git(directory, ['rev-parse', '--quiet', '--verify', 'HEAD']);
  if (head.status === undefined) throw new Refusal('This needs git, which could not be run.');
  if (head.status > 1) return undefined;
  const hasCommit = head.status === 0;

  const repository = { directory, prefix: folder.prefix + base, span };
  const withheld: string[] = [];
  const sizes = new Map<string, number>();
  const pathsFrom = async (args: string[]): Promise<string[]> => {
    const result = await git(directory, args);
    if (result.status !== 0) throw new Refusal('Git could not list the changes.');
    const shown: string[] = [];
    for (const item of itemsOf(result)) {
      const [counts = '', added, removed] = LINE_COUNTS.exec(item) ?? [];
      const path = item.slice(counts.length);
      const isInnerRepository = path.endsWith('/');
      if (isInnerRepository || (only && !`${repository.prefix}${path}/`.startsWith(`${only}/`))) continue;
      sizes.set(path, Number(added) + Number(removed) || 0);
      ((await folder.objection(base + path)) ? withheld : shown).push(path);
    }
    return shown;
  };
  // Unlike --name-only, --numstat passes over a file that was only touched.
  const changed =
    hasCommit || span === STAGED
      ? await pathsFrom([...DIFF_COMMAND, '--relative', '--numstat', '-z', ...against(span), '--'])
      : [];
  const newFiles = hasCommit ? ['--others'] : ['--others', '--cached'];
  const added =
    span.to === undefined ? await pathsFrom(['ls-files', '-z', '--exclude-standard', ...newFiles]) : [];
  return { repository, changed, added, withheld, sizes };
}

function against({ from, to }: Span): string[] {
  return to === '' ? ['--cached'] : to ? [from, to] : [from];
}

/** Generated files, and those that would take all the room, come last. */
async function* patchesOf(scope: Scope, found: Changes[], maxBytes: number): AsyncGenerator<string> {
  for (const isLast of [false, true])
    for (const changes of found) {
      const { repository, sizes } = changes;
      const isDue = (path: string): boolean =>
        isLast === (GENERATED.test(path) || (sizes.get(path) ?? 0) * BYTES_PER_LINE > maxBytes);
      const changed = changes.changed.filter(isDue);
      const patchOf = async (path: string): Promise<string> =>
        decodedAndMasked(scope, repository, path, await askGit(scope, changes, path, maxBytes));
      for (let start = 0; start < changed.length; start += FILES_AT_ONCE) {
        yield* await Promise.all(changed.slice(start, start + FILES_AT_ONCE).map(patchOf));
      }
      for (const path of changes.added.filter(isDue))
        yield await newFilePatch(scope, repository, path, maxBytes);
    }
}

async function askGit({ git }: Scope, changes: Changes, path: string, maxBytes: number): Promise<string> {
  const { directory, prefix, span } = changes.repository;
  // The path of a file that has become a folder, or was one, also names all that is in the folder.
  const inside = [...changes.withheld, ...changes.changed].filter((other) => other.startsWith(`${path}/`));
  const excluded = inside.map((other) => `:(literal,exclude)${other}`);
  const form = ['--relative', `--src-prefix=a/${prefix}`, `--dst-prefix=b/${prefix}`, '--submodule=short'];
  const limit = 2 * maxBytes + 1024;
  const { status, output } = await git(
    directory,
    [...DIFF_COMMAND, ...form, ...against(span), '--', `:(literal)${path}`, ...excluded],
    limit,
  );
  if (status !== 0 && output.length < limit) throw new Refusal('Git could not show the changes.');
  return patchText(output);
}
