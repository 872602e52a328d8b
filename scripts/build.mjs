/** Bundles the extension and the panel into dist/. With --watch, keeps doing so. */
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import esbuild from 'esbuild';
import { HOST_BUNDLE, PANEL_BUNDLES } from './lib/bundles.mjs';
import { listingOf } from './lib/listing.mjs';
import { noticesFor } from './lib/notices.mjs';
import { ROOT } from './lib/paths.mjs';

const watching = process.argv.includes('--watch');
const bundles = [HOST_BUNDLE, ...PANEL_BUNDLES].map((options) => ({
  ...options,
  minify: !watching,
  sourcemap: 'linked',
  metafile: true,
  logLevel: watching ? 'info' : 'warning',
}));

await rm(path.join(ROOT, 'dist'), { recursive: true, force: true });
await mkdir(path.join(ROOT, 'dist'));
if (watching) {
  for (const options of bundles) await (await esbuild.context(options)).watch();
} else {
  const results = await Promise.all(bundles.map((options) => esbuild.build(options)));
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  await writeFile(path.join(ROOT, 'dist', 'THIRD-PARTY-NOTICES.txt'), await noticesFor(ROOT, inputs));
  const read = (name) => readFile(path.join(ROOT, name), 'utf8');
  const listing = listingOf(await read('README.md'), JSON.parse(await read('package.json')));
  await writeFile(path.join(ROOT, 'dist', 'README.md'), listing);
}
