import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { zipSync } from 'fflate';
import { findChatFiles } from '../../../src/history/import/files/find-chat-files.ts';
import { isWithin } from '../../../src/history/import/files/locations.ts';
import { contentOf } from '../../../src/history/import/files/text.ts';
import { readImport } from '../../../src/history/import/read-import.ts';
import { readChats } from '../../../src/chat/history/read-chats.ts';
import { inProcessWorker } from '../../support/jobs.mjs';
import { IMPORT_OPTIONS, importerOn, importInWorker, toolFixture } from '../../support/import-fuzz.mjs';

const read = ({ path: file, modifiedAt }, progress) =>
  readChats(importerOn(inProcessWorker()), { file, modifiedAt, now: 1 }, progress);

const readAt = (file) => readImport(contentOf(fs.readFileSync(file)), { ...IMPORT_OPTIONS, path: file });
const typedAt = (file) =>
  readAt(file).records[0].entries.flatMap(({ type, text }) => (type === 'message' ? text : []));
const uuid = (digit) => '00000000-0000-0000-0000-000000000000'.replaceAll('0', digit);
const logOf = (records) => records.map((record) => JSON.stringify(record)).join('\n');

describe("finding other tools' chats", () => {
  let home, folder, roots;

  function write(name, text) {
    const file = path.join(home, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, typeof text === 'string' ? text : JSON.stringify(text));
    return file;
  }
  const chatIn = (fixture, where) =>
    toolFixture(fixture)
      .replaceAll('file:///projects/cafe', pathToFileURL(where).href)
      .replaceAll('/projects/cafe', JSON.stringify(where).slice(1, -1));
  const pathsFound = async (changes) =>
    (await findChatFiles({ ...roots, ...changes })).map((file) => file.path).sort();

  /** One chat of each tool, for the workspace at `where`. */
  function writeChats(where) {
    const id = path.basename(where);
    const task = (extension) => `User/globalStorage/${extension}/tasks/${id}/api_conversation_history.json`;
    write(`User/workspaceStorage/${id}/workspace.json`, { folder: pathToFileURL(where).href });
    write(`.gemini/tmp/${id}/.project_root`, `${where}\n`);
    write(`.cline/data/sessions/${id}/${id}.json`, { cwd: where });
    const hash = createHash('sha256').update(where).digest('hex');
    const transcripts = `.cursor/projects/${where.match(/[a-z\d]+/gi).join('-')}/agent-transcripts`;
    return [
      write(`.gemini/tmp/${id}/chats/session-a.jsonl`, toolFixture('gemini.jsonl')),
      write(`.gemini/tmp/${hash}/chats/session-a.json`, toolFixture('gemini.json')),
      write(`.cline/data/sessions/${id}/${id}.messages.json`, toolFixture('cline-session.json')),
      write(`.copilot/session-state/${id}/events.jsonl`, chatIn('copilot-cli.jsonl', where)),
      write(`${transcripts}/a/a.jsonl`, toolFixture('cursor.jsonl')),
      write(`${transcripts}/b.txt`, toolFixture('cursor.txt')),
      write(`.claude/projects/slug/${id}.jsonl`, chatIn('claude-code.jsonl', `${where}/src`)),
      write(`User/workspaceStorage/${id}/chatSessions/a.jsonl`, toolFixture('copilot-patches.jsonl')),
      write(task('saoudrizwan.claude-dev'), chatIn('cline.json', where)),
      write(task('rooveterinaryinc.roo-cline'), chatIn('roo.json', where)),
      write(`.continue/sessions/${id}.json`, chatIn('continue.json', where)),
      write(`.codex/sessions/2025/03/04/rollout-${id}.jsonl`, chatIn('codex.jsonl', where)),
      write(`${id}/.aider.chat.history.md`, toolFixture('aider.md')),
      write(`${id}/.specstory/history/a.md`, toolFixture('specstory.md')),
    ];
  }

  beforeEach(() => {
    home = fs.mkdtempSync(path.join(os.tmpdir(), 'cairn-home-'));
    folder = path.join(home, 'my café');
    roots = { home, userFolder: path.join(home, 'User'), variables: {}, folders: [folder] };
  });
  afterEach(() => fs.rmSync(home, { recursive: true }));

  it("lists and reads this workspace's chats, and changes no file", async () => {
    const own = writeChats(folder);
    writeChats(`${folder}-2`);
    write('.claude/projects/slug/agent-1.jsonl', chatIn('claude-code.jsonl', folder));
    write('.claude/projects/slug/empty.jsonl', '');
    const snapshot = () =>
      fs
        .readdirSync(home, { recursive: true })
        .map((name) => [name, fs.statSync(path.join(home, name)).mtimeMs]);
    const before = snapshot();
    assert.deepEqual(await pathsFound(), own.sort());
    for (const file of await findChatFiles(roots)) {
      const { conversations } = await read(file);
      assert.deepEqual(
        conversations.map(({ source, typed }) => [source, typed]),
        [[file.source, 2]],
      );
    }
    assert.deepEqual(snapshot(), before);
  });

  it('follows the variables that move a folder', async () => {
    const files = [
      write('a/projects/slug/s.jsonl', chatIn('claude-code.jsonl', folder)),
      write('b/sessions/2025/03/04/rollout-s.jsonl', chatIn('codex.jsonl', folder)),
      write('c/sessions/s.json', chatIn('continue.json', folder)),
    ];
    const variables = {
      CLAUDE_CONFIG_DIR: `${home}/a`,
      CODEX_HOME: `${home}/b`,
      CONTINUE_GLOBAL_DIR: `${home}/c`,
    };
    assert.deepEqual(await pathsFound(), []);
    assert.deepEqual(await pathsFound({ variables }), files);
  });

  it('ties a chat by an index, by a saved workspace, or after a long first record', async () => {
    const workspaceFile = path.join(home, 'all.code-workspace');
    write('.cline/data/state/taskHistory.json', [{ id: '7', cwdOnTaskInitialization: folder }]);
    write('User/workspaceStorage/h/workspace.json', { workspace: pathToFileURL(workspaceFile).href });
    const long = JSON.stringify({ type: 'queue-operation', content: 'x'.repeat(100_000) });
    const files = [
      write('.claude/projects/slug/s.jsonl', `${long}\n${chatIn('claude-code.jsonl', folder)}`),
      write('.cline/data/tasks/7/api_conversation_history.json', toolFixture('cline.json')),
      write('User/workspaceStorage/h/chatSessions/a.json', toolFixture('copilot-session.json')),
    ];
    assert.deepEqual(await pathsFound({ workspaceFile }), files);
  });

  it('dates a chat without times by its file, and says when the file has gone', async () => {
    const written = new Date(2024, 5, 1);
    fs.utimesSync(write('.continue/sessions/s.json', chatIn('continue.json', folder)), written, written);
    const [file] = await findChatFiles(roots);
    assert.equal((await read(file)).conversations[0].at, written.getTime());
    await assert.rejects(read(file, { signal: AbortSignal.abort() }), { name: 'AbortError' });
    fs.rmSync(file.path);
    assert.match((await read(file)).problem, /could not be read/);
  });

  it('finds the chats that were held in another editor, or in the folder that a link leads to', async () => {
    const link = path.join(home, 'link');
    fs.mkdirSync(folder);
    fs.symlinkSync(folder, link, 'junction');
    const real = fs.realpathSync(folder);
    write('.config/Code/User/workspaceStorage/h/workspace.json', { folder: pathToFileURL(link).href });
    const files = [
      write('.claude/projects/slug/s.jsonl', chatIn('claude-code.jsonl', real)),
      write('.config/Code/User/workspaceStorage/h/chatSessions/a.json', toolFixture('copilot-session.json')),
    ];
    assert.deepEqual(await pathsFound({ folders: [link] }), files);
  });

  it('reads a file or a zip from the disk in pieces as it would from memory', async () => {
    const long = Array.from({ length: 20_000 }, (_, index) => `é${index * 7919}`).join(' ');
    const text = Buffer.from(toolFixture('chatgpt.json').replace('It sorts', long));
    for (const bytes of [text, zipSync({ 'a.txt': text, 'conversations.json': text }), Buffer.from('[')]) {
      const file = { path: write('export', ''), size: bytes.length };
      fs.writeFileSync(file.path, bytes);
      assert.deepEqual(await importInWorker(file.path), await importInWorker(bytes));
    }
  });

  it('imports nothing of a file that is cut while it is read', async () => {
    const file = { path: write('s.jsonl', toolFixture('codex.jsonl').repeat(1500)), size: 1 };
    const advance = () => fs.truncateSync(file.path, 100);
    assert.match((await read(file, { advance })).problem, /changed while it was read/);
  });

  it("finds the chats of a folder's earlier path, and under WSL those on the Windows side", async () => {
    const earlier = writeChats(`${folder}-2`);
    assert.deepEqual(await pathsFound({ folders: [folder, `${folder}-2`] }), earlier.sort());
    const storage = 'c/Users/me/AppData/Roaming/Code/User/workspaceStorage/h';
    write(`${storage}/workspace.json`, {
      folder: `vscode-remote://wsl%2Bubuntu${pathToFileURL(folder).pathname}`,
    });
    const file = write(`${storage}/chatSessions/a.json`, toolFixture('copilot-session.json'));
    const variables = { WSL_DISTRO_NAME: 'Ubuntu', PATH: `/bin:${home}/c/Users/me/AppData/Local/bin` };
    if (process.platform !== 'win32') assert.deepEqual(await pathsFound({ variables }), [file]);
  });

  it("takes a title from beside the chat, or from the file's name", () => {
    write(
      '.codex/session_index.jsonl',
      logOf(
        [
          ['s1', 'Old'],
          ['s1', 'Slow menu'],
          ['s11', 'Other'],
        ].map(([id, name]) => ({ id, thread_name: name })),
      ),
    );
    write('cline/a.json', { metadata: { title: 'Slow menu' } });
    write('copilot/workspace.yaml', "id: s1\nsummary: 'Slow menu'\n");
    const untitled = toolFixture('specstory.md').replace('Slow menu', '');
    for (const file of [
      write('.codex/sessions/2025/03/04/rollout-s1.jsonl', toolFixture('codex.jsonl')),
      write('cline/a.messages.json', toolFixture('cline-session.json')),
      write('copilot/events.jsonl', toolFixture('copilot-cli.jsonl')),
      write('2025-03-04_10-00Z-slow-menu.md', untitled),
      write('2025-03-04_10-00-00Z-slow-menu.md', untitled),
    ]) {
      assert.equal(readAt(file).conversations[0].title, 'Slow menu', file);
    }
  });

  it('tells Cursor chats that begin alike apart by their files', () => {
    const idOf = (digit) => readAt(write(`${uuid(digit)}.jsonl`, toolFixture('cursor.jsonl'))).records[0].id;
    assert.notEqual(idOf(1), idOf(2));
  });

  it('follows a rewound Codex thread through its files, and keeps only what was typed', async () => {
    const rollout = (day, ids, base, texts) => {
      const records = [
        { type: 'session_meta', payload: { id: uuid(1), cwd: folder, history_base: base } },
        ...texts.flatMap((text) => [
          { type: 'response_item', payload: { type: 'message', role: 'user', content: 'INJECTED' } },
          {
            type: 'event_msg',
            payload: {
              type: 'item_completed',
              item: { type: 'UserMessage', content: [{ type: 'text', text }] },
            },
          },
        ]),
      ].map((record, index) => ({ ...record, ordinal: (base?.end_ordinal_exclusive ?? 0) + index }));
      return write(
        `.codex/sessions/2025/03/${day}/rollout-2025-03-${day}-${ids.map(uuid).join('_')}.jsonl`,
        logOf(records),
      );
    };
    const first = rollout(10, [1], undefined, ['One', 'ABANDONED', 'ABANDONED', 'ABANDONED']);
    rollout(11, [1, 2], { thread_id: uuid(1), end_ordinal_exclusive: 3 }, ['Two', 'ABANDONED']);
    const last = rollout(12, [1, 3], { thread_id: uuid(2), end_ordinal_exclusive: 6 }, ['Three']);
    assert.deepEqual(await pathsFound(), [last]);
    assert.deepEqual(typedAt(last), ['One', 'Two', 'Three']);
    assert.equal(readAt(last).records[0].id, readAt(first).records[0].id);
    fs.rmSync(first);
    assert.deepEqual(readAt(last).changes, ['Skipped 1 missing file with the beginning of a chat.']);
  });

  it('compares folders in any spelling', () => {
    assert.ok(isWithin('file:///c%3A/Code/Caf%C3%A9', 'C:\\code\\café'));
    assert.ok(isWithin('vscode-remote://ssh-remote%2Bbox/srv/app/', '/srv/app'));
    assert.ok(!isWithin('/srv/App', '/srv/app'));
    assert.ok(!isWithin('', '/'));
  });
});
