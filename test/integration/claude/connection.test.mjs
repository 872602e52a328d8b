import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createServer, send, useStandIns } from './requests.mjs';

describe('the connection', () => {
  const start = useStandIns();
  /** Only a plain loopback address does without `fetch`. */
  const overTls = createServer({ baseUrl: 'https://127.0.0.1:8443' });
  const { env } = process;
  const { fetch } = globalThis;
  afterEach(() => {
    process.env = env;
    globalThis.fetch = fetch;
  });

  it('carries the key as a bearer token, and nothing about the machine', async () => {
    const { api, ask } = await start({ key: 'sk-test' });
    await ask();
    const { headers } = api.requests[0];
    assert.equal(headers.authorization, 'Bearer sk-test');
    assert.deepEqual(
      Object.keys(headers).filter((name) => name.startsWith('x-')),
      [],
    );
  });

  it('carries no Authorization header without a key', async () => {
    const { api, ask, server } = await start();
    await ask();
    await server.listModels();
    for (const { headers } of [api.requests[0], api.otherRequests[0]])
      assert.equal('authorization' in headers, false);
  });

  it('keeps the path of a gateway', async () => {
    const { api } = await start();
    await send(createServer({ baseUrl: `${api.url}/anthropic` }));
    assert.equal(api.otherRequests[0].path, '/anthropic/v1/messages');
  });

  for (const key of ['sk-test', undefined]) {
    it(`is not changed by ANTHROPIC_* variables or profiles, ${key ? 'with' : 'without'} a key`, async () => {
      const { api, ask } = await start({ key });
      const { api: elsewhere } = await start();
      await ask();

      const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'cairn-profile-'));
      fs.mkdirSync(path.join(folder, 'configs'));
      fs.writeFileSync(
        path.join(folder, 'configs', 'work.json'),
        JSON.stringify({ base_url: elsewhere.url }),
      );
      process.env = {
        ANTHROPIC_API_KEY: 'ambient',
        ANTHROPIC_AUTH_TOKEN: 'ambient',
        ANTHROPIC_BASE_URL: elsewhere.url,
        ANTHROPIC_CONFIG_DIR: folder,
        ANTHROPIC_PROFILE: 'work',
        ANTHROPIC_CUSTOM_HEADERS:
          'Authorization: Bearer a\nx-api-key: a\nanthropic-version: 1\nnot a name: a',
      };
      await send(createServer({ baseUrl: api.url, key }));
      fs.rmSync(folder, { recursive: true });

      assert.deepEqual(api.requests[1].headers, api.requests[0].headers);
      assert.deepEqual([...elsewhere.requests, ...elsewhere.otherRequests], []);
    });
  }

  it('uses the global fetch of the moment', async () => {
    const { api } = await start();
    const seen = [];
    globalThis.fetch = (url, init) => {
      seen.push(url);
      return fetch(`${api.url}/v1/messages`, init);
    };
    assert.equal((await send(overTls)).outcome.kind, 'done');
    assert.deepEqual(seen, ['https://127.0.0.1:8443/v1/messages']);
  });

  it('takes a host that cannot be reached in time for a network failure, not for silence', async () => {
    const cause = new AggregateError([Object.assign(new Error('connect timed out'), { code: 'ETIMEDOUT' })]);
    globalThis.fetch = () => Promise.reject(new TypeError('fetch failed', { cause }));
    const { kind, detail } = (await send(overTls)).outcome.failure;
    assert.equal(kind, 'network');
    assert.match(detail, /^Connecting to 127.* timed out/);
  });

  for (const [fields, expected] of [
    [{ code: 'ECONNREFUSED', port: 3128 }, /^The proxy on port 3128 refused/],
    [{ code: 'ENOTFOUND', hostname: 'gateway.invalid' }, /gateway.invalid could not be looked up/],
    [{ code: 'EHOSTUNREACH' }, /no route/],
    [{ message: 'Proxy response (403) !== 200 when HTTP Tunneling' }, /^The proxy opened no connection/],
  ]) {
    it(`puts ${fields.code ?? 'a refused tunnel'} in plain words`, async () => {
      const cause = Object.assign(new Error('raw'), fields);
      globalThis.fetch = () => Promise.reject(new TypeError('fetch failed', { cause }));
      assert.match((await send(overTls)).outcome.failure.detail, expected);
    });
  }
});
