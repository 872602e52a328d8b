/** Bundles the extension, its SDK client and the panel into dist/. With --watch, keeps doing so. */
import { mkdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import esbuild from 'esbuild';
import { noticesFor } from './lib/notices.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const watching = process.argv.includes('--watch');

const common = {
  absWorkingDir: root,
  bundle: true,
  minify: !watching,
  sourcemap: 'linked',
  metafile: true,
  legalComments: 'none',
  logLevel: watching ? 'info' : 'warning',
};

/** The SDK is a third of the host's code, so it stays in a file that is read on first use. */
const clientApart = {
  name: 'client-apart',
  setup(build) {
    build.onResolve({ filter: /^\.\/claude\/server$/ }, () => ({ path: './claude.js', external: true }));
  },
};

const bundles = [
  {
    ...common,
    entryPoints: { extension: 'src/extension.ts', claude: 'src/claude/server.ts' },
    outdir: 'dist',
    platform: 'node',
    target: 'node20',
    external: ['vscode'],
    supported: { 'dynamic-import': false },
    plugins: [clientApart],
  },
  {
    ...common,
    entryPoints: { main: 'src/webview/main.tsx' },
    outdir: 'dist/webview',
    format: 'esm',
    splitting: true,
    target: 'chrome120',
    loader: { '.svg': 'text' },
  },
  {
    ...common,
    entryPoints: { panel: 'media/styles/panel.css' },
    outdir: 'dist/webview',
    target: 'chrome120',
    loader: { '.svg': 'dataurl' },
  },
];

await rm(path.join(root, 'dist'), { recursive: true, force: true });
await mkdir(path.join(root, 'dist'));
if (watching) {
  for (const options of bundles) await (await esbuild.context(options)).watch();
} else {
  const results = await Promise.all(bundles.map((options) => esbuild.build(options)));
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  await writeFile(path.join(root, 'dist', 'THIRD-PARTY-NOTICES.txt'), await noticesFor(root, inputs));
}
