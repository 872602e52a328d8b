/** Builds Cairn and writes cairn-chat.vsix. */
import path from 'node:path';
import { ensureDependencies } from './lib/dependencies.mjs';
import { main } from './lib/main.mjs';
import { ROOT, VSIX } from './lib/paths.mjs';
import { exitCodeOf } from './lib/programs.mjs';

const VSCE = path.join(ROOT, 'node_modules', '@vscode', 'vsce', 'vsce');

await main(async () => {
  await ensureDependencies();
  // In a terminal, vsce would stop for an answer after each warning. Its warnings still show, on stderr.
  const stdio = ['ignore', 'ignore', 'inherit'];
  const code = await exitCodeOf(process.execPath, [VSCE, 'package', '--out', VSIX], { stdio });
  if (code === 0) console.log(`Packaged ${VSIX}`);
  return code;
});
