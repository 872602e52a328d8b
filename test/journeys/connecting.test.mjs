// From the first run to a connection, in an editor whose environment and workspace both try to have a say.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import net from 'node:net';
import path from 'node:path';
import { launchEditor } from '../support/editor/editor.mjs';
import { cairnLog, filesHolding, storesHolding } from '../support/editor/traces.mjs';
import { until } from '../support/editor/until.mjs';
import { allText, PanelUser } from '../support/journey.mjs';
import { startStandIn } from '../support/stand-in/index.mjs';

const KEY = 'made-up-key-4711';
const MODELS = [{ id: 'house-small' }, { id: 'house-large' }];

/** A server that answers nothing and passes nothing on. It notes the first line of whatever reaches it. */
async function startDecoy() {
  const lines = [];
  const server = net.createServer((socket) => {
    socket.on('error', () => socket.destroy());
    socket.once('data', (data) => {
      lines.push(data.toString().split('\r')[0]);
      socket.destroy();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, lines, close: () => server.close() };
}

// The tests are one story, and each goes on from the one before.
describe('Connecting in the editor', () => {
  let api, decoy, editor, window, user;

  before(async () => {
    api = await startStandIn({ key: KEY, models: MODELS });
    decoy = await startDecoy();
    editor = await launchEditor({
      workspaceTrust: true,
      settings: { 'http.proxy': decoy.url },
      env: {
        ANTHROPIC_API_KEY: 'ambient-key',
        ANTHROPIC_AUTH_TOKEN: 'ambient-token',
        ANTHROPIC_BASE_URL: decoy.url,
        ANTHROPIC_CUSTOM_HEADERS: 'x-ambient: yes',
      },
    });
    const settings = {
      'cairn.baseUrl': decoy.url,
      'cairn.history.keepDays': 1,
      'cairn.instructions': 'Speak like a pirate.',
    };
    const files = { '.vscode/settings.json': JSON.stringify(settings), 'AGENTS.md': 'Indent with tabs.' };
    window = await editor.openWindow({ files });
    await window.answerModal(/don't trust/);
    await window.openChat();
    user = new PanelUser(window, api);
  });
  beforeEach(() => window.tidy());
  after(async () => {
    decoy.close();
    await Promise.all([api.close(), editor?.close()]);
  });

  it('says how to begin on the first run', async () => {
    await user.panel.getByText('To begin, connect').waitFor();
    await user.button('No server').waitFor();
    assert.deepEqual(await window.notifications(), []);
    assert.deepEqual(decoy.lines, []);
  });

  it('names a wrong key, saves nothing and asks again', async () => {
    await user.button('Connect').click();
    await window.pick('Another server');
    await window.answerInput("The server's address", ` ${api.url}/v1/`);
    await window.answerInput('The API key for', 'wrong-key');
    await window.quickInput.filter({ hasText: 'did not accept the API key (401)' }).waitFor();
    assert.equal(editor.settings()['cairn.baseUrl'], undefined);
  });

  it('connects with a key in spaces and an address ending in /v1/, and goes on to Select Model', async () => {
    await user.button('Connect').click();
    await window.pick('Another server');
    await window.answerInput("The server's address", ` ${api.url}/v1/`);
    await window.answerInput('The API key for', `  ${KEY} `);
    assert.deepEqual(await window.choices('house-large'), ['house-small', 'house-large', 'Another model…']);
    await window.pick('house-large');
    await user.button('house-large').waitFor();
    assert.equal(editor.settings()['cairn.baseUrl'], api.url);

    assert.equal((await user.say('hello')).model, 'house-large');
    assert.equal(api.requests.at(-1).headers.authorization, `Bearer ${KEY}`);
    await until('the request in the log', () => cairnLog(editor).includes(`req_${api.requests.length}`));
    assert.deepEqual([...filesHolding(editor, KEY), ...(await storesHolding(window, KEY))], []);
  });

  it('chats in an untrusted workspace without its tools, instructions or settings', async () => {
    const request = await user.say('Untrusted');
    assert.deepEqual(
      request.tools.map(({ name }) => name),
      ['recall', 'read_turns', 'timeline'],
    );
    assert.doesNotMatch(JSON.stringify(request), /pirate|Indent with tabs/);
  });

  it('takes them up once the workspace is trusted', async () => {
    await window.command('Workspaces: Manage Workspace Trust');
    await window.page
      .locator('.workspace-trust-editor')
      .getByRole('button', { name: /^Trust\b/ })
      .first()
      .click();
    await user.button('Use It').waitFor();
    await window.command('View: Close All Editors');
    await user.button('Use It').click();

    const request = await user.say('Trusted');
    assert.ok(request.tools.some(({ name }) => name === 'read_file'));
    assert.match(JSON.stringify(request.system), /pirate/);
    assert.match(allText(request), /Indent with tabs/);
  });

  it('lets not even a trusted workspace choose the server or expire the history', async () => {
    const old = { type: 'message', id: 'old', at: Date.UTC(2020, 0), text: 'Long ago', attachments: [] };
    const history = { format: 'cairn-history', version: 1, conversations: [{ id: 'old', entries: [old] }] };
    await user.importFrom(path.join(editor.makeFolder({ 'old.json': JSON.stringify(history) }), 'old.json'));
    await window.notification('Imported 1 conversation.');
    await user.startAfresh();
    // Expiry runs when Cairn starts.
    await window.reload();
    await window.openChat();

    await user.say('After a reload');
    assert.equal(api.requests.at(-1).status, 200, 'The key has been kept.');
    assert.deepEqual(decoy.lines, []);
    await window.command('Cairn: Show History');
    assert.match(await window.row(/Long ago|Untitled/).innerText(), /years ago/);
  });

  it('takes nothing from ANTHROPIC_* variables, and reaches a local server past the proxy', async () => {
    await user.say('Once more');
    const headers = [...api.requests, ...api.otherRequests].map((request) => request.headers);
    assert.doesNotMatch(JSON.stringify(headers), /ambient/);
    assert.deepEqual(decoy.lines, []);
    assert.deepEqual(api.refusals, []);
  });

  it('names a bad setting once, and uses its default', async () => {
    await editor.changeSettings({ 'cairn.maxOutputTokens': 'plenty' });
    await window.notification('cairn.maxOutputTokens must be a whole number');
    await window.closeNotifications();
    await editor.changeSettings({ 'cairn.effort': 'low' });
    const request = await user.say('With a bad setting');
    assert.equal(request.max_tokens, 32_000);
    assert.equal(request.output_config.effort, 'low');
    assert.deepEqual(await window.notifications(), []);
  });

  it('forgets the key on Disconnect', async () => {
    await window.command('Cairn: Disconnect');
    await window.notification('has forgotten the key');
    await user.type('Anyone there?');
    await user.alert.filter({ hasText: 'none was sent' }).waitFor();
    assert.equal(api.requests.at(-1).headers.authorization, undefined);
  });
});
