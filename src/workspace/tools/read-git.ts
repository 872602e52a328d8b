/** The `read_git` tool. Only a diff has a file's lines, and those are masked by what the whole file shows. */
import { join } from 'node:path';
import type { GitRequest } from '../../chat/ports/workspace';
import { maskSecrets } from '../../core/secrets/secrets';
import { excerpt } from '../../core/text';
import { meaningsOf, nameOf, placeOf, type Scope } from '../files/scope';
import { changesOfRepositories, describeChanges, namesIn } from '../git/diff';
import { type Span, STAGED, UNCOMMITTED } from '../git/patches';
import { Refusal } from '../refusal';
import { ResultPage } from './result-page';

const MOST_COMMITS = 40;
const MOST_LINES = 300;
/** Neither an option nor the name of a blob. */
const REVISION = /^(?![-.])[\p{L}\p{N}_./~^@{}+#!-]+$/u;

interface Target {
  directory: string;
  /** Within the repository's directory, and in the workspace. Both are empty for all of it. */
  path: string;
  name: string;
}

export async function readGit(
  scope: Scope,
  { what, path = '', revision }: GitRequest,
  maxBytes: number,
): Promise<string> {
  if (revision && !REVISION.test(revision))
    throw new Refusal('revision must name a commit or a range, such as HEAD~2 or main..HEAD.');
  const target = await targetOf(scope, path);
  const page = new ResultPage(what === 'diff' ? Infinity : MOST_LINES, maxBytes);
  const lines =
    what === 'diff'
      ? await diff(scope, target, revision, maxBytes)
      : (await { status, log, blame }[what](scope, target, revision)).map((line) => maskSecrets(line));
  const isWhole = lines.every((line) => page.add(line));
  return page.text(isWhole ? undefined : 'There is more. Narrow it with path or revision.') || 'Nothing.';
}

/** The path need not exist any more. Git follows no link. */
async function targetOf(scope: Scope, name: string): Promise<Target> {
  const [place] = meaningsOf(scope, name).flatMap((path) => placeOf(scope, path) ?? []);
  if (!place || name.includes('\0')) throw new Refusal(`${name} is outside the workspace.`);
  const { folder, path } = place;
  const objection = await folder.objection(path);
  if (objection) throw new Refusal(`${name} is withheld: it ${objection}.`);
  const inner = path ? await folder.innerRepositories(scope.signal) : [];
  const base = inner.findLast((each) => `${path}/`.startsWith(each)) ?? '';
  return {
    directory: join(folder.root, base),
    path: path.slice(base.length),
    name: name && nameOf(place).replace(/\/$/, ''),
  };
}

async function ask({ git }: Scope, { directory }: Target, ...args: string[]): Promise<string> {
  const { status, output } = await git(directory, ['--literal-pathspecs', ...args]);
  if (status === undefined) throw new Refusal('This needs git, which could not be run.');
  if (status !== 0) throw new Refusal('Git found no such repository, revision or file.');
  return output.toString().trimEnd();
}

async function status(scope: Scope, target: Target): Promise<string[]> {
  const branch = await ask(scope, target, 'branch', '--show-current');
  const [all = [], staged = []] = await Promise.all(
    [UNCOMMITTED, STAGED].map((span) => changesOfRepositories(scope, { span, only: target.name })),
  );
  const inIndex = new Set(staged.flatMap(namesIn));
  const listed = (label: string, kind: 'changed' | 'added'): string[] =>
    all
      .flatMap((changes) => namesIn({ ...changes, changed: [], added: changes[kind] }))
      .flatMap((name) => (inIndex.has(name) ? [] : `${label}: ${name}`));
  const lines = [
    ...[...inIndex].map((name) => `staged: ${name}`),
    ...listed('changed', 'changed'),
    ...listed('untracked', 'added'),
  ];
  return [
    branch ? `On branch ${branch}` : 'On no branch',
    ...(lines.length > 0 ? lines : ['No uncommitted changes.']),
  ];
}

async function log(scope: Scope, target: Target, revision = 'HEAD'): Promise<string[]> {
  const form = [
    '--no-show-signature',
    '--no-color',
    '--no-patch',
    '--format=%h %as %an: %s',
    `--max-count=${MOST_COMMITS}`,
  ];
  return (await ask(scope, target, 'log', ...form, revision, '--', target.path || '.')).split('\n');
}

async function diff(
  scope: Scope,
  target: Target,
  revision: string | undefined,
  maxBytes: number,
): Promise<string[]> {
  const choice = revision
    ? { span: await spanOf(scope, target, revision), within: target.directory }
    : { span: UNCOMMITTED };
  return maskSecrets(await describeChanges(scope, maxBytes, { ...choice, only: target.name }))
    .trimEnd()
    .split('\n');
}

/** As `git diff` reads it. */
async function spanOf(scope: Scope, target: Target, revision: string): Promise<Span> {
  const commit = (name = ''): Promise<string> =>
    ask(scope, target, 'rev-parse', '--verify', `${name || 'HEAD'}^{commit}`);
  const [start, dots, end] = revision.replace(/^(.+)\^!$/, '$1^..$1').split(/(\.{2,3})/);
  if (!dots) return { from: await commit(start) };
  if (end?.startsWith('-')) throw new Refusal('Git found no such revision.');
  const [from, to] = [await commit(start), await commit(end)];
  return { from: dots === '..' ? from : await ask(scope, target, 'merge-base', from, to), to };
}

/** One line for each run of lines that a commit wrote. */
async function blame(scope: Scope, target: Target, revision?: string): Promise<string[]> {
  if (!target.path) throw new Refusal('blame needs the path of a file.');
  const text = await ask(
    scope,
    target,
    'blame',
    '--line-porcelain',
    '--no-textconv',
    '-w',
    ...(revision ? [revision] : []),
    '--',
    target.path,
  );
  const runs: { first: string; last: string; commit: string }[] = [];
  const records = text.matchAll(
    /^([\da-f]{7})[\da-f]{33,57} \d+ (\d+)[^]*?^author (.*)[^]*?^author-time (\d+)[^]*?^summary (.*)/gm,
  );
  for (const [, hash = '', line = '', author, time, subject = ''] of records) {
    const day = new Date(Number(time) * 1000).toISOString().slice(0, 10);
    const commit = /[^0]/.test(hash)
      ? `${hash} ${day} ${author}: ${excerpt(maskSecrets(subject), 100)}`
      : 'not committed';
    const run = runs.at(-1);
    if (run?.commit === commit) run.last = line;
    else runs.push({ first: line, last: line, commit });
  }
  return runs.map(({ first, last, commit }) => `${first === last ? first : `${first}-${last}`}\t${commit}`);
}
