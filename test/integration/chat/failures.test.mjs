import assert from 'node:assert/strict';
import { blocksOf, chatScene, turnsOf } from '../../support/chat-scene.mjs';
import { startStandIn, untrustedCertificate } from '../../support/stand-in/index.mjs';

const RETRY = { type: 'action', action: 'retry' };
const labels = ({ buttons }) => buttons.map(({ label }) => label);

describe('a failed request', () => {
  const scene = chatScene();

  const passing = {
    429: { status: 429 },
    500: { status: 500 },
    529: { status: 529 },
    'a cut socket': { text: 'The answer.', fault: 'cut' },
    'a stream without its end': { text: 'The answer.', fault: 'no-stop', at: 'end' },
    'an error event': { text: 'The answer.', fault: 'error' },
    'a silent stream': { text: 'The answer.', fault: 'silence' },
  };
  for (const [name, fault] of Object.entries(passing)) {
    it(`is retried after ${name}, and the history holds the answer once`, async () => {
      let window = await scene.open({ idleTimeoutMs: fault.fault === 'silence' ? 2000 : undefined });
      scene.api.script(fault, 'The answer.');
      await window.say('one');
      assert.deepEqual([window.replies, window.status.alert], [['The answer.'], null]);
      window = await scene.reload(window);
      await window.say('two');
      assert.deepEqual(turnsOf(scene.sent), [
        ['user', 'one'],
        ['assistant', 'The answer.'],
        ['user', 'two'],
      ]);
    });
  }

  it('obeys retry-after up to a minute, then offers Retry', async () => {
    const window = await scene.open();
    const limited = (seconds) => ({ status: 429, headers: { 'retry-after': seconds } });
    scene.api.script(
      limited('7'),
      limited('60'),
      { status: 529 },
      { text: 'Half an answer', fault: 'cut' },
      'At last.',
    );
    await window.say('one');
    assert.deepEqual(window.pauses, [7000, 60_000, 4000]);
    assert.deepEqual(labels(window.status.alert), ['Retry']);
    assert.equal(window.exchanges[0].reply.state, 'failed');
    await window.do(RETRY);
    assert.deepEqual([window.replies, window.status.alert], [['At last.'], null]);
  });

  it('shows the wait for a retry, which Stop ends', async () => {
    const window = await scene.open({ realPauses: true });
    scene.api.script({ status: 429, headers: { 'retry-after': '50' } });
    await window.type('one');
    assert.match(await window.until(() => window.status.activity), /rate limit.*Retrying in 50 s \(1 of 3\)/);
    await window.do({ type: 'stop' });
    assert.deepEqual(
      [scene.api.requests.length, window.status.activity, window.status.busy],
      [1, null, false],
    );
  });

  const lasting = {
    401: [{ status: 401 }, /API key.*Connect/],
    402: [{ status: 402 }, /billing.*credit/],
    403: [{ status: 403 }, /permission.*another/],
    404: [{ status: 404 }, /not found.*another model/],
    'a spend limit': [{ status: 429, code: 'enforced_spend_limit_reached' }, /spend limit.*Raise/],
  };
  for (const [name, [fault, wording]] of Object.entries(lasting)) {
    it(`is not retried after ${name}; the message goes with the next`, async () => {
      const window = await scene.open({ key: 'made-up-key' });
      scene.api.script(fault);
      await window.say('one');
      assert.match(window.status.alert.text, wording);
      assert.equal(scene.api.requests.length, 1);
      await window.say('two');
      assert.deepEqual([turnsOf(scene.sent), window.status.alert], [[['user', 'one\ntwo']], null]);
    });
  }

  const page = { raw: '<html><h1>Access denied</h1></html>', headers: { 'content-type': 'text/html' } };
  for (const [name, fault] of Object.entries({
    "a proxy's 403 page": { status: 403, ...page },
    'a 403 page that is not marked as one': { status: 403, raw: page.raw },
    "a firewall's plain 403": { status: 403, raw: 'Blocked by policy' },
    'a sign-in page': { status: 401, ...page },
  })) {
    it(`blames the proxy and not the key for ${name}`, async () => {
      const window = await scene.open({ key: 'made-up-key' });
      scene.api.script(fault);
      await window.say('one');
      assert.match(window.status.alert.text, /^A proxy or a firewall/);
      assert.doesNotMatch(window.status.alert.text, /key|</);
    });
  }

  it('points to the proxy after a 407', async () => {
    const window = await scene.open();
    scene.api.script({ status: 407, raw: '' });
    await window.say('one');
    assert.match(window.status.alert.text, /^A proxy|proxy on the way/);
  });

  it('says that no key was sent, when none was', async () => {
    const window = await scene.open();
    scene.api.script({ status: 401 });
    await window.say('one');
    assert.equal(
      window.status.alert.text,
      'The server wants an API key, and none was sent (401). Connect, and give a key.',
    );
  });

  for (const [seconds, words] of [
    ['3600', '1 hour'],
    ['5430', '1 hour 31 minutes'],
    ['90', '90 seconds'],
  ]) {
    it(`says that the server asks for a wait of ${words}`, async () => {
      const window = await scene.open();
      scene.api.respondWith(() => ({ status: 429, headers: { 'retry-after': seconds } }));
      await window.say('one');
      assert.match(window.status.alert.text, new RegExp(`asked for a wait of ${words}\\.`));
    });
  }

  it('names a server that cannot be reached, and keeps the message', async () => {
    const gone = await startStandIn();
    await gone.close();
    const window = await scene.open({ settings: { baseUrl: gone.url } });
    await window.say('one');
    assert.match(window.status.alert.text, /could not be reached\. Nothing is listening at 127/);
    assert.deepEqual(window.pauses, []);
    await window.change({ baseUrl: scene.api.url });
    await window.do(RETRY);
    assert.deepEqual(turnsOf(scene.sent), [['user', 'one']]);
  });

  it('names an untrusted certificate', async () => {
    const secure = await startStandIn({ tls: await untrustedCertificate() });
    const window = await scene.open({ settings: { baseUrl: secure.url } });
    await window.say('one');
    await secure.close();
    assert.match(window.status.alert.text, /certificate is not trusted/);
  });

  it('follows no redirect', async () => {
    const elsewhere = await startStandIn();
    const window = await scene.open();
    scene.api.script({ redirect: `${elsewhere.url}/v1/messages` });
    await window.say('one');
    await elsewhere.close();
    assert.match(window.status.alert.text, /redirect/);
    assert.equal(elsewhere.requests.length, 0);
  });

  it('gives a key only to the server that it was saved for', async () => {
    const other = await startStandIn();
    const window = await scene.open({ key: 'made-up-key' });
    await window.say('one');
    await window.change({ baseUrl: other.url });
    await window.do({ type: 'action', action: 'new' });
    await window.say('two');
    await other.close();
    assert.equal(scene.api.requests[0].headers.authorization, 'Bearer made-up-key');
    assert.doesNotMatch(JSON.stringify([other.requests[0].headers, other.otherRequests]), /made-up-key/);
  });

  it('drops the earlier thinking for good when the server refuses a signature', async () => {
    const window = await scene.open();
    await window.say('one');
    scene.api.script({
      status: 400,
      message: 'messages.1.content.0: The block is bound to a different conversation',
    });
    await window.say('two');
    assert.deepEqual([blocksOf(scene.sent, 'thinking').length, window.status.alert], [0, null]);
    await window.say('three');
    assert.equal(blocksOf(scene.sent, 'thinking').length, 1);
  });
});

describe('a server that refuses cache markers', () => {
  const scene = chatScene({ refusesCache: true });

  it('is sent none from then on', async () => {
    const window = await scene.open();
    await window.say('one');
    await window.say('two');
    assert.equal(scene.api.refusals.splice(0).length, 1);
    assert.doesNotMatch(JSON.stringify(scene.sent), /cache_control/);
    assert.equal(window.replies.filter(Boolean).length, 2);
  });
});

for (const dialect of ['ollama', 'llama.cpp']) {
  describe(`a server like ${dialect}`, () => {
    const scene = chatScene({ dialect, models: [{ id: 'local', showsThinking: true }] });

    it('gets valid requests over turns with tools', async () => {
      const window = await scene.open({ settings: { model: 'local' } });
      const call = { tools: [{ id: 'call_0', name: 'list_files' }] };
      scene.api.script(call, 'One.', call, 'Two.');
      await window.say('one');
      await window.say('two');
      assert.deepEqual(window.replies, ['One.', 'Two.']);
      assert.equal(new Set(blocksOf(scene.sent, 'tool_use').map(({ id }) => id)).size, 2);
    });
  });
}
