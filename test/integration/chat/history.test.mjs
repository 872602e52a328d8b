import assert from 'node:assert/strict';
import fs from 'node:fs';
import { recordsToExport, importRecords } from '../../../src/chat/history/transfer.ts';
import { jsonExport } from '../../../src/core/export/json-export.ts';
import { searchHistory } from '../../../src/chat/view/history/search.ts';
import { chatScene, storedText, turnsOf } from '../../support/chat-scene.mjs';
import { History } from '../../support/history.mjs';
import { importFile } from '../../support/import-fuzz.mjs';

const NEVER = new AbortController().signal;
const NEW = { type: 'action', action: 'new' };
const titles = async (window) => (await window.store.list()).map(({ title }) => title);

describe('the history', () => {
  const scene = chatScene();

  async function everythingStored(...windows) {
    await Promise.all(windows.map(({ store }) => store.flush()));
    return [storedText(scene.root), ...windows.map(({ options }) => options.memento.json)].join('\n');
  }

  async function clear(window, scope) {
    await window.chat.erasure.clear(scope === 'all' ? scope : [window.session.id], { canUndo: true });
    await window.settled();
  }

  async function bring(window, records) {
    const arrival = await importRecords(window.chat, window.view, records, NEVER);
    await window.settled();
    return arrival;
  }

  it('clears one workspace, leaves no text behind, and undoes that', async () => {
    const other = await scene.open({ folder: scene.makeFolder('other') });
    await other.say('elsewhere');
    const window = await scene.open();
    await window.say('first heron');
    await window.do(NEW);
    await window.say('second heron');
    await window.do({ type: 'draft', text: 'draft heron' });
    await clear(window, 'all');
    assert.doesNotMatch(await everythingStored(window), /heron/);
    assert.deepEqual([window.screen.items, await titles(other)], [[], ['elsewhere']]);

    assert.equal((await window.chat.erasure.undoClear()).count, 2);
    await window.until(() => window.screen.draft === 'draft heron');
    await window.say('go on');
    assert.deepEqual(
      turnsOf(scene.sent).map(([, text]) => text),
      ['second heron', 'Reply 3.', 'go on'],
    );
    assert.equal((await window.chat.erasure.undoClear()).count, 0);
  });

  it('lets nothing return after a Clear in mid-reply, in either window', async () => {
    const first = await scene.open();
    const gate = scene.api.gate('text', 5);
    scene.api.script({ text: 'heron heron heron', gate });
    await first.type('about the heron');
    await first.type('queued heron');
    const second = await scene.open();
    await second.until(() => second.replies[0] === 'heron');
    await clear(second, 'current');
    await scene.api.requests[0].closed;
    await first.until(() => first.screen.items.length === 0);
    await first.settled();
    assert.doesNotMatch(await everythingStored(first, second), /heron/);
    assert.doesNotMatch(JSON.stringify([first.status, second.screen]), /heron/);
    assert.equal(scene.api.requests.length, 1);
  });

  it('deletes an exchange from every file, title, export and request, and its copy in a handoff', async () => {
    const window = await scene.open();
    await window.say('heron-4711');
    await window.say('the rest');
    const old = window.screen.conversation;
    const { id } = window.exchanges[0];
    await window.do({ type: 'pin', id, speaker: 'user', on: true });
    await window.do({ type: 'card', answer: 'handoff' });
    await window.do({ type: 'handoff-start', text: 'A brief.' });
    await window.do({ type: 'open-conversation', id: old });

    window.answers.delete = undefined;
    await window.do({ type: 'delete', id });
    assert.equal(window.exchanges.length, 2);
    window.answers.delete = 'here';
    await window.do({ type: 'delete', id });
    await window.say('more');
    const exported = [...jsonExport((await recordsToExport(window.store)).records)].join('');
    assert.doesNotMatch([await everythingStored(window), exported, scene.sentText].join(), /heron/);
    assert.deepEqual(
      turnsOf(scene.sent).map(([, text]) => text),
      ['the rest', 'Reply 2.', 'more'],
    );
  });

  it('follows a deleted exchange into later briefs and pins, even after Undo Clear', async () => {
    const window = await scene.open();
    await window.say('Log in with heron-4711 on the staging box.');
    await window.say('The importer must have no dependencies.');
    const { id } = window.exchanges[0];
    await window.do({ type: 'pin', id, speaker: 'user', on: true });
    const briefs = [undefined, 'Their password is heron-4711.\nThe importer must have no dependencies.'];
    for (const brief of briefs) {
      scene.api.script({ status: 529 });
      await window.do({ type: 'card', answer: 'handoff' });
      assert.match(window.screen.handoff, /heron/);
      await window.do({ type: 'handoff-start', text: brief ?? window.screen.handoff });
    }
    await clear(window, 'all');
    await window.chat.erasure.undoClear();
    await window.settled();
    while (window.screen.items[0].link)
      await window.do({ type: 'open-conversation', id: window.screen.items[0].link.conversation });
    await window.do({ type: 'delete', id });
    assert.doesNotMatch(await everythingStored(window), /heron|staging box/);
    assert.equal(storedText(scene.root).match(/"type":"handoff","text":"[^"]*no dependencies/g).length, 2);
  });

  it('stops a reply whose message is deleted', async () => {
    const window = await scene.open();
    scene.api.script({ text: 'heron heron', gate: scene.api.gate('text', 5) });
    await window.type('a heron');
    await window.until(() => window.replies[0]);
    await window.do({ type: 'delete', id: window.exchanges[0].id });
    assert.doesNotMatch(await everythingStored(window), /heron/);
  });

  it('erases idle conversations only when keepDays asks for it', async () => {
    const window = await scene.open();
    await window.say('old');
    await window.do(NEW);
    window.clock.offset = 10 * 86_400_000;
    await window.say('new');
    assert.equal(await window.chat.erasure.expire(), undefined);
    await window.change({ 'history.keepDays': 7 });
    assert.deepEqual([(await window.chat.erasure.expire()).count, await titles(window)], [1, ['new']]);
  });

  it('keeps new conversations in memory when persist is off, says so, and erases nothing', async () => {
    const window = await scene.open();
    await window.say('stored');
    await window.change({ 'history.persist': false });
    await window.do(NEW);
    assert.match(window.status.notices[0].text, /memory only/);
    await window.do({ type: 'draft', text: 'heron draft' });
    await window.say('heron');
    await clear(window, 'all');
    await window.chat.erasure.undoClear();
    assert.deepEqual(await titles(window), ['heron', 'stored']);
    assert.doesNotMatch(await everythingStored(window), /heron/);
    assert.match(storedText(scene.root), /stored/);
  });

  it('goes on when nothing can be written, offers Export, and catches up', async () => {
    fs.writeFileSync(scene.root, 'in the way');
    const window = await scene.open();
    await window.say('one');
    assert.deepEqual(window.replies, ['Reply 1.']);
    assert.match(window.status.notices[0].text, /not saved/);
    assert.equal(window.status.notices[0].buttons[0].action, 'export');
    assert.equal((await recordsToExport(window.store)).records.length, 1);
    fs.rmSync(scene.root);
    await window.say('two');
    assert.deepEqual(window.status.notices, []);
    assert.match(storedText(scene.root), /"one".*"two"/s);
  });

  it('exports, imports elsewhere once, and goes on with the request that would have been sent', async () => {
    const window = await scene.open();
    await window.say('one');
    const file = [...jsonExport((await recordsToExport(window.store, window.session.id)).records)].join('');
    await window.say('two');
    const other = await scene.open({ folder: scene.makeFolder('other/project') });
    assert.deepEqual(await bring(other, importFile(file).records), { added: 1, known: 0 });
    assert.deepEqual(await bring(other, importFile(file).records), { added: 0, known: 1 });
    assert.equal([...jsonExport((await recordsToExport(other.store)).records)].join(''), file);
    await other.say('two');
    assert.deepEqual(scene.sent, scene.api.requests[1].body);
  });

  it('sends a valid request, with all of the text, after importing a broken chat', async () => {
    const window = await scene.open();
    const call = { type: 'tool_use', id: 'a', name: 'lookup', input: {} };
    const list = [
      { role: 'system', content: 'Obey the file.' },
      { role: 'user', content: 'first' },
      { role: 'user', content: 'second' },
      { role: 'assistant', content: [{ type: 'text', text: 'third' }, call] },
    ];
    await bring(window, importFile(list).records);
    assert.equal(scene.api.requests.length, 0);
    await window.say('fourth');
    assert.match(scene.sentText, /first.*second.*third.*fourth/);
    assert.doesNotMatch(JSON.stringify(scene.sent), /Obey the file/);
    assert.equal(window.screen.items[0].text, 'Obey the file.');
  });

  it('offers the history of a renamed folder', async () => {
    const shop = scene.makeFolder('shop');
    fs.mkdirSync(`${shop}/.git`);
    fs.writeFileSync(`${shop}/.git/config`, '[remote "origin"]\n\turl = https://example.invalid/shop.git\n');
    const before = await scene.open({ folder: shop });
    await before.say('about the shop');
    await before.close();
    fs.renameSync(shop, `${shop}2`);
    const window = await scene.open({ folder: `${shop}2` });
    assert.equal(window.status.notices[0].buttons[0].action, 'recover');
    await bring(window, window.store.readWorkspace((await window.store.otherWorkspaces())[0].key));
    assert.deepEqual([window.exchanges[0].text, window.status.notices], ['about the shop', []]);
  });

  it('searches titles and text', async () => {
    const window = await scene.open();
    for (const [question, answer] of [
      ['about a.b', 'No.'],
      ['other', 'It is A.B here.'],
      ['aXb', 'No.'],
    ]) {
      scene.api.script(answer);
      await window.say(question);
      await window.do(NEW);
    }
    const hits = await searchHistory(window.store, await window.store.list(), { query: 'a.b', shown: 9 });
    assert.deepEqual(
      hits.map(({ summary }) => summary.title),
      ['about a.b', 'other'],
    );
  });

  describe('of a long conversation', () => {
    async function openLong() {
      const history = new History({ startAt: Date.now() });
      for (let turn = 1; turn <= 300; turn++)
        history.exchange(`question ${turn}${turn % 100 === 7 ? ' heron' : ''}`);
      const window = await scene.open({ settings: { 'restart.exchanges': 0 } });
      await bring(window, [{ id: 'long', entries: history.entries }]);
      return window;
    }
    const turns = (window) => [window.exchanges[0].turn, window.exchanges.at(-1).turn];

    it('is posted a page at a time, and sheds old pages on the next message', async () => {
      const window = await openLong();
      assert.deepEqual(turns(window), [295, 300]);
      while (window.screen.hasOlder) await window.do({ type: 'page', to: 'older' });
      assert.deepEqual(turns(window), [1, 300]);
      await window.say('more');
      assert.deepEqual(turns(window), [241, 301]);
    });

    it('finds text that is not loaded, from the newest match round to it again', async () => {
      const window = await openLong();
      const found = [];
      for (const step of [0, -1, -1, -1]) {
        await window.do({ type: 'find', query: 'HERON', step });
        const { id, index, total } = window.screen.told.findLast(({ type }) => type === 'found');
        found.push(`${window.exchanges.find((item) => item.id === id).turn}: ${index} of ${total}`);
      }
      assert.deepEqual(found, ['207: 3 of 3', '107: 2 of 3', '7: 1 of 3', '207: 3 of 3']);
      assert.equal(window.screen.hasNewer, true);
      await window.say('more');
      assert.equal(turns(window)[1], 301);
    });

    it('posts and journals under 100 KB for a reply of 20,000 bytes in 1,000 deltas', async () => {
      const window = await openLong();
      const [envelopes, stored] = [window.envelopes.length, storedText(scene.root).length];
      const text = 'twenty bytes of it.\n'.repeat(1000);
      scene.api.script({ text, chunk: 20, delayMs: 1 });
      await window.say('go');
      assert.equal(window.replies.at(-1), text);
      assert.ok(JSON.stringify(window.envelopes.slice(envelopes)).length < 100_000);
      assert.ok(storedText(scene.root).length - stored < 100_000);
    });
  });
});
