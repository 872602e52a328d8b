import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { createServer, useStandIns } from './requests.mjs';

describe("a server's models", () => {
  const start = useStandIns();

  async function withPlainServer(listener, options, use) {
    const plain = http.createServer(listener).listen(0, '127.0.0.1');
    await once(plain, 'listening');
    try {
      await use(createServer({ baseUrl: `http://127.0.0.1:${plain.address().port}` }, options));
    } finally {
      plain.close().closeAllConnections();
    }
  }

  it('are listed across pages', async () => {
    const ids = ['a', 'b', 'c', 'd', 'e'];
    const { api, server } = await start({ models: ids.map((id) => ({ id })), pageSize: 2 });
    assert.deepEqual(
      (await server.listModels()).value.map((model) => model.id),
      ids,
    );
    assert.equal(api.otherRequests.length, 3);
  });

  it('are described with their limits and abilities', async () => {
    const { server } = await start();
    const described = async (id) => (await server.describeModel(id)).value;
    assert.deepEqual(await described('claude-sonnet-5-6'), {
      id: 'claude-sonnet-5-6',
      name: 'Claude Sonnet 5.6',
      window: 1_000_000,
      maxOutput: 128_000,
      adaptiveThinking: true,
      efforts: ['low', 'medium', 'high', 'xhigh', 'max'],
      images: true,
    });
    const { adaptiveThinking, efforts } = await described('claude-haiku-4-5');
    assert.deepEqual([adaptiveThinking, efforts], [false, []]);
    assert.equal((await described('text-only')).images, false);
    assert.deepEqual(await described('null-limits'), { id: 'null-limits', name: 'Null Limits' });
  });

  it('do not include one that the server says it lacks', async () => {
    const { server } = await start();
    assert.equal((await server.describeModel('claude-unknown')).failure.kind, 'not-found');
  });

  it('are not shown to a wrong key', async () => {
    const { api } = await start({ key: 'right' });
    const server = createServer({ baseUrl: api.url, key: 'wrong' });
    assert.equal((await server.listModels()).failure.kind, 'auth');
    assert.equal((await server.describeModel('claude-sonnet-5-6')).failure.kind, 'auth');
  });

  it('have the window that llama.cpp was started with, under any name', async () => {
    const { server } = await start({ dialect: 'llama.cpp' });
    assert.deepEqual((await server.describeModel('any')).value, { id: 'any', window: 8192, images: false });
  });

  it('are listed by llama.cpp for any key, but described only for the right one', async () => {
    const { api } = await start({ dialect: 'llama.cpp', key: 'right' });
    const server = createServer({ baseUrl: api.url, key: 'wrong' });
    assert.deepEqual((await server.listModels()).value, [{ id: 'local-model', window: 8192 }]);
    assert.equal((await server.describeModel('local-model')).failure.kind, 'auth');
  });

  it('are bare ids on Ollama', async () => {
    const id = 'library/qwen:0.5b';
    const { server } = await start({ dialect: 'ollama', models: [{ id }] });
    assert.deepEqual((await server.listModels()).value, [{ id }]);
    assert.deepEqual((await server.describeModel(id)).value, { id });
    assert.deepEqual((await server.describeModel('other')).value, { id: 'other' });
  });

  for (const dialect of ['anthropic', 'llama.cpp', 'ollama']) {
    it(`are described by id alone when a server like ${dialect} has no list`, async () => {
      const { server } = await start({ dialect, listsModels: false });
      assert.deepEqual(await server.describeModel('m'), { ok: true, value: { id: 'm' } });
      assert.equal((await server.listModels()).failure.status, 404);
    });
  }

  it('are not read out of a web page', async () => {
    const page = (_, response) => response.setHeader('content-type', 'text/html').end('<h1>Hi</h1>');
    await withPlainServer(page, {}, async (server) => {
      assert.equal((await server.listModels()).failure.kind, 'not-messages-api');
    });
  });

  it('are listed once by a server that always claims to have more', async () => {
    const body = JSON.stringify({ data: [{ id: 'm' }], has_more: true, last_id: 'm' });
    const endless = (_, response) => response.setHeader('content-type', 'application/json').end(body);
    await withPlainServer(endless, {}, async (server) => {
      assert.deepEqual((await server.listModels()).value, [{ id: 'm' }]);
    });
  });

  it('are not waited for without end', async () => {
    const stall = (_, response) => response.setHeader('content-type', 'application/json').write('{');
    await withPlainServer(stall, { idleTimeoutMs: 50 }, async (server) => {
      assert.equal((await server.listModels()).failure.kind, 'silent');
      assert.equal((await server.describeModel('m')).failure.kind, 'silent');
    });
  });

  it('are not asked for once the caller has stopped', async () => {
    const { api, server } = await start();
    assert.equal((await server.describeModel('claude-sonnet-5-6', AbortSignal.abort())).ok, false);
    assert.deepEqual(api.otherRequests, []);
  });
});
