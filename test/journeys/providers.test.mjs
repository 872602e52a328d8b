// One conversation in the real editor: on the editor's own model, an OpenAI-compatible server, Bedrock, and back.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { ROOT, VSIX } from '../../scripts/lib/paths.mjs';
import { blocksOf } from '../support/chat-scene.mjs';
import { launchEditor } from '../support/editor/editor.mjs';
import { PanelUser } from '../support/journey.mjs';
import { startStandIn } from '../support/stand-in/index.mjs';

const CLAUDE = 'global.anthropic.claude-sonnet-5-6';
const AWS = {
  AWS_ACCESS_KEY_ID: 'MADEUP',
  AWS_SECRET_ACCESS_KEY: 'made-up',
  AWS_EC2_METADATA_DISABLED: 'true',
};

// The tests are one story, and each goes on from the one before.
describe('Other providers in the editor', () => {
  let scratch, openai, bedrock, editor, window, user;

  before(async () => {
    openai = await startStandIn({
      wire: 'openai',
      dialect: 'vllm',
      models: [{ id: 'house', window: 32_768 }],
    });
    bedrock = await startStandIn({
      wire: 'bedrock',
      models: [{ id: CLAUDE }],
      awsKeys: { MADEUP: 'made-up' },
    });
    scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'cairn-models-'));
    const models = path.join(scratch, 'models.vsix');
    const cwd = path.join(ROOT, 'test', 'support', 'editor', 'model-extension');
    await createVSIX({
      cwd,
      packagePath: models,
      dependencies: false,
      allowMissingRepository: true,
      skipLicense: true,
    });
    editor = await launchEditor({ extensions: [VSIX, models], env: AWS });
    const steer = { 'cairn.provider': 'openai', 'cairn.cloud.region': 'elsewhere' };
    const files = {
      'a.txt': 'port 4100',
      'b.txt': 'port 5200',
      '.vscode/settings.json': JSON.stringify(steer),
    };
    window = await editor.openWindow({ files });
    await window.openChat();
    user = new PanelUser(window, openai);
  });
  beforeEach(() => window.tidy());
  after(async () => {
    await Promise.all([openai.close(), bedrock.close(), editor?.close()]);
    fs.rmSync(scratch, { recursive: true });
  });

  it("chats with the editor's own model after two clicks, with tools", async () => {
    await user.button('Connect').click();
    assert.equal((await window.choices('Anthropic'))[0], "The editor's own models");
    await window.pick("The editor's own models");
    await user.button('parrot').waitFor();
    await user.type('Read a.txt');
    await user.replies.filter({ hasText: 'Parrot got 3 messages, with port 4100.' }).waitFor();
    await user.rested();
  });

  it('goes on with an OpenAI-compatible server, which gets the earlier call', async () => {
    await window.command('Cairn: Connect');
    await window.pick('OpenAI-compatible server');
    await window.answerInput("The server's address", openai.url);
    await window.pick('house');
    await user.button('house').waitFor();
    assert.equal(editor.settings()['cairn.baseUrl'], `${openai.url}/v1`);
    const request = await user.say(
      'And the other?',
      { tools: [{ name: 'read_file', input: { path: 'b.txt' } }] },
      'It is 5200.',
    );
    assert.match(JSON.stringify(blocksOf(request, 'tool_result')), /port 4100.*port 5200/);
    assert.deepEqual([request.max_tokens, openai.refusals], [8192, []]);
  });

  it("signs for Bedrock in the user's region, not the workspace's, and shows the costs", async () => {
    await editor.changeSettings({ 'cairn.provider': 'bedrock', 'cairn.baseUrl': bedrock.url });
    // In code-server, settings that only the user may set arrive late.
    await window.reload();
    await window.openChat();
    await user.button('house').click();
    await window.choices('house');
    await window.filter(CLAUDE);
    await window.pick(CLAUDE);
    await user.button(CLAUDE).waitFor();
    await new PanelUser(window, bedrock).say('Sum it up', '4100 and 5200.');
    await user.boxHolds('');
    assert.deepEqual([bedrock.requests[0].status, bedrock.refusals], [200, []]);
    assert.match(bedrock.requests[0].headers.authorization, /us-east-1/);
    await user.button('Usage details').click();
    await user.panel.getByText('This month').waitFor();
    assert.match(
      await user.panel.locator('.usage').innerText(),
      /This reply\s+\D*\$[\d.]+\s+This conversation\s.*\$.* tokens/,
    );
  });

  it('goes back through the picker, which remembers the earlier connections', async () => {
    await user.button(CLAUDE).click();
    await window.choices(CLAUDE);
    await window.filter('parrot');
    await window.pick('parrot');
    await user.button('parrot').waitFor();
    await user.type('Still there?');
    await user.replies.filter({ hasText: 'Parrot got 11 messages, with port 4100 and port 5200.' }).waitFor();
  });

  it("calls another extension's tool once it is ticked, after the editor's own question", async () => {
    await user.button('parrot').click();
    await window.choices('parrot');
    await window.filter('house');
    await window.pick('house');
    await user.button('house').waitFor();
    const names = ({ tools }) => tools.map(({ name }) => name);
    assert.ok(!names(await user.say('Hello')).includes('tide_table'));
    await window.command('Cairn: Choose Tools');
    const picker = window.page.locator('.quick-input-widget');
    await picker.getByText('Choose Tools', { exact: true }).waitFor();
    await window.filter('tide_table');
    await picker.getByText('tide_table').click();
    await picker.getByRole('button', { name: 'OK' }).click();
    openai.script({ tools: [{ name: 'tide_table', input: { port: 'Oban' } }] }, 'At 06:12.');
    const request = await user.requestAfter(async () => {
      await user.type('When is high tide?');
      const dialog = window.page.getByRole('dialog').filter({ hasText: 'Read the tide table?' });
      await dialog.getByRole('button', { name: 'Yes' }).click();
    }, 2);
    assert.equal(blocksOf(request, 'tool_result').at(-1).content, 'Oban: 06:12');
  });
});
