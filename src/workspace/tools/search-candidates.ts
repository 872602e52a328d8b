/**
 * Narrows a search to the files whose bytes could hold the query. This is only for speed: it may name too
 * many files, and each one is still admitted, decoded and masked before a line of it is shown.
 */
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { SearchRequest } from '../../chat/ports/workspace';
import type { Folder } from '../files/folder';
import { itemsOf } from '../git/git';
import { filterYielding } from '../pacing';
import { attempt } from '../refusal';
import type { Scope } from '../files/scope';

const SMALL_FILE_BYTES = 128 * 1024;

// Without the index, git also searches untracked files and plain folders.
const GREP = ['grep', '--no-index', '--exclude-standard', '--no-recurse-submodules'];
const NAMES_BY_BYTES = ['--text', '--no-textconv', '--no-color', '--no-full-name', '-l', '-z', '-P'];

/** Only the editor can tell what these bytes mean. */
const NOT_ASCII = String.raw`[\x00\x80-\xff]`;

/** A pattern over bytes that means the same to git and to JavaScript. It holds nothing but escapes. */
function bytePattern(query: string): string {
  const escaped = (text: string): string => Buffer.from(text).toString('hex').replace(/../g, '\\x$&');
  const start = [...query].slice(0, 64).join('');
  // ASCII is the same in every encoding but UTF-16, which puts zeros between its letters.
  if (!/[^\0-\x7f]/.test(start)) return `${escaped(start)}|${escaped([...start].join('\0'))}`;
  return NOT_ASCII;
}

/** The `wanted` paths among them, in order. */
export async function candidatesIn(
  scope: Scope,
  folder: Folder,
  { query, regex }: SearchRequest,
  wanted: (path: string) => boolean,
): Promise<string[]> {
  const { signal } = scope;
  const pattern = regex ? `(*ANYCRLF)(?:${query})|${NOT_ASCII}` : bytePattern(query);
  const [found, forced] = await Promise.all([askGit(scope, folder, pattern), folder.forcedFiles()]);
  const unsaved = [...scope.unsaved.keys()].flatMap((path) => folder.pathOf(path) ?? []);
  const known = await filterYielding([...(found ?? []), ...unsaved], wanted, signal);

  // A model's own pattern is never run on this thread.
  const expression = regex ? /^/ : new RegExp(pattern);
  const unread = found ? forced : [...forced, ...(await folder.list(signal)).files];
  const isCandidate = (path: string): boolean =>
    wanted(path) && mayMatch(join(folder.root, path), expression);
  return [...new Set([...known, ...(await filterYielding(unread, isCandidate, signal))])].sort();
}

/** Undefined if git cannot tell. Each inner repository is asked by itself, since it has its own rules. */
async function askGit(
  { git, signal }: Scope,
  folder: Folder,
  pattern: string,
): Promise<string[] | undefined> {
  if ((await folder.ignoreRules()).overrulesRepository) return undefined;
  const grep = async (base: string): Promise<string[] | undefined> => {
    const result = await git(join(folder.root, base), [...GREP, ...NAMES_BY_BYTES, '-e', pattern]);
    return result.status === 0 || result.status === 1
      ? itemsOf(result).map((path) => base + path)
      : undefined;
  };
  const [outer, repositories] = await Promise.all([grep(''), folder.innerRepositories(signal)]);
  if (!outer) return undefined;
  const found = [outer];
  for (const base of repositories) {
    const inner = await grep(base);
    if (!inner) return undefined;
    found.push(inner);
  }
  return found.flat();
}

/** Reads synchronously, which for many small files is several times faster. Others get a full search. */
function mayMatch(path: string, expression: RegExp): boolean {
  const stats = attempt(() => statSync(path));
  if (!stats?.isFile()) return false;
  return stats.size > SMALL_FILE_BYTES || expression.test(attempt(() => readFileSync(path, 'latin1')) ?? '');
}
