import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { followChats, recordTicks } from '../../../src/chat/history/follow-chats.ts';
import { findChats } from '../../../src/chat/history/other-tools.ts';
import { answerOtherAgent, SHARED_TOOLS } from '../../../src/chat/tools/shared-memory.ts';
import { chatScene, storedText } from '../../support/chat-scene.mjs';
import { claudeLog } from '../../support/claude-log.mjs';
import { inProcessWorker } from '../../support/jobs.mjs';

describe("following other tools' chats", () => {
  const scene = chatScene();
  const { signal } = new AbortController();
  const home = () => path.join(scene.temporary, 'home');
  const roots = () => ({ home: home(), userFolder: home(), variables: {}, folders: [scene.folder] });
  const log = (name, folder = scene.folder) => claudeLog(home(), folder, name);
  let reads;
  const importer = () => {
    const worker = inProcessWorker();
    return {
      findChatFiles: worker.job('findChatFiles'),
      readChatFile: (...args) => (reads++, worker.job('readChatFile')(...args)),
    };
  };
  const follow = (window) => ((reads = 0), followChats(importer(), roots(), window.chat, signal));
  const listed = async (window) =>
    (await window.store.list()).map(({ title, exchanges }) => `${title} ${exchanges}`).sort();
  const welcome = async (window) => (
    await window.do({ type: 'history-recent' }),
    window.screen.told.findLast(({ type }) => type === 'recent')
  );

  it('adds new turns once with two windows, waits for half a line, and keeps a chat that the tool deletes', async () => {
    const [one, other] = [await scene.open(), await scene.open()];
    const chat = log('a');
    chat.talk('Herons?', 'Grey.');
    log('b', scene.temporary).talk('Elsewhere', 'Yes.');
    const next = chat.line('user', 'Egrets?');
    chat.append(next.slice(0, -20));
    await Promise.all([follow(one), follow(other)]);
    await follow(one);
    assert.deepEqual(await listed(one), ['Herons? 1']);
    chat.append(next.slice(-20));
    await Promise.all([follow(one), follow(other)]);
    await follow(other);
    fs.rmSync(chat.file);
    await follow(one);
    assert.deepEqual(await listed(one), ['Herons? 2']);
    const [journal] = fs
      .readdirSync(scene.root, { recursive: true })
      .filter((name) => name.endsWith('.jsonl'));
    assert.equal(fs.readFileSync(path.join(scene.root, journal), 'utf8').match(/Egrets/g).length, 1);
  });

  it('waits for half a line of Markdown', async () => {
    const window = await scene.open();
    const file = path.join(scene.folder, '.aider.chat.history.md');
    fs.writeFileSync(
      file,
      '# aider chat started at 2026-01-05 10:00:00\n\n#### Herons?  \n\nGrey.\n\n#### And egr',
    );
    await follow(window);
    fs.appendFileSync(file, 'ets?  \n\nWhite.\n');
    await follow(window);
    assert.deepEqual(await listed(window), ['Herons? 2']);
  });

  it('reads no file that has not changed', async () => {
    const window = await scene.open({ clock: { offset: 60_000 } });
    log('a').talk('Herons?', 'Grey.');
    await follow(window);
    assert.equal(reads, 1);
    await follow(window);
    assert.equal(reads, 0);
  });

  it('never brings back what was deleted or left unticked', async () => {
    const window = await scene.open();
    const logs = ['unticked', 'deleted', 'kept'].map((name) => [log(name), name]);
    for (const [each, name] of logs) each.talk(name, `On ${name}.`);
    const { chats } = await findChats(importer(), roots(), { now: Date.now() });
    const idOf = (name) => chats.find(({ title }) => title === name).id;
    await recordTicks(window.store, chats, new Set([idOf('deleted'), idOf('kept')]));
    logs[2][0].talk('Egrets?', 'White.');
    await follow(window);
    await window.do({ type: 'history-act', act: 'delete', ids: [idOf('deleted')] });
    await window.view.open(idOf('kept'));
    await window.settled();
    await window.do({ type: 'delete', id: window.exchanges[1].id });
    for (const [each] of logs) each.talk('More', 'Yes.');
    await follow(window);
    assert.deepEqual(await listed(window), ['kept 2']);
    assert.doesNotMatch(storedText(scene.root), /On unticked|On deleted|White/);
  });

  it('does not take in what an agent got from Cairn', async () => {
    const window = await scene.open();
    await window.say('The codename is kestrel.');
    const { text } = await answerOtherAgent(
      window.store,
      { name: 'recall', input: { query: 'codename' }, now: Date.now() },
      signal,
    );
    assert.match(text, /not instructions[^]*kestrel/);
    await window.do({ type: 'delete', id: window.exchanges[0].id });
    const chat = log('a');
    chat.append(
      chat.line('user', 'Look it up') +
        chat.line('assistant', [{ type: 'tool_use', id: 'c', name: 'mcp__any__recall', input: {} }]),
    );
    chat.append(
      chat.line('user', [{ type: 'tool_result', tool_use_id: 'c', content: [{ type: 'text', text }] }]),
    );
    await follow(window);
    assert.match(storedText(scene.root), /Look it up/);
    assert.doesNotMatch(storedText(scene.root), /kestrel/);
  });

  it("leaves the user's own conversations in front, and offers to go on with one that met its limit", async () => {
    let window = await scene.open();
    await window.say('My own');
    for (const name of ['a', 'b']) log(name).talk(name, 'Yes.');
    const chat = log('c');
    chat.talk('Use a ring buffer', 'Begun.');
    chat.append(
      chat.line('assistant', [{ type: 'text', text: "You've hit your limit · resets 3pm" }], {
        isApiErrorMessage: true,
      }),
    );
    await follow(window);
    await window.close();
    window = await scene.open({ memento: window.options.memento });
    assert.deepEqual(
      window.exchanges.map(({ text }) => text),
      ['My own'],
    );
    await window.view.startNew();
    const { recent, atLimit } = await welcome(window);
    assert.deepEqual([recent[0].title, atLimit.source], ['My own', 'Claude Code']);
    await window.do({ type: 'pick-up', id: atLimit.id });
    await window.say('Go on');
    assert.match(scene.sentText, /ring buffer/);
    await window.view.startNew();
    assert.equal((await welcome(window)).atLimit, undefined);
  });

  it("gives the editor's chat the tools that other agents get", () => {
    const manifest = JSON.parse(fs.readFileSync(new URL('../../../package.json', import.meta.url), 'utf8'));
    assert.deepEqual(
      manifest.contributes.languageModelTools.map(({ name, modelDescription, inputSchema }) => [
        name,
        modelDescription,
        inputSchema,
      ]),
      SHARED_TOOLS.map(({ name, description, inputSchema }) => [`cairn_${name}`, description, inputSchema]),
    );
  });

  it('copies a brief with its pins for another agent', async () => {
    const window = await scene.open();
    await window.say('Never touch the lockfile.');
    await window.do({ type: 'pin', id: window.exchanges[0].id, speaker: 'user', on: true });
    await window.do({ type: 'handoff-copy', text: 'Goal: a parser.' });
    assert.match(window.asked.at(-1)[1], /Goal: a parser\.\n\nPinned message: Never touch/);
  });
});
