/** Which commits last changed some lines of a file, and what the file was called then. */
import { basename, dirname } from 'node:path';
import type { Scope } from '../files/scope';

export interface Blame {
  /** The one that changed the most of the lines comes first. */
  commits: { hash: string; subject: string }[];
  /** From the repository's root. */
  paths: string[];
}

/** `first` and `last` count from 1. Empty outside a repository, and for lines that are not committed. */
export async function blameLines(
  { git }: Scope,
  absolutePath: string,
  first: number,
  last: number,
): Promise<Blame> {
  // Neither white space nor a move within the file counts as a change.
  const args = [
    'blame',
    '--line-porcelain',
    '--no-textconv',
    '-w',
    '-M',
    '-L',
    `${first},${last}`,
    '--',
    basename(absolutePath),
  ];
  const text = (await git(dirname(absolutePath), args)).output.toString();
  const lines = [...text.matchAll(/^([\da-f]{40,64}) \d+ \d+[^]*?^summary (.*)[^]*?^filename (.*)/gm)].filter(
    ([, hash = '']) => /[^0]/.test(hash),
  );
  const counts = new Map<string, { hash: string; subject: string; count: number }>();
  for (const [, hash = '', subject = ''] of lines)
    counts.set(hash, { hash, subject, count: (counts.get(hash)?.count ?? 0) + 1 });
  return {
    commits: [...counts.values()].sort((one, other) => other.count - one.count),
    paths: [...new Set(lines.map(([, , , path = '']) => path))],
  };
}
