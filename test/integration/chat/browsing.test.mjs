import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { chatScene, storedText } from '../../support/chat-scene.mjs';
import { History } from '../../support/history.mjs';

const DAY_MS = 86_400_000;
const NEW = { type: 'action', action: 'new' };
const PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

const lastTold = (page, type) => page.screen.told.findLast((update) => update.type === type)?.[type];
const titlesIn = ({ rows }) => rows.map(({ title }) => title.join(''));

async function browse(page, query = '', limit = 30) {
  return after(page, { type: 'history-search', query, limit });
}

async function after(page, intent) {
  await page.do(intent);
  return lastTold(page, 'history');
}

async function seed(window, id, daysAgo, write) {
  const history = new History({ idPrefix: id, startAt: Date.now() - daysAgo * DAY_MS });
  write(history);
  await window.store.adopt({ id, entries: history.entries }, { persist: true });
}

describe('Browse History', () => {
  const scene = chatScene();

  it('lists by day, and keeps a trail together, also after Undo has given it new ids', async () => {
    const window = await scene.open();
    await seed(window, 'root', 30, (history) => {
      history.exchange('The start');
      history.add({ type: 'milestone', kind: 'marked', label: 'Parser works' });
    });
    await seed(window, 'apart', 9, (history) => history.exchange('Something else'));
    await seed(window, 'next', 20, (history) => {
      history.add({ type: 'handoff', text: 'The brief', from: 'root' });
      history.exchange('Handed off');
    });
    await seed(window, 'fork', 2, (history) => {
      history.add({ type: 'forked-from', from: 'next' });
      history.exchange('Forked');
    });
    const shape = ({ rows }) =>
      rows.map((row) => [row.title[0], row.continuesTrail, row.day === rows[0].day]);
    const expected = [
      ['Forked', false, true],
      ['Handed off', true, true],
      ['The start', true, true],
      ['Something else', false, false],
    ];
    const listed = await browse(window);
    assert.deepEqual(shape(listed), expected);
    assert.equal(listed.rows[2].milestones, '1 milestone · Parser works');
    assert.match(listed.rows[1].facts, /\d{4} · handoff · 1 exchange · \d+ KB$/);

    await window.do({ type: 'history-act', act: 'delete', ids: ['next'] });
    assert.deepEqual(shape(await after(window, { type: 'history-undo' })), expected);
  });

  it('filters by star and by source, alone or with words', async () => {
    const window = await scene.open();
    for (const [id, daysAgo, source] of [
      ['own', 1],
      ['codex', 2, 'Codex'],
      ['code', 3, 'Claude Code'],
    ])
      await seed(window, id, daysAgo, (history) => {
        if (source) history.add({ type: 'imported', source });
        history.exchange(`The ${id} one`, 'A heron.');
      });
    await window.do({ type: 'history-star', ids: ['own', 'code'], on: true });
    for (const [query, titles] of [
      ['is:starred', ['The own one', 'The code one']],
      ['from:Codex', ['The codex one']],
      ['from:cairn', ['The own one']],
      ['from:claude-code heron is:starred', ['The code one']],
      ['from:codex is:starred', []],
    ])
      assert.deepEqual(titlesIn(await browse(window, query)), titles, query);
    const { rows } = await browse(window, 'heron from:claude', 1);
    assert.equal(rows[0].excerpt.join(''), 'A heron.');
  });

  it('finds attached text and what is left out, and opens that message', async () => {
    const window = await scene.open();
    const ids = {};
    await seed(window, 'long', 1, (history) => {
      const text = `${'padding '.repeat(3000)}the quokka setting`;
      ids.attached = history.exchange('See this', 'Seen.', {
        attachments: [{ kind: 'text', name: 'a.txt', text }],
      });
      ids.leftOut = history.exchange('Cap the LRU cache at 750');
      history.add({ type: 'leave-out', message: ids.leftOut, on: true });
      for (let turn = 0; turn < 40; turn++) history.exchange(`More on LRU, ${turn}`);
    });
    for (const [query, id] of [
      ['quokka', ids.attached],
      ['750 lru', ids.leftOut],
    ]) {
      await window.do(NEW);
      const [{ place, excerpt }] = (await browse(window, query)).rows;
      assert.match(excerpt.join('|'), /^a\.txt: ….*\|quokka\||\|LRU\| cache at \|750\|/);
      await window.do({ type: 'history-open', id: 'long', place });
      assert.equal(window.screen.told.findLast(({ type }) => type === 'found').id, id);
      assert.ok(window.screen.ids.includes(id));
    }
  });

  it('reads no image for a search, and no conversation twice', async () => {
    const window = await scene.open();
    const image = { kind: 'image', name: 'shot.png', mediaType: 'image/png', data: PNG, width: 1, height: 1 };
    await seed(window, 'pictures', 1, (history) =>
      history.exchange('A heron', 'Yes.', { attachments: [image] }),
    );
    await browse(window);
    const { readFile, open } = fs.promises;
    const read = [];
    const noting =
      (work) =>
      (file, ...rest) => (read.push(path.relative(scene.root, file)), work(file, ...rest));
    Object.assign(fs.promises, { readFile: noting(readFile), open: noting(open) });
    const { syncBuiltinESMExports } = await import('node:module');
    syncBuiltinESMExports();
    try {
      for (const query of ['h', 'her', 'heron']) assert.equal((await browse(window, query)).rows.length, 1);
    } finally {
      Object.assign(fs.promises, { readFile, open });
      syncBuiltinESMExports();
    }
    assert.deepEqual(
      read.filter((file) => file.includes('pictures')).map((file) => path.basename(file)),
      ['pictures.jsonl'],
    );
  });

  it('finds a message that another window adds while it is open', async () => {
    const window = await scene.open();
    await window.say('first');
    const other = await scene.open();
    await window.do(NEW);
    assert.equal((await browse(window, 'walrus')).summary, 'Nothing found');
    await other.say('a walrus');
    await window.until(() => titlesIn(lastTold(window, 'history')).join() === 'first');
  });

  it('answers the last of several keystrokes, and follows a message that another view deletes', async () => {
    const window = await scene.open();
    await window.say('first');
    await window.say('a heron');
    await seed(window, 'herd', 1, (history) => history.exchange('a herd'));
    const tab = await window.openTab('empty');
    const typing = ['h', 'her', 'hero'].map((query) => tab.act({ type: 'history-search', query, limit: 30 }));
    await Promise.all(typing);
    await tab.drawn();
    assert.deepEqual(titlesIn(lastTold(tab, 'history')), ['first']);
    await window.do({ type: 'delete', id: window.exchanges[1].id });
    await tab.until(() => lastTold(tab, 'history').summary === 'Nothing found');
  });

  it('deletes several without a question, and its Undo brings those back whatever is cleared since', async () => {
    const window = await scene.open();
    for (const [age, id] of ['heron', 'walrus', 'stays'].entries())
      await seed(window, id, age + 1, (history) => history.exchange(`About ${id} things`));
    await browse(window);
    const deleted = await after(window, { type: 'history-act', act: 'delete', ids: ['heron', 'walrus'] });
    assert.deepEqual(deleted.outcome, { text: 'Deleted 2 conversations.', canUndo: true });
    assert.deepEqual([titlesIn(deleted), window.asked], [['About stays things'], []]);
    assert.doesNotMatch(storedText(scene.root), /About (heron|walrus)/);

    await window.chat.erasure.clear(['stays'], { canUndo: true });
    assert.equal((await browse(window)).outcome.canUndo, true);
    assert.deepEqual(titlesIn(await after(window, { type: 'history-undo' })), [
      'About heron things',
      'About walrus things',
    ]);
  });

  it('asks first when a fork keeps a copy of the text', async () => {
    const window = await scene.open();
    await window.say('one');
    await window.say('two');
    const { id } = window.session;
    await window.do({ type: 'fork', id: window.exchanges[1].id });
    window.answers.delete = undefined;
    await window.do({ type: 'history-act', act: 'delete', ids: [id] });
    assert.match(window.asked.at(-1)[1].detail, /keeps its copy/);
    assert.equal(await window.store.locate(id), id);
  });

  it('renames and stars for good, and keepDays spares what is starred', async () => {
    let window = await scene.open();
    for (const id of ['starred', 'unstarred', 'plain'])
      await seed(window, id, 50, (history) => history.exchange(id));
    await window.do({ type: 'history-star', ids: ['starred', 'unstarred'], on: true });
    await window.do({ type: 'history-star', ids: ['unstarred'], on: false });
    await window.do({ type: 'history-rename', id: 'starred', title: ' Kept ' });
    window = await scene.reload(window);
    await window.change({ 'history.keepDays': 7 });
    await window.chat.erasure.expire();
    assert.deepEqual(
      (await browse(window)).rows.map(({ title, starred }) => [title, starred]),
      [[['Kept'], true]],
    );
  });

  it('attaches several to the chat, so that the model is told of them', async () => {
    const window = await scene.open();
    for (const id of ['heron', 'walrus', 'other'])
      await seed(window, id, 1, (history) => history.exchange(`Always feed the ${id}.`));
    await window.do({ type: 'history-act', act: 'attach', ids: ['heron', 'walrus'] });
    await window.say('Go on');
    assert.match(scene.sentText, /feed the heron.*feed the walrus/);
    assert.doesNotMatch(scene.sentText, /feed the other/);
  });

  it('shows the latest three in an empty chat, and takes them away when they are cleared', async () => {
    const window = await scene.open();
    for (const age of [4, 1, 3, 2])
      await seed(window, `c${age}`, age, (history) => history.exchange(`${age} days`));
    await window.do({ type: 'history-recent' });
    assert.deepEqual(
      lastTold(window, 'recent').map(({ title }) => title),
      ['1 days', '2 days', '3 days'],
    );
    await window.chat.erasure.clear('all', { canUndo: true });
    await window.until(() => lastTold(window, 'recent').length === 0);
  });
});
