import path from 'node:path';
import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** What each folder of src may import besides itself. Imports point inward; adapters never meet. */
const LAYERS = {
  core: { folders: [], packages: ['valibot', '@valibot/to-json-schema', 'diff'] },
  protocol: { folders: ['core'], packages: ['valibot'] },
  history: {
    folders: ['core', 'disk'],
    packages: ['valibot', 'yauzl', 'jsonc-parser', 'image-dimensions', 'node:'],
  },
  jobs: { folders: ['core', 'history'], packages: ['node:'] },
  mcp: { folders: ['core', 'disk', 'history', 'chat'], packages: ['@modelcontextprotocol/sdk', 'node:'] },
  chat: { folders: ['core', 'protocol', 'history'], packages: ['valibot'] },
  providers: {
    folders: ['core', 'chat'],
    packages: [
      'valibot',
      '@anthropic-ai/',
      '@aws-sdk/credential-providers',
      'google-auth-library',
      'eventsource-parser',
      'vscode',
      'node:',
    ],
  },
  disk: { folders: ['core'], packages: ['env-paths', 'valibot', 'node:'] },
  storage: { folders: ['core', 'chat', 'disk', 'history'], packages: ['valibot', 'node:'] },
  workspace: { folders: ['core', 'chat', 'disk'], packages: ['valibot', 'ignore', 'picomatch', 'node:'] },
  editor: {
    folders: ['core', 'protocol', 'chat', 'disk', 'history'],
    packages: ['valibot', 'vscode', 'node:'],
  },
  webview: {
    folders: ['core', 'protocol'],
    packages: [
      'valibot',
      'preact',
      '@preact/',
      'markdown-it',
      'lowlight',
      'highlight.js',
      'beautiful-mermaid',
      'temml',
      '@vscode/codicons',
    ],
  },
};

/** Inside these layers, a folder may import only from those before it, and from the layer's loose files. */
const FOLDER_ORDER = {
  core: 'words secrets terminal edits conversation model recall prompt trim advice handoff export'.split(' '),
  chat: 'ports recording memory edits tools models reply handoff session history view'.split(' '),
};

function layerPatterns(layer) {
  const { folders, packages } = LAYERS[layer];
  const foreign = Object.keys(LAYERS).filter((other) => other !== layer && !folders.includes(other));
  return [
    {
      regex: `^(\\.\\./)+(${[...foreign, 'extension', 'wiring'].join('|')})(/|$)`,
      message: `${layer} may import only from: ${[layer, ...folders].join(', ')}.`,
    },
    {
      regex: `^(?!\\.|${packages.join('|')})`,
      message: `${layer} may use only these packages: ${packages.join(', ')}.`,
    },
  ];
}

const layerRules = Object.keys(LAYERS).map((layer) => ({
  files: [`src/${layer}/**`],
  rules: { 'no-restricted-imports': ['error', { patterns: layerPatterns(layer) }] },
}));

/** The loose files of `core` come first. That of `chat` puts the chat together, and comes last. */
function placeOf(file) {
  const [layer, folder, ...rest] = path.relative(path.join(import.meta.dirname, 'src'), file).split(path.sep);
  const loose = layer === 'core' ? -1 : Infinity;
  return {
    layer,
    folder,
    isListed: rest.length === 0 || FOLDER_ORDER[layer]?.includes(folder),
    rank: rest.length > 0 ? FOLDER_ORDER[layer]?.indexOf(folder) : loose,
  };
}

const folderOrder = {
  create(context) {
    const own = placeOf(context.filename);
    const check = ({ source }) => {
      if (!source?.value?.startsWith('.')) return;
      const other = placeOf(path.resolve(path.dirname(context.filename), source.value));
      if (other.layer === own.layer && other.rank > own.rank)
        context.report({
          node: source,
          message: `${own.folder} comes before ${other.folder}, so it may not import from it.`,
        });
    };
    return {
      Program: (node) =>
        own.isListed || context.report({ node, message: `Give ${own.folder} its place in FOLDER_ORDER.` }),
      'ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration': check,
    };
  },
};

const PURITY = 'The core is pure: take this as an argument.';

export default tseslint.config(
  { ignores: ['dist/', 'test-results/', '.vscode-test/', 'test/fixtures/'] },
  js.configs.recommended,
  { files: ['**/*.{mjs,cjs,js}'], languageOptions: { globals: globals.node } },
  // These tests also hold functions that run in the page.
  { files: ['test/**'], languageOptions: { globals: { ...globals.mocha, ...globals.browser } } },
  {
    files: ['src/**/*.{ts,tsx}'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': ['error', { checkThenables: true }],
      '@typescript-eslint/no-non-null-assertion': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  layerRules,
  {
    files: ['src/core/**', 'src/chat/**'],
    plugins: { cairn: { rules: { 'folder-order': folderOrder } } },
    rules: { 'cairn/folder-order': 'error' },
  },
  {
    files: ['src/core/**'],
    rules: {
      'no-restricted-globals': [
        'error',
        ...['process', 'Buffer', 'crypto', 'performance', 'fetch', 'setTimeout', 'setInterval'].map(
          (name) => ({
            name,
            message: PURITY,
          }),
        ),
      ],
      'no-restricted-properties': [
        'error',
        { object: 'Date', property: 'now', message: PURITY },
        { object: 'Math', property: 'random', message: PURITY },
      ],
    },
  },
);
