/** Cairn as it was released, built from git history. */
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { cacheFolder, ROOT } from '../../scripts/lib/paths.mjs';

/** Resolves to the path of that commit's .vsix, which is built once and then cached. */
export async function releasedPackage(commit) {
  const cached = path.join(cacheFolder(), commit, 'cairn-chat.vsix');
  if (fs.existsSync(cached)) return cached;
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
