import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { RepositoryWatcher } from '../../../src/editor/watchers/repository-watcher.ts';

describe('watching repositories', () => {
  let root, repo, watchers;

  function gitIn(cwd, ...args) {
    const env = { PATH: process.env.PATH, HOME: root, GIT_CONFIG_NOSYSTEM: '1', GIT_EDITOR: 'true' };
    return execFileSync('git', args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
  }
  const git = (...args) => gitIn(repo, ...args);

  function commit(subject, { cwd = repo, file = subject } = {}) {
    writeFileSync(join(cwd, file), subject);
    gitIn(cwd, 'add', '--', file);
    gitIn(cwd, 'commit', '-m', subject);
  }

  function create(name) {
    gitIn(root, 'init', '-b', 'main', name);
    commit('First', { cwd: join(root, name) });
    return join(root, name);
  }

  /** `news()` gives what was reported since it was last called. */
  async function watch(...folders) {
    const events = [];
    const waiting = [];
    const watcher = new RepositoryWatcher(
      () => folders,
      (event) => {
        events.push(event);
        waiting.shift()?.(event);
      },
    );
    watchers.push(watcher);
    await watcher.check();
    const news = async () => {
      await watcher.check();
      return events.splice(0).map((event) => `${event.kind} ${event.subject ?? event.name}`);
    };
    return { news, watcher, next: () => new Promise((resolve) => waiting.push(resolve)) };
  }

  beforeEach(() => {
    root = mkdtempSync(join(tmpdir(), 'cairn git '));
    const config = '[user]\nname = Test\nemail = test@example.com\n[protocol "file"]\nallow = always\n';
    writeFileSync(join(root, '.gitconfig'), config);
    repo = create('repo');
    watchers = [];
  });

  afterEach(() => {
    for (const watcher of watchers) watcher.dispose();
    rmSync(root, { recursive: true, force: true });
  });

  it('reports a commit unasked, with the same key in two windows', async () => {
    const windows = [await watch(repo), await watch(repo)];
    const events = Promise.all(windows.map(({ next }) => next()));
    commit('Add 東京', { file: 'a' });
    const expected = {
      kind: 'commit',
      key: `commit-${git('rev-parse', 'HEAD').trim()}`,
      subject: 'Add 東京',
    };
    assert.deepEqual(await events, [expected, expected]);
  });

  it('is quiet at start-up, and on amend, reset, stash and checkouts that switch no branch', async () => {
    commit('Second');
    git('tag', 'v1');
    const { news } = await watch(repo);
    git('commit', '--amend', '-m', 'Amended');
    git('reset', '--hard', 'HEAD~1');
    writeFileSync(join(repo, 'First'), 'changed');
    git('stash');
    git('stash', 'pop');
    git('checkout', '--', 'First');
    for (const target of ['main', 'v1', 'HEAD~1', 'main']) git('checkout', target);
    assert.deepEqual(await news(), []);
  });

  it('reports switches, to packed branches too, and a merge only if it makes a commit', async () => {
    const { news } = await watch(repo);
    git('switch', '-c', 'feature/csv');
    commit('Side');
    git('pack-refs', '--all');
    git('switch', 'main');
    assert.deepEqual(await news(), ['branch feature/csv', 'commit Side', 'branch main']);
    git('merge', '--ff-only', 'feature/csv');
    git('reset', '--hard', 'HEAD~1');
    git('merge', '--no-ff', 'feature/csv');
    assert.deepEqual(await news(), ['commit Merge feature/csv']);
  });

  for (const pace of ['at once', 'step by step']) {
    it(`is quiet through a rebase with a conflict, seen ${pace}`, async () => {
      git('branch', 'side');
      commit('Ours', { file: 'First' });
      git('switch', 'side');
      commit('Theirs', { file: 'First' });
      const { news } = await watch(repo);
      const steps = [
        () => assert.throws(() => git('rebase', 'main')),
        () => commit('Resolved', { file: 'First' }),
        () => git('rebase', '--continue'),
      ];
      for (const step of steps) {
        step();
        if (pace === 'step by step') assert.deepEqual(await news(), []);
      }
      commit('After');
      assert.deepEqual(await news(), ['commit After']);
    });
  }

  it('reports a commit that a rebase follows at once', async () => {
    const { news } = await watch(repo);
    commit('Second');
    git('rebase', '--force-rebase', 'HEAD~1');
    assert.deepEqual(await news(), ['commit Second']);
  });

  it('is quiet through a bisect', async () => {
    for (const subject of ['B', 'C', 'D']) commit(subject);
    const { news } = await watch(repo);
    git('bisect', 'start', 'HEAD', 'HEAD~3');
    git('bisect', 'good');
    git('bisect', 'reset');
    assert.deepEqual(await news(), []);
  });

  it('is quiet on fetch and on every kind of pull', async () => {
    git('clone', '.', '../clone');
    const clone = join(root, 'clone');
    commit('Upstream');
    const { news } = await watch(clone);
    gitIn(clone, 'fetch');
    gitIn(clone, 'pull', '--ff-only');
    for (const way of ['--rebase', '--no-rebase']) {
      commit(`Remote${way}`);
      commit(`Local${way}`, { cwd: clone });
      gitIn(clone, 'pull', way);
      assert.deepEqual(await news(), [`commit Local${way}`]);
    }
  });

  it('follows worktrees, submodules and folders inside a repository, each once', async () => {
    git('submodule', 'add', create('library'), 'module');
    git('worktree', 'add', '../tree');
    const [inside, module, tree] = [join(repo, 'src'), join(repo, 'module'), join(root, 'tree')];
    mkdirSync(inside);
    const { news } = await watch(inside, join(repo, 'gone'), module, tree);
    commit('Outer');
    commit('Module', { cwd: module });
    gitIn(tree, 'switch', '-c', 'other');
    assert.deepEqual((await news()).sort(), ['branch other', 'commit Module', 'commit Outer']);
  });

  it('reports the first commit of a repository that is created later', async () => {
    const { news } = await watch(join(root, 'later'));
    create('later');
    assert.deepEqual(await news(), ['commit First']);
  });

  it('repeats nothing and goes on when the reflog is rewritten', async () => {
    const { news } = await watch(repo);
    commit('Second');
    assert.deepEqual(await news(), ['commit Second']);
    git('reflog', 'delete', 'HEAD@{1}');
    assert.deepEqual(await news(), []);
    git('reflog', 'expire', '--expire=all', '--all');
    commit('Third');
    assert.deepEqual(await news(), ['commit Third']);
  });

  it('is quiet once disposed', async () => {
    const { news, watcher } = await watch(repo);
    watcher.dispose();
    commit('Second');
    assert.deepEqual(await news(), []);
  });
});
