/** Cairn as it was first released, built from git history: the last code that wrote version 1 of the formats. */
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import esbuild from 'esbuild';
import { cacheFolder, ROOT } from '../../scripts/lib/paths.mjs';

const COMMIT = '5e687db';

/** Gives the path of `name` in the cache. If it is not there, `build` makes it in a copy of that commit. */
async function built(name, build) {
  const cached = path.join(cacheFolder(), COMMIT, name);
  if (fs.existsSync(cached)) return cached;
  const source = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'cairn-first-release-')));
  try {
    execFileSync('git', ['archive', '--output', path.join(source, 'source.tar'), COMMIT], { cwd: ROOT });
    execFileSync('tar', ['-xf', 'source.tar'], { cwd: source });
    fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(source, 'node_modules'), 'junction');
    await build(source, path.join(source, name));
    fs.mkdirSync(path.dirname(cached), { recursive: true });
    fs.copyFileSync(path.join(source, name), `${cached}.${process.pid}`);
    fs.renameSync(`${cached}.${process.pid}`, cached);
    return cached;
  } finally {
    fs.rmSync(source, { recursive: true, force: true });
  }
}

/** Resolves to its `createStore`. */
export async function firstReleaseStore() {
  const bundle = await built('store.mjs', (source, outfile) =>
    esbuild.build({
      entryPoints: [path.join(source, 'src/storage/store.ts')],
      outfile,
      bundle: true,
      platform: 'node',
      format: 'esm',
    }),
  );
  return (await import(pathToFileURL(bundle))).createStore;
}

/** Resolves to the path of its .vsix. */
export function firstReleasePackage() {
  return built('cairn-chat.vsix', async (cwd, packagePath) => {
    execFileSync(process.execPath, ['scripts/build.mjs'], { cwd });
    const { createVSIX } = await import('@vscode/vsce');
    const withoutRepository = { allowMissingRepository: true, rewriteRelativeLinks: false };
    await createVSIX({ cwd, packagePath, dependencies: false, ...withoutRepository });
  });
}
