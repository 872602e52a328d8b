// What goes into dist/, as esbuild's options.
import { ROOT } from './paths.mjs';

/** Each provider's bundle, by its entry under src/providers. */
const PROVIDERS = {
  'anthropic/server': 'claude',
  'anthropic/clouds/bedrock': 'bedrock',
  'anthropic/clouds/vertex': 'vertex',
  'anthropic/clouds/foundry': 'foundry',
  'openai/server': 'openai',
  'vscode-lm/server': 'vscode-lm',
};
const eachProvider = (toEntry) => Object.fromEntries(Object.entries(PROVIDERS).map(toEntry));

/** Dynamic imports that stay files of their own, and are read on first use. */
const APART = {
  './wiring': './wiring.js',
  ...eachProvider(([entry, name]) => [`./${entry}`, `./${name}.js`]),
  './history': './history.js',
  './highlight': './highlight.js',
  './diagram': './diagram.js',
  './formula': './formula.js',
};

const keepApart = {
  name: 'keep-apart',
  setup(build) {
    build.onResolve({ filter: /^\.\// }, ({ path, kind }) =>
      kind === 'dynamic-import' && APART[path] ? { path: APART[path], external: true } : undefined,
    );
  },
};

/** Whatever imports the base SDK gets it from sdk.js. */
const shareSdk = {
  name: 'share-sdk',
  setup(build) {
    build.onResolve({ filter: /^@anthropic-ai\/sdk(\/|$)/ }, ({ importer }) =>
      /anthropic[\\/]sdk\.ts$|@anthropic-ai[\\/]sdk[\\/]/.test(importer)
        ? undefined
        : { path: './sdk.js', external: true },
    );
  },
};

const common = {
  absWorkingDir: ROOT,
  bundle: true,
  minify: true,
  legalComments: 'none',
  plugins: [keepApart],
};
const browser = { ...common, outdir: 'dist/webview', format: 'esm', target: 'chrome120' };

export const HOST_BUNDLE = {
  ...common,
  entryPoints: {
    extension: 'src/extension.ts',
    wiring: 'src/wiring.ts',
    worker: 'src/worker.ts',
    mcp: 'src/mcp/main.ts',
    sdk: 'src/providers/anthropic/sdk.ts',
    ...eachProvider(([entry, name]) => [name, `src/providers/${entry}.ts`]),
  },
  plugins: [keepApart, shareSdk],
  // The AWS packages shed their unused clients only in this form.
  mainFields: ['module', 'main'],
  outdir: 'dist',
  platform: 'node',
  target: 'node20',
  external: ['vscode'],
  supported: { 'dynamic-import': false },
};

/** What loads on first use is built alone, since shared code would be a second file for the panel to wait for. */
export const PANEL_BUNDLES = [
  {
    ...browser,
    entryPoints: { main: 'src/webview/main.tsx', panel: 'media/styles/panel.css' },
    loader: { '.svg': 'dataurl' },
    alias: { entities: './src/webview/markdown/entities.ts' },
  },
  { ...browser, entryPoints: { highlight: 'src/webview/markdown/highlight.ts' }, splitting: true },
  {
    ...browser,
    entryPoints: {
      history: 'src/webview/history/history.tsx',
      diagram: 'src/webview/markdown/drawing/diagram.ts',
      formula: 'src/webview/markdown/drawing/formula.ts',
    },
    loader: { '.css': 'text' },
  },
];
