/** Cairn as it was released, built from git history. */
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { cacheFolder, ROOT } from '../../scripts/lib/paths.mjs';

/** A shallow clone lacks old commits. A server gives one out only by its full hash. */
function ensureCommit(commit) {
  const git = (...args) => spawnSync('git', args, { cwd: ROOT, timeout: 60_000 }).status === 0;
  if (git('cat-file', '-e', commit) || git('fetch', '--depth=1', 'origin', commit)) return;
  throw new Error(
    `This test builds commit ${commit}, which is not here and could not be fetched from origin. ` +
      'Run "git fetch --unshallow", or use a full clone.',
  );
}

/** Resolves to the path of that commit's .vsix, which is built once and then cached. */
export async function releasedPackage(commit) {
  const cached = path.join(cacheFolder(), commit, 'cairn-chat.vsix');
  if (fs.existsSync(cached)) return cached;
  ensureCommit(commit);
  const cwd = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'cairn-release-')));
  try {
    execFileSync('git', ['archive', '--output', path.join(cwd, 'source.tar'), commit], { cwd: ROOT });
    execFileSync('tar', ['-xf', 'source.tar'], { cwd });
    fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(cwd, 'node_modules'), 'junction');
    execFileSync(process.execPath, ['scripts/build.mjs'], { cwd });
    const { createVSIX } = await import('@vscode/vsce');
    const packagePath = `${cached}.${process.pid}`;
    fs.mkdirSync(path.dirname(cached), { recursive: true });
    const withoutRepository = { allowMissingRepository: true, rewriteRelativeLinks: false };
    await createVSIX({ cwd, packagePath, dependencies: false, ...withoutRepository });
    fs.renameSync(packagePath, cached);
    return cached;
  } finally {
    fs.rmSync(cwd, { recursive: true, force: true });
  }
}
