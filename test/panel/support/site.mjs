// Bundles the panel in memory and serves it on loopback, under the policy that it has in the editor.
import { once } from 'node:events';
import http from 'node:http';
import path from 'node:path';
import esbuild from 'esbuild';
import { PANEL_BUNDLES } from '../../../scripts/lib/bundles.mjs';
import { pageHtml } from '../../../src/editor/views/first-page.ts';
import { THEME_CSS } from './themes.mjs';

const PAGE = pageHtml({
  nonce: 'panel',
  styleSource: "'self'",
  styleAddress: '/panel.css',
  scriptAddress: '/main.js',
  bodyAttributes: 'class="vscode-dark"',
}).replace('</title>', '</title><link rel="stylesheet" href="/themes.css">');

const TYPES = { '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript' };

/** Resolves to `{ origin, files, close }`; `files` maps a URL path to its text. */
export async function servePanel() {
  const builds = PANEL_BUNDLES.map((options) => esbuild.build({ ...options, write: false }));
  const outputFiles = (await Promise.all(builds)).flatMap((result) => result.outputFiles);
  const files = new Map([
    ['/index.html', PAGE],
    ['/themes.css', THEME_CSS],
    ...outputFiles.map((file) => [`/${path.basename(file.path)}`, file.text]),
  ]);

  const server = http.createServer(({ url }, response) => {
    response.writeHead(files.has(url) ? 200 : 404, {
      'content-type': TYPES[path.extname(url)] ?? 'text/plain',
    });
    response.end(files.get(url));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    files,
    close: () => server.close().closeAllConnections(),
  };
}
