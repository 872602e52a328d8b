// What the .vsix holds.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { ROOT, VSIX } from '../../scripts/lib/paths.mjs';

/** Reads the zip file's central directory, which the record at its end points to. */
function namesIn(zip) {
  const end = zip.lastIndexOf('PK\x05\x06');
  const names = [];
  for (let at = zip.readUInt32LE(end + 16); at < end;) {
    const [name, extra, comment] = [28, 30, 32].map((field) => zip.readUInt16LE(at + field));
    names.push(zip.toString('utf8', at + 46, at + 46 + name));
    at += 46 + name + extra + comment;
  }
  return names;
}

describe('The package', () => {
  it('is under 2 MB', () => {
    const { size } = fs.statSync(VSIX);
    assert.ok(size < 2_000_000, `${size} bytes`);
  });

  it('gives the licence of each drawing library, and where to get the source of the layout engine', () => {
    const notices = fs.readFileSync(path.join(ROOT, 'dist', 'THIRD-PARTY-NOTICES.txt'), 'utf8');
    assert.match(notices, /^beautiful-mermaid \S+ \(MIT\)/m);
    assert.match(notices, /^temml \S+ \(MIT\)/m);
    assert.match(
      notices,
      /^elkjs \S+ \(EPL-2.0\).*\n.*github.com\/kieler\/elkjs.*\s+# Eclipse Public License/m,
    );
  });

  it('holds the bundles and their notices, and no demo, test, source or map', () => {
    const names = namesIn(fs.readFileSync(VSIX));
    for (const name of [
      'extension.js',
      'wiring.js',
      'worker.js',
      'mcp.js',
      ...['sdk', 'claude', 'bedrock', 'vertex', 'foundry', 'openai', 'vscode-lm'].map((name) => `${name}.js`),
      'webview/main.js',
      'webview/history.js',
      'webview/diagram.js',
      'webview/formula.js',
      'THIRD-PARTY-NOTICES.txt',
    ]) {
      assert.ok(names.includes(`extension/dist/${name}`), name);
    }
    const strays = names.filter((name) => /demo|\btests?\b|\/(src|scripts|node_modules)\/|\.map$/.test(name));
    assert.deepEqual(strays, []);
  });
});
