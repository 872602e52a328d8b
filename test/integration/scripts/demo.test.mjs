// What `npm start` sets up around the editor.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import Anthropic from '@anthropic-ai/sdk';
import { pointAtScriptedServer, stablePort } from '../../../scripts/demo/demo-profile.mjs';
import { ensureSampleProject } from '../../../scripts/demo/sample-project.mjs';
import { startScriptedServer } from '../../../scripts/demo/scripted-server.mjs';
import { profileAt, writeSettings } from '../../../scripts/lib/profile.mjs';

describe('the demo', () => {
  let root, server, client;

  beforeEach(async () => {
    root = fs.mkdtempSync(path.join(os.tmpdir(), 'cairn-demo-'));
    server = await startScriptedServer({ pace: 0 });
    client = new Anthropic({ baseURL: server.url, apiKey: 'unused', authToken: null, maxRetries: 0 });
  });

  afterEach(() => {
    server.close();
    fs.rmSync(root, { recursive: true });
  });

  it('streams replies that say they are scripted, from the model that it lists', async () => {
    const [model] = (await client.models.list()).data;
    assert.equal((await client.models.retrieve(model.id)).max_input_tokens, 200_000);
    const messages = [];
    for (let turn = 0; turn < 4; turn++) {
      messages.push({ role: 'user', content: 'Hello' });
      const text = await client.messages.stream({ model: model.id, max_tokens: 500, messages }).finalText();
      assert.match(text, new RegExp(`^\\*This reply is scripted[^]+held ${messages.length} message`));
      messages.push({ role: 'assistant', content: text });
    }
  });

  it('refuses a body that is not a request', async () => {
    const response = await fetch(`${server.url}/v1/messages`, { method: 'POST', body: '{' });
    assert.equal(response.status, 400);
  });

  it('goes back to its port when that is free again', async () => {
    const file = path.join(root, 'port');
    const port = await stablePort(file);
    const squatter = await startScriptedServer({ port });
    const meanwhile = await stablePort(file);
    squatter.close();
    assert.notEqual(meanwhile, port);
    assert.equal(await stablePort(file), port);
  });

  it("follows the scripted server's address until the user chooses another", () => {
    const profile = profileAt(root);
    const point = (port) => pointAtScriptedServer(profile, `http://127.0.0.1:${port}`);
    const settings = () => fs.readFileSync(profile.userSettings, 'utf8');
    assert.equal(point(4001), true);
    assert.equal(point(4002), true);
    assert.equal(JSON.parse(settings())['cairn.baseUrl'], 'http://127.0.0.1:4002');

    for (const chosen of ['// Mine\n{ "cairn.baseUrl": "http://127.0.0.1:40021" }', '{}']) {
      fs.writeFileSync(profile.userSettings, chosen);
      assert.equal(point(4003), false);
      assert.equal(settings(), chosen);
    }
  });

  const SCRIPTED = 'http://127.0.0.1:4001';
  const [MOVED, CHOSEN] = ['http://127.0.0.1:4002', 'http://127.0.0.1:8080'];
  for (const [name, user, machine, expected] of [
    ['nothing was chosen', SCRIPTED, SCRIPTED, MOVED],
    ['Connect chose a server', CHOSEN, SCRIPTED, CHOSEN],
    ['Connect chose Anthropic', undefined, SCRIPTED, undefined],
    ['the user edited it there', SCRIPTED, CHOSEN, CHOSEN],
  ]) {
    it(`takes the address out of an older profile's machine settings, where ${name}`, () => {
      const profile = profileAt(root);
      fs.writeFileSync(path.join(root, 'scripted-url'), SCRIPTED);
      writeSettings(profile.userSettings, { 'editor.fontSize': 9, 'cairn.baseUrl': user });
      writeSettings(profile.machineSettings, { 'cairn.model': 'mine', 'cairn.baseUrl': machine });
      assert.equal(pointAtScriptedServer(profile, MOVED), expected === MOVED);
      const read = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));
      assert.deepEqual(read(profile.machineSettings), { 'cairn.model': 'mine' });
      assert.deepEqual(read(profile.userSettings), {
        'editor.fontSize': 9,
        ...(expected && { 'cairn.baseUrl': expected }),
      });
    });
  }

  it("makes the sample project a repository, and keeps the user's changes to it", async () => {
    const folder = path.join(root, 'sample');
    await ensureSampleProject(folder);
    fs.writeFileSync(path.join(folder, 'walk.mjs'), 'changed');
    await ensureSampleProject(folder);
    assert.equal(
      execFileSync('git', ['status', '--porcelain'], { cwd: folder, encoding: 'utf8' }),
      ' M walk.mjs\n',
    );
  });
});
