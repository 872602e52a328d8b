/** Real changes to draw edits from: one modified text file of each of a repository's latest commits. */
import { execFileSync } from 'node:child_process';

const TEXT_FILE = /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|rb|[ch]|cpp|cs|php|sh|md|rst|ya?ml|toml|html|css)$/;
const NOT_WRITTEN_BY_HAND = /lock|\.min\.|vendor\/|fuzz|crash/i;
const MAX_CHANGED_LINES = 200;
const MAX_COMMITS = 3000;

/** Gives `{ commit, path, before, after, hunks }`, newest first. */
export function* changesOf(repository) {
  const git = (...args) =>
    execFileSync('git', ['-C', repository, '-c', 'core.quotePath=false', ...args], {
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
  const log = git('log', '--no-merges', '--no-renames', '--raw', '--format=%x00%H', `-${MAX_COMMITS}`);
  for (const entry of log.split('\0').slice(1)) {
    const commit = entry.slice(0, entry.indexOf('\n'));
    const files = [...entry.matchAll(/^:(100\d+) \1 (\w+) (\w+) M\t(.+)$/gm)].filter(
      ([, , , , path]) => TEXT_FILE.test(path) && !NOT_WRITTEN_BY_HAND.test(path),
    );
    if (files.length === 0) continue;
    const [, , oldBlob, newBlob, path] = files[Number.parseInt(commit.slice(0, 6), 16) % files.length];
    let before, after;
    try {
      [before, after] = [git('cat-file', 'blob', oldBlob), git('cat-file', 'blob', newBlob)];
    } catch {
      continue; // A partial clone lacks its largest files.
    }
    // The forms below make their own CRLF, from files that have none.
    if (before === '' || /[\r\0\uFFFD]/.test(before + after)) continue;
    const diff = git('diff', '--no-color', '--no-ext-diff', '-U3', oldBlob, newBlob);
    const hunks = hunksOf(diff);
    const changed = hunks.flatMap(({ lines }) => lines).filter((line) => /^[-+]/.test(line));
    if (changed.length <= MAX_CHANGED_LINES) yield { commit, path, before, after, hunks };
  }
}

function hunksOf(diff) {
  return diff
    .split(/^(?=@@ )/m)
    .slice(1)
    .map((hunk) => {
      const [header, ...lines] = hunk.slice(0, -1).split('\n');
      return { start: Number(/\d+/.exec(header)[0]), lines };
    });
}
