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

const layerRules = Object.entries(LAYERS).map(([layer, { folders, packages }]) => {
  const foreign = Object.keys(LAYERS).filter((other) => other !== layer && !folders.includes(other));
  const patterns = [
    {
      regex: `^(\\.\\./)+(${[...foreign, 'extension', 'wiring'].join('|')})(/|$)`,
      message: `${layer} may import only from: ${[layer, ...folders].join(', ')}.`,
    },
    {
      regex: `^(?!\\.|${packages.join('|')})`,
      message: `${layer} may use only these packages: ${packages.join(', ')}.`,
    },
  ];
  return { files: [`src/${layer}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
});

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
