// The editor's own proxy setting, with a proxy that leads only to the stand-in.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { journey, moveTo } from '../support/journey.mjs';

/** Tunnels every connection to `port` on this machine, and notes where each was meant to go. */
async function startProxy(port) {
  const targets = [];
  const server = http.createServer().on('connect', (request, client) => {
    targets.push(request.url);
    const upstream = net.connect(port, '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    for (const socket of [client, upstream]) socket.on('error', () => socket.destroy());
    client.pipe(upstream).pipe(client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, targets, close: () => server.close() };
}

describe('A proxy in the editor', () => {
  const scene = journey();
  let proxy;
  after(() => proxy?.close());

  it('carries the request when http.proxy is set', async () => {
    const { port } = new URL(scene.api.url);
    proxy = await startProxy(port);
    // The editor never sends 127.0.0.1 through a proxy. At this address the stand-in does not listen.
    const target = `127.0.0.2:${port}`;
    await scene.editor.changeSettings({ 'http.proxy': proxy.url, 'cairn.baseUrl': `http://${target}` });
    await moveTo(scene, scene.window.folder);

    await scene.user.say('Through the proxy?', 'All the way.');
    await scene.user.replies.filter({ hasText: 'All the way.' }).waitFor();
    assert.deepEqual([...new Set(proxy.targets)], [target]);
  });
});
