import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { mock } from 'node:test';
import { Disk, exchange, image, questions, stamped, until } from './disk.mjs';
import { fuzzStateReader } from './reader-properties.mjs';

const BOUND = 256_000;

describe('workspaceState and the index', () => {
  let disk;
  beforeEach(() => (disk = new Disk()));
  afterEach(() => disk.remove());

  const many = (count, size) =>
    Array.from({ length: count }, (_, turn) => exchange(`q${turn}`, 'é'.repeat(size))).flat();
  const titles = async (store) => (await store.list()).map(({ title }) => title);

  it('holds the current conversation and each draft for the next start', async () => {
    const entries = exchange('hello');
    const first = disk.window();
    await (await first.open('a')).append(entries);
    first.store.setDraft('a', { text: 'half a', attachments: [], handoff: 'brief' }, { memoryOnly: false });
    first.store.setDraft('b', { text: 'other', attachments: [image('x')] }, { memoryOnly: false });
    await until(() => first.memento.json.includes('half a'));
    const { store } = disk.window({ state: first.memento.json });
    assert.deepEqual(store.cachedTail(), { id: 'a', title: 'hello', entries });
    assert.equal(await store.currentId(), 'a');
    assert.deepEqual(store.draft('a'), { text: 'half a', attachments: [], handoff: 'brief' });
    assert.deepEqual(store.draft('b'), { text: 'other', attachments: [image('x')] });
  });

  it('is written for a message, and not for fragments', async () => {
    const { store, memento, open } = disk.window();
    const shown = await open('a');
    const [message, sent, reply] = exchange('hello');
    await shown.append([message, sent, reply]);
    await until(() => memento.json.includes('hello'));
    await store.flush();
    const { updates } = memento;
    const fragment = { type: 'fragment', message: message.id, reply: reply.id, kind: 'text', text: 'x' };
    for (let count = 0; count < 60; count++) await shown.append([stamped(fragment)]);
    assert.equal(memento.updates, updates);
  });

  it('takes at most 200 KB for a turn of a long conversation, however many tool rounds it has', async () => {
    const past = many(300, 500);
    const quotes = past.map(({ id }) => ({ message: id, part: 0, start: 0, end: 2 }));
    const sizes = { budget: 9000, maxMessages: 0, tokensBefore: 9000, tokensAfter: 5000 };
    const trim = stamped({ type: 'trim', through: past[1000].id, quotes, cause: 'budget', ...sizes });
    const state = await disk.write('a', [...past, trim]);
    const { store, memento, open } = disk.window({ state });
    const shown = await open('a');
    await store.flush();
    const clock = mock.timers;
    const [message, sent, reply, end] = exchange('the question', 'the answer');
    const rounds = ['c1', 'c2', 'c3'].flatMap((call) => {
      const start = stamped({ type: 'reply', message: message.id, model: 'm', prefix: '', bytes: 0 });
      const ids = { message: message.id, reply: start.id };
      const blocks = [{ type: 'tool_use', id: call, name: 'read_file', input: {} }];
      return [
        start,
        stamped({ type: 'reply-end', ...ids, outcome: { kind: 'done', stop: 'tool_use' }, blocks }),
        stamped({ type: 'tool-results', ...ids, results: [{ call, text: 'found' }] }),
      ];
    });
    const written = [];
    mock.method(memento, 'update', async (_, value) => written.push(JSON.stringify(value)));
    clock.enable({ apis: ['setTimeout'] });
    try {
      await shown.append([message, sent]);
      await store.flush();
      for (const entry of [...rounds, reply]) {
        await shown.append([entry]);
        clock.tick(1000);
      }
      await shown.append([end]);
      await store.flush();
    } finally {
      mock.reset();
    }
    assert.deepEqual(
      written.map((text) => /the question/.test(text) + /the answer/.test(text)),
      [1, 2],
    );
    assert.ok(Buffer.byteLength(written.join('')) <= 200_000);
  });

  for (const [count, letter] of [
    [20, 'a'],
    [100, 'a'],
    [25, '東'],
  ]) {
    it(`holds all of 50,000 characters in ${count} exchanges of "${letter}"`, async () => {
      const entries = Array.from({ length: count }, () =>
        exchange('why', letter.repeat(50_000 / count - 3)),
      ).flat();
      const state = await disk.write('a', entries);
      fs.rmSync(disk.root, { recursive: true });
      assert.deepEqual((await disk.window({ state }).open('a')).conversation.entries, entries);
    });
  }

  it('gives back fragments as they were written, whether or not the end repeats them', async () => {
    const entries = ['one two 東 three', 'one 2', ''].flatMap((answer) => {
      const [message, sent, reply, end] = exchange('count', answer);
      const fragments = [
        ['text', 'one '],
        ['thinking', 'one '],
        ['text', 'two 東'],
        ['text', ' three'],
      ].map(([kind, text]) =>
        stamped({ type: 'fragment', message: message.id, reply: reply.id, kind, text }),
      );
      return [message, sent, reply, ...fragments, end];
    });
    await (await disk.window().open('a')).append(entries);
    assert.equal(JSON.stringify(await disk.window().store.read('a')), JSON.stringify(entries));
  });

  for (const state of ['{}', '{"cairn.history":"junk"}', '{"cairn.history":{"version":1,"current":7}}']) {
    it(`is rebuilt from the journals when it is ${state}`, async () => {
      await disk.write('old', exchange('older'));
      fs.utimesSync(disk.journal('old'), 1, 1);
      await disk.write('New One', exchange('newer'));
      const { store, open } = disk.window({ state });
      assert.deepEqual(questions(await open(await store.currentId())), ['newer']);
      await store.flush();
      assert.equal(store.cachedTail().id, 'New One');
    });
  }

  it('yields to the journal when it is stale', async () => {
    const stale = await disk.write('a', exchange('one'));
    await disk.write('a', exchange('two'));
    assert.deepEqual(questions(await disk.window({ state: stale }).open('a')), ['one', 'two']);
  });

  it('is left untouched when a newer version wrote it', async () => {
    const state = '{"cairn.history":{"version":3,"things":[1]}}';
    const window = disk.window({ state });
    const shown = await window.open('a');
    await shown.append(exchange('hello'));
    assert.match(shown.problems.join(), /newer version/);
    assert.equal(await window.savedState(), state);
  });

  it('lists rightly when the index is stale, garbled or lost', async () => {
    await disk.write('a', exchange('older', 'ok', { at: 1000 }));
    await disk.write('b', exchange('newer', 'ok', { at: 9000 }));
    assert.deepEqual(await titles(disk.window().store), ['newer', 'older']);
    await disk.window().store.append('a', [stamped({ type: 'title', text: 'renamed' })]);
    const index = path.join(disk.folder, 'index.json');
    for (const harm of [() => {}, () => fs.writeFileSync(index, '{"rows'), () => fs.rmSync(index)]) {
      harm();
      assert.deepEqual(await titles(disk.window().store), ['newer', 'renamed']);
      assert.match(fs.readFileSync(index, 'utf8'), /renamed/);
    }
  });

  it('brings back a deleted journal', async () => {
    const entries = many(3, 10);
    const state = await disk.write('a', entries);
    fs.rmSync(disk.root, { recursive: true });
    assert.deepEqual((await disk.window({ state }).open('a')).problems, []);
    assert.deepEqual(await disk.window().store.read('a'), entries);
  });

  it('brings back the setup, pins and newest exchanges of a long one, with a notice', async () => {
    const lasting = [
      stamped({ type: 'setup', system: 'rules', tools: [] }),
      stamped({ type: 'handoff', text: 'brief', from: 'z' }),
      stamped({ type: 'carried', origin: 'o', speaker: 'user', text: 'kept', attachments: [] }),
      stamped({ type: 'title', text: 'Named' }),
    ];
    const turns = many(200, 2000);
    const pin = stamped({ type: 'pin', message: turns[0].id, speaker: 'user', on: true });
    const last = [
      stamped({ type: 'milestone', kind: 'marked', label: '' }),
      stamped({ type: 'message', text: 'waits', attachments: [] }),
    ];
    const entries = [...lasting, ...turns, pin, ...last];
    const state = await disk.write('a', entries);
    fs.rmSync(disk.journal('a'));
    const shown = await disk.window({ state }).open('a');
    const { conversation } = shown;
    assert.match(shown.problems.join(), /older .* missing/);
    for (const entry of [...lasting, pin, ...last]) assert.deepEqual(conversation.entry(entry.id), entry);
    assert.deepEqual([questions(shown)[0], questions(shown).at(-1)], ['q0', 'q199']);
    assert.equal(conversation.progress.exchanges, conversation.exchanges.length);
    assert.deepEqual(
      conversation.entries,
      entries.filter(({ id }) => conversation.entry(id)),
    );
  });

  it('stays within its bound with a huge draft, pin, exchange and image', async () => {
    const window = disk.window();
    const huge = '東\u0001"'.repeat(200_000);
    const pinned = exchange(huge);
    const pin = stamped({ type: 'pin', message: pinned[0].id, speaker: 'user', on: true });
    const pictured = exchange('pictured', 'ok', { attachments: [image(huge)] });
    await (
      await window.open('a')
    ).append([...many(100, 2000), ...pinned, pin, ...pictured, ...exchange('x', huge)]);
    for (const id of ['b', 'a']) {
      window.store.setDraft(
        id,
        { text: huge, attachments: [image(huge)], handoff: huge },
        { memoryOnly: false },
      );
    }
    const state = await window.savedState();
    assert.ok(Buffer.byteLength(state) < BOUND);
    assert.ok(state.includes('"q99"') && state.includes('"pictured"'));
    const { text } = disk.window({ state }).store.draft('a');
    assert.ok(text.length > 1000 && huge.startsWith(text));
  });

  it('stays small with 1,000 conversations, and starts without reading the others', async () => {
    const state = await disk.write('long', many(10_000, 20));
    for (let number = 1; number < 1000; number++) {
      const lines = [{ format: 'cairn-journal', version: 1 }, ...exchange(`Topic ${number}`)];
      fs.writeFileSync(disk.journal(`c${number}`), lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
    }
    const window = disk.window({ state });
    const shown = await window.open(await window.store.currentId());
    assert.equal(shown.conversation.exchanges.length, 10_000);
    // Whatever is read gets a title in the state.
    assert.equal(JSON.parse(await window.savedState())['cairn.history'].titles.length, 1);
    assert.equal((await window.store.list()).length, 1000);
    assert.equal(JSON.parse(await window.savedState())['cairn.history'].titles.length, 50);
    assert.ok(Buffer.byteLength(window.memento.json) < BOUND);
  });

  it('holds nothing of a memory-only conversation, and neither does the disk', async () => {
    await disk.write('stored', exchange('earlier'));
    const window = disk.window();
    const shown = await window.open('a', { persist: () => false });
    await shown.append(exchange('heron'));
    window.store.setDraft('a', { text: 'heron too', attachments: [] }, { memoryOnly: true });
    await shown.close();
    assert.deepEqual((await titles(window.store)).sort(), ['earlier', 'heron']);
    assert.doesNotMatch(await window.savedState(), /heron/);
    assert.deepEqual(disk.filesHolding('heron'), []);
    assert.deepEqual((await window.open('stored', { persist: () => false })).saving, { kind: 'memory-only' });
    const again = await window.open('a');
    assert.deepEqual([again.saving, questions(again)], [{ kind: 'memory-only' }, ['heron']]);
  });

  it('survives any value', () => fuzzStateReader({ runs: 50, seed: 1 }));
});
