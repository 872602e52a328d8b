/** The look-up, the store and the worker, bundled as they ship. Under tsx each import is a getter, which slows tight loops. */
import { createRequire } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const MODULES = ['chat/memory/look-up', 'storage/store'];

export async function bundledLookUp(folder) {
  const outfile = path.join(folder, 'look-up.cjs');
  const contents = MODULES.map((name) => `export * from './${name}';`).join('\n');
  const resolveDir = fileURLToPath(new URL('../../../src', import.meta.url));
  await build({ stdin: { contents, resolveDir }, bundle: true, platform: 'node', outfile });
  return createRequire(import.meta.url)(outfile);
}
