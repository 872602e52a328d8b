import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { withReadings } from '../../../src/chat/history/import-report.ts';
import { findChats, recordsOf } from '../../../src/chat/history/other-tools.ts';
import {
  describeArrival,
  importRecords,
  recordsToExport,
  withNotes,
} from '../../../src/chat/history/transfer.ts';
import { jsonExport } from '../../../src/core/export/json-export.ts';
import { createStore } from '../../../src/storage/store.ts';
import { inProcessWorker } from '../../support/jobs.mjs';
import { chatScene, storedText } from '../../support/chat-scene.mjs';
import { History } from '../../support/history.mjs';
import { importerOn, importFile } from '../../support/import-fuzz.mjs';

const NEVER = new AbortController().signal;
const importer = importerOn(inProcessWorker());
const NEW = { type: 'action', action: 'new' };
const DAY_MS = 86_400_000;
const TOKEN = `ghp_${'Zq7Lm2Xv9Rt4'.repeat(3)}`;

async function bring(window, records, signal = NEVER, advance = undefined) {
  const arrival = await importRecords(window.chat, window.view, records, signal, advance);
  await window.drawn();
  return arrival;
}

const exportOf = async ({ store }, notes) =>
  [...jsonExport((await recordsToExport(store)).records, notes)].join('');
const questions = ({ conversation }) => conversation.exchanges.map(({ message }) => message.text);

/** A Claude Code session of these `[role, content]` turns. */
function session(turns, { cwd = '/work', sessionId = 's1' } = {}) {
  const line = ([role, content], index) => ({
    type: role,
    sessionId,
    cwd,
    uuid: `u${index}`,
    parentUuid: index === 0 ? null : `u${index - 1}`,
    timestamp: new Date(Date.UTC(2025, 2, 1, 12, index)).toISOString(),
    message: { id: `m${index}`, role, content },
  });
  return turns.map((turn, index) => `${JSON.stringify(line(turn, index))}\n`).join('');
}

const call = (input) => ['assistant', [{ type: 'tool_use', id: 't', name: 'Bash', input }]];
const result = (content) => ['user', [{ type: 'tool_result', tool_use_id: 't', content }]];

describe('importing into the history', () => {
  const scene = chatScene();

  it('recalls imported text with the day on which it was written', async () => {
    const window = await scene.open();
    await bring(
      window,
      importFile(
        session([
          ['user', 'The staging port is 4100.'],
          ['assistant', 'Noted.'],
        ]),
      ).records,
    );
    await window.do(NEW);
    await window.do({ type: 'attach-mention', value: 'history' });
    scene.api.script({ tools: [{ name: 'recall', input: { query: 'staging port' } }] }, 'Found.');
    await window.say('Which port?');
    assert.match(scene.sentText, /2025-03-01:\\n\[1 user\] The staging port is 4100/);
    assert.equal(
      window.exchanges[0].reply.parts.find(({ sources }) => sources).sources[0].date,
      '2025-03-01',
    );
  });

  it('sends, recalls and hands on no secret of imported text, and still shows and exports it', async () => {
    const window = await scene.open();
    const file = session([
      ['user', `The deploy token is ${TOKEN} for staging.`],
      call({ command: `curl -H "Authorization: token ${TOKEN}"`, login: { password: 'Tr0ub4dor&3xQ9z' } }),
      result(`${'log line\n'.repeat(7105)}TOKEN=${TOKEN}\n`),
      ['assistant', `I used the deploy token ${TOKEN} there.`],
    ]);
    await bring(window, importFile(file).records);
    assert.match(window.exchanges[0].text + window.replies[0], new RegExp(`${TOKEN}.*${TOKEN}`));
    await window.say('Go on');
    assert.match(scene.sentText, /token is \[masked\] for staging/);

    await window.do(NEW);
    await window.do({ type: 'attach-mention', value: 'history' });
    scene.api.script({ tools: [{ name: 'recall', input: { query: 'deploy token' } }] }, 'Found.');
    await window.say('Which token?');
    assert.match(scene.sentText, /token is \[masked\] for staging/);

    const other = await scene.open({ folder: scene.makeFolder('other') });
    const exported = await exportOf(window);
    assert.ok(exported.includes(TOKEN));
    await bring(other, importFile(exported).records.slice(0, 1));
    await other.say('And here');
    await bring(other, importFile(JSON.stringify([{ role: 'user', content: `Plain ${TOKEN}` }])).records);
    await other.say('And this');
    assert.match(scene.sentText, /Plain \[masked\]/);
    assert.doesNotMatch(JSON.stringify(scene.api.requests.map(({ body }) => body)), /Zq7Lm2|Tr0ub4dor/);
  });

  it('shows a chat that ends on a tool result as finished, and completes it from the grown file', async () => {
    const window = await scene.open();
    const turns = [['user', 'Run it'], call({ command: 'npm test' }), result('ok')];
    await bring(window, importFile(session(turns)).records);
    const { reply } = window.exchanges[0];
    assert.deepEqual(
      [reply.state, reply.remark, reply.parts[0].subject, window.status.alert],
      ['done', undefined, 'npm test', null],
    );

    const grown = session([
      ...turns,
      ['assistant', 'It passes.'],
      ['user', 'Thanks'],
      ['assistant', 'Welcome.'],
    ]);
    assert.deepEqual(await bring(window, importFile(grown).records), { added: 0, known: 0, grown: 1 });
    assert.deepEqual(await bring(window, importFile(grown).records), { added: 0, known: 1 });
    await window.settled();
    assert.deepEqual(window.replies, ['It passes.', 'Welcome.']);
    assert.equal((await window.store.list()).length, 1);
  });

  it('adds a message that was written elsewhere, and neither erases nor brings back a deleted one', async () => {
    const here = await scene.open();
    for (const text of ['one', 'deleted here', 'deleted there']) await here.say(text);
    const there = await scene.open({ folder: scene.makeFolder('there') });
    await bring(there, importFile(await exportOf(here)).records);
    await there.say('from there');
    await there.do({ type: 'delete', id: there.conversation.exchanges[2].id });
    await here.do({ type: 'delete', id: here.conversation.exchanges[1].id });
    await here.say('from here');

    await bring(here, importFile(await exportOf(there)).records);
    assert.deepEqual(questions(here), ['one', 'deleted there', 'from here', 'from there']);
    assert.equal((await here.store.list()).length, 1);
    await here.say('next');
    assert.match(scene.sentText, /from here.*from there.*next/);
  });

  it('lists an old chat under its own day, and counts keepDays from its import', async () => {
    const window = await scene.open({ settings: { 'history.keepDays': 7 } });
    const old = new History({ startAt: Date.UTC(2025, 0, 1) });
    old.exchange('From an old export');
    const { records } = importFile(
      session([
        ['user', 'From a tool'],
        ['assistant', 'Yes.'],
      ]),
    );
    await bring(window, [...records, { id: 'old', entries: old.entries }]);
    window.clock.offset = 6 * DAY_MS;
    assert.equal(await window.chat.erasure.expire(), undefined);
    const listed = await window.store.list();
    assert.deepEqual(
      listed.map(({ activeAt, source }) => [new Date(activeAt).toISOString().slice(0, 10), source]),
      [
        ['2025-03-01', 'Claude Code'],
        ['2025-01-01', undefined],
      ],
    );
    window.clock.offset = 8 * DAY_MS;
    assert.equal((await window.chat.erasure.expire()).count, 2);
  });

  it('stops a long conversation between two exchanges when cancelled, and brings the rest later', async () => {
    const window = await scene.open();
    const list = Array.from({ length: 5000 }, (_, index) => ({
      role: index % 2 ? 'assistant' : 'user',
      content: `m${index}`,
    }));
    const { records } = importFile(JSON.stringify(list));
    const cancelling = new AbortController();
    await bring(window, records, cancelling.signal, () => cancelling.abort());
    const { length } = questions(window);
    assert.ok(length > 0 && length < 2500 && !window.session.isInterrupted);
    await bring(window, records);
    assert.deepEqual(
      questions(window),
      list.flatMap(({ role, content }) => (role === 'user' ? content : [])),
    );
  });

  it('shows a long chat from memory, with an estimate, and trims it at the first message', async () => {
    const window = await scene.open({ settings: { 'context.maxTokens': 20_000 } });
    const { records } = importFile(
      session([
        ['user', 'Never touch the lockfile.'],
        call({ command: 'cat log' }),
        result('a line of the log\n'.repeat(12_000)),
        ['assistant', 'Read.'],
        ['user', 'Thanks'],
        ['assistant', 'Welcome.'],
      ]),
    );
    await bring(window, records);
    assert.equal(window.conversation.entries[1], records[0].entries[1]);
    const { tokens, budget, estimated } = window.status.meter;
    assert.ok(estimated && tokens > 0 && tokens <= budget * window.chat.editor.settings()['context.trimTo']);
    await window.say('Go on');
    assert.match(scene.sentText, /Never touch the lockfile.*Go on/s);
    assert.ok(window.conversation.trim && window.status.meter.tokens < budget);
  });

  it('tells in one sentence what many files skipped, and keeps each file for the details', async () => {
    const window = await scene.open();
    const chat = (sessionId, extra) =>
      session([['user', `Chat ${sessionId}`]], { cwd: scene.folder, sessionId }) + extra;
    const unknown = '{"type":"hologram"}\n';
    scene.makeFolder('home/.claude/projects/p', {
      'a.jsonl': chat('a', unknown.repeat(2)),
      'b.jsonl': chat('b', `${unknown}{"type":\n`),
      'c.jsonl': chat('c', ''),
    });
    const home = path.join(scene.temporary, 'home');
    const roots = { home, userFolder: home, variables: {}, folders: [scene.folder] };
    const { chats } = await findChats(importer, roots, { now: 1 });
    const importAll = async (problems) => {
      const readings = { read: [], problems };
      const arrival = await bring(window, recordsOf(importer, chats, { now: 1 }, readings));
      return withReadings(describeArrival('Imported', arrival, NEVER), readings);
    };
    const first = await importAll([]);
    assert.equal(first.text, 'Imported 3 conversations. Skipped 3 unknown records and 1 damaged line.');
    assert.deepEqual(first.details.sort(), [
      'Claude Code, "Chat a": Skipped 2 unknown records ("hologram").',
      'Claude Code, "Chat b": Skipped 1 unknown record ("hologram"). Skipped 1 damaged line (line 3).',
    ]);
    assert.deepEqual(await importAll(['One failed.', 'Two failed.']), {
      count: 0,
      text: 'This workspace already had 3 conversations from there, so no copy was made. One failed. 1 more file could not be read.',
      isComplete: false,
      details: ['One failed.', 'Two failed.'],
    });
  });

  it('brings the notes of an export, once', async () => {
    const window = await scene.open();
    const { notes } = importFile(await exportOf(window, [{ id: 'n', at: 1, text: 'Use tabs.' }]));
    for (const count of [1, 0]) assert.equal((await withNotes({}, window.chat.notes, notes)).notes, count);
    await window.say('Hello');
    assert.match(JSON.stringify(scene.sent), /Use tabs\./);
  });

  it('brings only the ticked chats of other tools, and names a file that it cannot read', async () => {
    const window = await scene.open();
    const home = scene.makeFolder('home');
    const chat = (text, cwd = scene.folder) =>
      session(
        [
          ['user', text],
          ['assistant', 'Yes.'],
        ],
        { cwd, sessionId: text },
      );
    const tools = scene.makeFolder('home/.claude/projects/p', {
      'a.jsonl': chat('ticked'),
      'b.jsonl': chat('unticked'),
      'c.jsonl': chat('foreign', '/elsewhere'),
    });
    fs.writeFileSync(
      path.join(scene.folder, '.aider.chat.history.md'),
      Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 0]),
    );
    const before = storedText(tools);
    const roots = { home, userFolder: home, variables: {}, folders: [scene.folder] };
    const { chats, problems } = await findChats(importer, roots, { now: 1 });
    assert.deepEqual(chats.map(({ title }) => title).sort(), ['ticked', 'unticked']);
    assert.match(problems.join(), /\.aider\.chat\.history\.md was not imported/);
    const ticked = chats.filter(({ title }) => title === 'ticked');
    await bring(window, recordsOf(importer, ticked, { now: 1 }, { read: [], problems: [] }));
    assert.deepEqual(
      (await window.store.list()).map(({ title }) => title),
      ['ticked'],
    );
    assert.equal(storedText(tools), before);
  });

  async function leaveHistory(folder) {
    const window = await scene.open({ folder });
    await window.say('emptied');
    await window.do({ type: 'delete', id: window.exchanges[0].id });
    await window.view.show('kept');
    await window.drawn();
    await window.say('kept');
    await window.do({ type: 'draft', text: 'half a thought' });
    await window.do(NEW);
    await window.do({ type: 'draft', text: 'never sent' });
    await window.view.show('kept');
    await window.close();
    return window;
  }

  it('offers the history of a renamed folder without a remote, with its drafts and a true count', async () => {
    const namesake = scene.makeFolder('elsewhere/store');
    const stranger = await scene.open({ folder: namesake });
    await stranger.say('another project');
    await stranger.close();
    const shop = scene.makeFolder('shop');
    await leaveHistory(shop);
    fs.rmSync(namesake, { recursive: true });
    const renamed = path.join(scene.temporary, 'store');
    fs.renameSync(shop, renamed);

    const window = await scene.open({ folder: renamed });
    assert.match(window.status.notices[0].text, /shop.* 1 conversation and 2 drafts/);
    const [{ key }] = await window.store.otherWorkspaces();
    for (let time = 0; time < 2; time++) await bring(window, window.store.readWorkspace(key));
    await window.drawn();
    assert.deepEqual([questions(window), window.screen.draft], [['kept'], 'half a thought']);
    await window.do(NEW);
    assert.equal(window.screen.draft, 'never sent');
  });

  it('takes no excerpt for the history after Save Workspace As, and finds the real one', async () => {
    const { options } = await leaveHistory(scene.folder);
    const file = path.join(scene.temporary, 'all.code-workspace');
    const workspace = {
      uri: `file://${file}`,
      name: 'all',
      path: file,
      folderUris: [`file://${scene.folder}`],
    };
    // The editor hands the old workspace's state to the new one.
    const store = createStore({ root: scene.root, workspace, memento: options.memento });
    assert.deepEqual([store.cachedTail(), await store.list()], [undefined, []]);
    const [{ location, conversations, drafts }] = await store.otherWorkspaces('lookalikes');
    assert.deepEqual([location, conversations, drafts], [scene.folder, 1, 2]);
    await store.flush();
  });
});
