// Bundles the panel in memory and serves it on loopback, under the policy that it has in the editor.
import { once } from 'node:events';
import http from 'node:http';
import path from 'node:path';
import esbuild from 'esbuild';
import { PANEL_BUNDLES } from '../../../scripts/lib/bundles.mjs';
import { THEME_CSS } from './themes.mjs';

const POLICY =
  "default-src 'none'; script-src 'nonce-panel' 'strict-dynamic'; style-src 'self'; img-src data:";

const PAGE = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="${POLICY}" />
    <title>Cairn</title>
    <link rel="stylesheet" href="/themes.css" />
    <link rel="stylesheet" href="/panel.css" />
  </head>
  <body class="vscode-dark">
    <div id="root"></div>
    <script type="module" nonce="panel" src="/main.js"></script>
  </body>
</html>`;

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
