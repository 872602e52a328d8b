/** Builds Cairn and writes cairn-chat.vsix. */
import path from 'node:path';
import { ensureDependencies } from './lib/dependencies.mjs';
import { main } from './lib/main.mjs';
import { ROOT, VSIX } from './lib/paths.mjs';
import { exitCodeOf } from './lib/programs.mjs';

await main(async () => {
  await ensureDependencies();
  const built = await exitCodeOf(process.execPath, [path.join(ROOT, 'scripts', 'build.mjs')]);
  if (built !== 0) return built;
  const { createVSIX } = await import('@vscode/vsce');
  // The project has no public address yet, to which the README's links could be rewritten.
  const withoutRepository = { allowMissingRepository: true, rewriteRelativeLinks: false };
  await createVSIX({ cwd: ROOT, packagePath: VSIX, dependencies: false, ...withoutRepository });
  return 0;
});
