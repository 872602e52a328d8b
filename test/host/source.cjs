// Loads a source file in the extension host, where its `vscode` is the real one.
const path = require('node:path');
const { buildSync } = require('esbuild');

exports.loadSource = function loadSource(file) {
  const { outputFiles } = buildSync({
    entryPoints: [path.join(__dirname, '..', '..', 'src', file)],
    bundle: true,
    platform: 'node',
    external: ['vscode'],
    write: false,
  });
  const loaded = { exports: {} };
  new Function('module', 'require', outputFiles[0].text)(loaded, require);
  return loaded.exports;
};
