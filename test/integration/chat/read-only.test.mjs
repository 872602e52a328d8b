import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { folderOf } from '../../../src/storage/workspaces.ts';
import { chatScene, turnsOf } from '../../support/chat-scene.mjs';
import { History } from '../../support/history.mjs';

describe('a conversation that a newer Cairn made read-only', () => {
  const scene = chatScene();

  it('sends nothing of itself, neither from its queue nor for Retry', async () => {
    const history = new History();
    const id = history.exchange('walrus', 'Noted.');
    history.add({ type: 'message', text: 'queued walrus', attachments: [] });
    const lines = [{ format: 'cairn-journal', version: 3, id: 'a' }, ...history.entries];
    const text = lines.map((line) => `${JSON.stringify(line)}\n`).join('');
    const folder = folderOf(scene.root, { uri: `file://${scene.folder}` });
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, 'a.jsonl'), text);

    const window = await scene.open();
    await window.view.open('a');
    assert.equal((await window.view.current()).conversation.queue[0].text, 'queued walrus');
    await window.act({ type: 'retry', id });
    await window.settled();
    await window.act({ type: 'resume' });
    await window.settled();
    for (const error of window.errors.splice(0)) assert.match(error, /read-only/);
    await window.say('Hello');
    assert.deepEqual(
      scene.api.requests.map(({ body }) => turnsOf(body)),
      [[['user', 'Hello']]],
    );
    assert.equal(fs.readFileSync(path.join(folder, 'a.jsonl'), 'utf8'), text);
  });
});
