/** Replays a repository's commits as applied edits, and compares Why This Code? with git blame for each line that survives. */
import { execFileSync } from 'node:child_process';
import { Authors, plainLines } from '../../../src/history/authors.ts';
import { History } from '../../support/history.mjs';
import { printRows, share } from './recall.mjs';

const COMMITS = 200;
const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|[ch]|cpp|sh)$/;

/** One exchange for each commit, with one edit for each hunk and its three lines of context. A rename writes no line. */
function replay(git, commits) {
  const history = new History();
  const commitOf = new Map();
  const paths = new Set();
  for (const commit of commits) {
    const message = history.ask(commit);
    const reply = history.answer(message, 'Done.');
    commitOf.set(message, commit);
    for (const patch of git('diff', '--find-renames', '--no-color', `${commit}^`, commit).split(
      /^diff --git /m,
    )) {
      const path = /^\+\+\+ b\/(.*)/m.exec(patch)?.[1];
      if (!SOURCE_FILE.test(path ?? '')) continue;
      const side = (hunk, other) =>
        hunk
          .split('\n')
          .flatMap((line) =>
            line[0] === ' ' || (line[0] && !`${other}\\`.includes(line[0])) ? line.slice(1) : [],
          )
          .join('\n');
      const replacements = patch
        .split(/^@@.*\n/m)
        .slice(1)
        .map((hunk) => ({ oldText: side(hunk, '+'), newText: side(hunk, '-') }));
      const edit = history.add({ type: 'edit', message, reply, path, replacements, added: 0, removed: 0 });
      history.add({ type: 'edit-state', message, edits: [edit], state: 'applied' });
      paths.add(path);
    }
  }
  return { conversation: history.conversation, commitOf, paths };
}

function measure(repository) {
  const git = (...args) =>
    execFileSync('git', ['-C', repository, ...args], { maxBuffer: 1e9, stdio: 'pipe' }).toString();
  const commits = git('rev-list', '--first-parent', '--min-parents=1', `--max-count=${COMMITS}`, 'HEAD')
    .trim()
    .split('\n')
    .reverse();
  const { conversation, commitOf, paths } = replay(git, commits);
  const present = new Set(git('ls-tree', '-r', '--name-only', 'HEAD').split('\n'));
  const count = { surviving: 0, answeredSurviving: 0, answered: 0, right: 0, strict: 0 };
  for (const path of [...paths].filter((each) => present.has(each))) {
    const blameWith = (...flags) =>
      git('blame', '--first-parent', '-w', ...flags, '--line-porcelain', 'HEAD', '--', path);
    const commitsIn = (text) => text.match(/^[\da-f]{40}(?= \d)/gm) ?? [];
    const blame = blameWith('-M');
    // With -M, git also gives a copy of some lines to their first author, though the commit that added it is right.
    const [blamed, adding] = [blame, blameWith()].map(commitsIn);
    // The command also takes a file's earlier names from git.
    const authors = new Authors([path, ...new Set(blame.match(/(?<=^filename ).*/gm))]);
    authors.add('replay', conversation);
    const lines = plainLines(git('show', `HEAD:${path}`));
    blamed.forEach((commit, line) => {
      if (!lines[line]) return;
      const author = authors.of(lines, line, line);
      const survives = commits.includes(commit);
      count.surviving += survives;
      if (!author?.isSure) return;
      count.answered++;
      count.answeredSurviving += survives;
      count.right += [commit, adding[line]].includes(commitOf.get(author.exchange.id));
      count.strict += commitOf.get(author.exchange.id) === commit;
    });
  }
  return [
    `${repository
      .replace(/\/(repo|\.git)?\/?$/, '')
      .split('/')
      .at(-1)}, ${commits.length} commits`,
    share(count.right, count.answered),
    share(count.strict, count.answered),
    share(count.answeredSurviving, count.surviving),
  ];
}

export function printWhy(repositories) {
  printRows(
    'Why This Code?, from the edits alone (goal: right for 95%, answers for 80%)',
    ['right', 'by blame -M alone', 'answered'],
    repositories.map(measure),
  );
}
