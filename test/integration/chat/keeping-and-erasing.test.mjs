import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {
  describeArrival,
  removableCopies,
  removeOldCopies,
  importRecords,
} from '../../../src/chat/history/transfer.ts';
import { UndoStack } from '../../../src/chat/history/undo-stack.ts';
import { folderOf } from '../../../src/storage/workspaces.ts';
import { chatScene, filler, storedText } from '../../support/chat-scene.mjs';
import { fullDisk, withDiskFaults } from '../../support/disk-faults.mjs';

const NEVER = new AbortController().signal;
const NEW = { type: 'action', action: 'new' };
const titles = async (window) => (await window.store.list()).map(({ title }) => title);
const notices = (window) => window.status.notices.map(({ text }) => text).join('\n');
const lastQuestion = (window) => window.asked.findLast(([name]) => name === 'confirmErasure')[1];
const type = (window, text) => window.do({ type: 'draft', text });

describe('keeping and erasing', () => {
  const scene = chatScene();
  const historyFolder = () => folderOf(scene.root, { uri: `file://${scene.folder}` });

  async function stored(window) {
    await window.store.flush();
    return storedText(scene.root) + window.options.memento.json;
  }

  async function begin(window, ...messages) {
    const ids = [];
    for (const message of messages) {
      await window.do(NEW);
      await window.say(message);
      ids.push(window.screen.conversation);
    }
    return ids;
  }

  async function clear(window, scope) {
    const report = await window.chat.erasure.confirmAndClear(scope === 'all' ? undefined : window.session.id);
    await window.settled();
    return report.text;
  }

  async function undo(window) {
    const { text } = await window.chat.erasure.undoClear();
    await window.settled();
    return text;
  }

  async function handOff(window, brief) {
    await window.do({ type: 'card', answer: 'handoff' });
    await window.do({ type: 'handoff-start', text: brief });
    return window.screen.conversation;
  }

  /** Leaves the window in the successor. */
  async function pinAndHandOff(window) {
    const [original] = await begin(window, 'Log in with heron-4711 on the staging box.');
    const { id } = window.exchanges[0];
    await window.say('the rest');
    await window.do({ type: 'pin', id, speaker: 'user', on: true });
    const successor = await handOff(window, 'Keep it small.\nThe password is heron-4711.');
    return { original, successor, id };
  }

  describe('Clear', () => {
    it('goes past a locked conversation, says so, and Undo restores all that went', async () => {
      const window = await scene.open();
      const ids = await begin(window, 'one', 'two', 'three', 'four');
      const claim = path.join(historyFolder(), 'locks', `${ids[3]}.write.elsewhere.1.0`);
      fs.writeFileSync(claim, '');
      const told = await clear(window, 'all');
      fs.rmSync(claim);
      assert.match(told, /^Cleared 3 conversations\. 1 conversation could not be cleared: another window/);
      assert.deepEqual([await titles(window), window.exchanges[0].text], [['four'], 'four']);
      assert.equal(await undo(window), 'Restored 3 conversations.');
      assert.deepEqual(await titles(window), ['four', 'three', 'two', 'one']);
    });

    for (const copiesOnWrite of [false, true]) {
      it(`works on a full disk${copiesOnWrite ? ' that copies on write' : ''}, unsaved text included`, async () => {
        const window = await scene.open();
        await begin(window, 'saved heron');
        await withDiskFaults(scene.root, fullDisk({ copiesOnWrite }), async () => {
          await begin(window, 'unsaved heron');
          assert.equal(await clear(window, 'all'), 'Cleared 2 conversations.');
          assert.doesNotMatch(await stored(window), /heron/);
        });
        assert.deepEqual([await titles(window), notices(window)], [[], '']);
        await undo(window);
        assert.deepEqual(await titles(await scene.open()), ['unsaved heron', 'saved heron']);
      });
    }

    it('names the conversation that keeps a carried pin and the brief', async () => {
      const window = await scene.open();
      const { original } = await pinAndHandOff(window);
      await window.say('successor');
      await window.do({ type: 'open-conversation', id: original });
      await clear(window, 'current');
      assert.match(lastQuestion(window).detail, /"successor" keeps the brief .* and a copy of 1 pinned/);
    });

    it('takes the conversation that the question was about, though another is shown by then', async () => {
      const window = await scene.open();
      const [first] = await begin(window, 'first', 'second');
      window.answers.delete = { then: (resolve) => window.view.open(first).then(() => resolve('here')) };
      await clear(window, 'current');
      assert.deepEqual(await titles(window), ['first']);
    });
  });

  describe('Undo Clear', () => {
    it('brings back a draft that was all there was', async () => {
      const window = await scene.open();
      await type(window, 'only a heron');
      assert.equal(await clear(window, 'current'), 'Cleared 1 draft.');
      assert.doesNotMatch(await stored(window), /heron/);
      assert.equal(await undo(window), 'Restored 1 draft.');
      assert.equal((await scene.reload(window)).screen.draft, 'only a heron');
    });

    it('brings back the drafts that no list shows', async () => {
      const window = await scene.open();
      const [id] = await begin(window, 'one');
      await window.do(NEW);
      await type(window, 'unlisted');
      await window.do({ type: 'open-conversation', id });
      await type(window, 'listed');
      assert.equal(await clear(window, 'all'), 'Cleared 1 conversation and 1 draft.');
      await undo(window);
      assert.equal(window.screen.draft, 'listed');
      await window.do(NEW);
      assert.equal(window.screen.draft, 'unlisted');
    });

    const erasures = {
      'its original is deleted': (window, { id }) => window.do({ type: 'delete', id }),
      'its original is deleted in another window': async (window, { original, id }) => {
        const other = await scene.open();
        await other.do({ type: 'open-conversation', id: original });
        await other.do({ type: 'delete', id });
        await window.until(() => window.exchanges.length === 1);
      },
      'the whole earlier conversation is deleted': (window, { original }) =>
        window.chat.erasure.confirmAndDeleteConversation({ id: original, title: '' }),
    };
    for (const [name, erase] of Object.entries(erasures)) {
      it(`does not bring back a carried pin once ${name}`, async () => {
        const window = await scene.open();
        const family = await pinAndHandOff(window);
        await clear(window, 'current');
        await window.do({ type: 'open-conversation', id: family.original });
        await erase(window, family);
        assert.equal(await undo(window), 'Restored 1 conversation.');
        assert.doesNotMatch(await stored(window), /heron/);
        assert.match(await stored(window), /Keep it small/);
      });
    }

    it('keeps the last ten Clears, fewer when they are large, and always the newest', () => {
      const kept = (sizes) => {
        const stack = new UndoStack();
        for (const [shown, size] of sizes.entries()) {
          const entries = [{ attachments: [{ data: 'x'.repeat(size) }] }];
          stack.push({ shown, conversations: [{ entries, earlier: [], later: [] }] });
        }
        return stack
          .all()
          .map(({ shown }) => shown)
          .reverse();
      };
      assert.deepEqual(kept(Array(12).fill(1)), [11, 10, 9, 8, 7, 6, 5, 4, 3, 2]);
      assert.deepEqual(kept([15e6, 15e6, 15e6]), [2, 1]);
      assert.deepEqual(kept([1, 40e6]), [1]);
    });
  });

  describe('Delete', () => {
    for (const cleared of [1, 2]) {
      it(`reaches a pin that was carried through ${cleared} since cleared`, async () => {
        const window = await scene.open();
        const { original, successor, id } = await pinAndHandOff(window);
        const chain = [successor];
        while (chain.length <= cleared)
          chain.push(await handOff(window, 'Go on with heron-4711.\nBe brief.'));
        await window.chat.erasure.clear(chain.slice(0, -1), { canUndo: true });
        await window.do({ type: 'open-conversation', id: original });
        await window.do({ type: 'delete', id });
        assert.doesNotMatch(await stored(window), /heron/);
        await undo(window);
        assert.doesNotMatch(await stored(window), /heron/);
      });
    }

    for (const [message, title, goes] of [
      ['Why does the heron stand on one leg?', 'Why does the heron stand? (birds)', true],
      ['heron', 'The heron notes', true],
      ['为什么苍鹭单腿站立', '苍鹭单腿的问题', true],
      ['use key heron-4711 here', 'About heron-4711', true],
      ['Why does the heron stand on one leg?', 'Birds', false],
    ]) {
      it(`${goes ? 'takes' : 'leaves'} the title "${title}" with "${message}"`, async () => {
        const window = await scene.open();
        const [id] = await begin(window, message);
        await window.say('the rest');
        await window.store.append(id, [{ type: 'title', id: 'title', at: 1, text: title }]);
        await window.do({ type: 'delete', id: window.exchanges[0].id });
        assert.deepEqual(await titles(window), [goes ? 'the rest' : title]);
        assert.equal(window.asked.at(-1)[1][0]?.text === title, goes);
        assert.doesNotMatch(await stored(window), /heron|苍鹭/);
      });
    }

    it('works on a full disk, and leaves the other messages whole', async () => {
      const window = await scene.open();
      const [id] = await begin(window, 'before');
      await window.say('heron');
      await window.say('after');
      const stale = await scene.open();
      await withDiskFaults(scene.root, fullDisk(), () =>
        window.do({ type: 'delete', id: window.exchanges[1].id }),
      );
      await stale.until(() => stale.exchanges.length === 2);
      assert.doesNotMatch((await stored(window)) + (await stored(stale)), /heron/);
      await window.say('later');
      const fresh = await scene.open();
      assert.deepEqual(
        [fresh.exchanges.map(({ text }) => text), notices(fresh)],
        [['before', 'after', 'later'], ''],
      );
      assert.deepEqual(await fresh.store.read(id), await window.store.read(id));
    });
  });

  describe('a failed write', () => {
    it('is warned of in every conversation, and a loss is announced at the next start', async () => {
      const window = await scene.open({ settings: { 'context.maxTokens': 500_000 } });
      await withDiskFaults(scene.root, fullDisk(), async () => {
        for (const seed of [1, 2, 3]) await window.say(`part ${seed} ${filler(120_000, seed)}`);
        await window.do(NEW);
        assert.match(notices(window), /"part 1 .*" is not saved to disk: the disk is full.*export it/);
        await window.close();
      });
      const next = await scene.open({ memento: window.options.memento });
      assert.match(notices(next), /some of the newest messages or attachments are lost/);
    });

    it('is tried again for a conversation that is not shown, and the warning then goes', async () => {
      const window = await scene.open();
      await withDiskFaults(scene.root, fullDisk(), async () => {
        await window.say('heron');
        await window.do(NEW);
        await window.store.flush();
        assert.match(notices(window), /not saved/);
      });
      await window.until(() => notices(window) === '');
      assert.match(storedText(scene.root), /heron/);
    });

    it('leaves no damage where a handle that appends cannot truncate', async () => {
      const window = await scene.open();
      await window.say('one');
      const faultFor = ({ name, path: file }) => {
        if (name === 'file.truncate') return 'EPERM';
        if (name !== 'file.writeFile' || !file.endsWith('.jsonl')) return undefined;
        fs.appendFileSync(file, '{"type":"mess');
        return 'ENOSPC';
      };
      await withDiskFaults(scene.root, faultFor, () => window.say('two'));
      await window.say('three');
      const next = await scene.open();
      assert.deepEqual([next.exchanges.length, notices(next)], [3, '']);
    });
  });

  describe('with saving off', () => {
    it('nothing new is stored in a saved conversation, until the user saves it', async () => {
      const window = await scene.open();
      const [id] = await begin(window, 'first');
      await window.say('second');
      await window.change({ 'history.persist': false });
      assert.match(notices(window), /memory only/);
      await window.say('heron one');
      await type(window, 'heron draft');
      await window.do({ type: 'delete', id: window.exchanges[0].id });
      await window.store.append(id, [{ type: 'title', id: 't', at: 1, text: 'heron' }], { persist: false });
      await window.change({ 'history.persist': true });
      await window.say('heron two');
      await clear(window, 'current');
      await undo(window);
      assert.doesNotMatch(await stored(window), /heron|"first"/);
      assert.match(storedText(scene.root), /"second"/);

      await window.do({ type: 'action', action: window.status.notices[0].buttons[0].action });
      assert.equal(notices(window), '');
      const next = await scene.reload(window);
      assert.deepEqual(
        next.exchanges.map(({ text }) => text),
        ['second', 'heron one', 'heron two'],
      );
      assert.equal(next.screen.draft, 'heron draft');
    });

    it('a handoff does not save what was withheld, and the panel offers to save the others', async () => {
      const window = await scene.open({ settings: { 'history.persist': false } });
      await window.say('heron');
      await window.change({ 'history.persist': true });
      await handOff(window, 'About the heron.');
      await window.do(NEW);
      assert.doesNotMatch(await stored(window), /heron/);
      assert.match(notices(window), /2 conversations are in memory only/);
      await window.do({ type: 'action', action: 'saveOthers' });
      assert.deepEqual([notices(window), (await titles(await scene.open())).length], ['', 2]);
    });

    it('Import says that it saved nothing', async () => {
      const window = await scene.open({ settings: { 'history.persist': false } });
      const entries = [{ type: 'note', id: 'n', at: 1, text: 'heron' }];
      const arrival = await importRecords(window.chat, window.view, [{ id: 'a', entries }], NEVER);
      assert.match(describeArrival('Imported', arrival, NEVER).text, /Nothing was saved to disk/);
      assert.doesNotMatch(await stored(window), /heron/);
    });
  });

  describe('a clock that was 400 days ahead', () => {
    const AHEAD = 400 * 86_400_000;
    for (const fileToo of [false, true]) {
      it(`does not keep a conversation on top${fileToo ? ', though its file has that time too' : ''}`, async () => {
        const window = await scene.open({ clock: { offset: AHEAD } });
        const [id] = await begin(window, 'future');
        const then = new Date(Date.now() + AHEAD);
        if (fileToo) fs.utimesSync(path.join(historyFolder(), `${id}.jsonl`), then, then);
        window.clock.offset = 0;
        await begin(window, 'present');
        assert.deepEqual(await titles(window), ['present', 'future']);
        await window.do({ type: 'open-conversation', id });
        await window.say('again');
        assert.deepEqual(await titles(window), ['future', 'present']);
        assert.ok((await window.store.list())[0].activeAt <= Date.now());
      });
    }
  });

  describe('tells the truth', () => {
    it('on the Undo of an earlier Clear, which brings back that conversation under its own id', async () => {
      const window = await scene.open();
      const [first, second] = await begin(window, 'heron', 'walrus');
      const { undo: number } = await window.chat.erasure.confirmAndClear(first);
      await window.do({ type: 'history-act', ids: [second], act: 'delete' });
      await window.chat.erasure.undoClear(number);
      assert.deepEqual(
        (await window.store.list()).map(({ id, title }) => [id, title]),
        [[first, 'heron']],
      );
    });

    it('on a star and a title while saving is off', async () => {
      const window = await scene.open();
      const [id] = await begin(window, 'heron', 'walrus');
      await window.change({ 'history.persist': false });
      await window.do({ type: 'history-search', query: '', limit: 10 });
      await window.do({ type: 'history-star', ids: [id], on: true });
      await window.until(() => /until the window closes/.test(JSON.stringify(window.screen.told)));
      assert.match(notices(window), /"heron" is changed only until this window closes/);
    });

    it('on an import that a Clear overtakes', async () => {
      const other = await scene.open({ folder: scene.makeFolder('other') });
      await other.say('heron');
      const window = await scene.open();
      async function* records() {
        yield { id: other.session.id, entries: other.conversation.entries };
        await window.chat.erasure.clear('all', { canUndo: true });
      }
      const { text } = describeArrival(
        'Imported',
        await importRecords(window.chat, window.view, records(), NEVER),
        NEVER,
      );
      assert.match(text, /^Imported 0 conversations.*a Clear ran meanwhile/);
    });
  });

  it('keepDays spares the trail of a conversation in use', async () => {
    const window = await scene.open({ settings: { 'history.keepDays': 7 } });
    await begin(window, 'idle', 'heron');
    for (const text of ['middle', 'in use']) {
      await window.do({ type: 'card', answer: 'handoff' });
      await window.do({ type: 'handoff-start', text: 'Go on.' });
      if (text === 'in use') window.clock.offset = 30 * 86_400_000;
      await window.say(text);
    }
    await window.chat.erasure.expire();
    assert.deepEqual((await titles(window)).sort(), ['heron', 'in use', 'middle']);
  });

  describe('after Recover', () => {
    async function recovered() {
      const old = await scene.open({ folder: scene.makeFolder('old') });
      await old.say('heron');
      await old.say('walrus');
      await old.close();
      const window = await scene.open();
      const [{ key }] = await window.store.otherWorkspaces();
      await importRecords(window.chat, window.view, window.store.readWorkspace(key), NEVER);
      await window.settled();
      return { window, key };
    }

    it('the old copy can be removed', async () => {
      const { window, key } = await recovered();
      const { text } = await removeOldCopies(window.store, await removableCopies(window.store, key));
      assert.match(text, /^Removed the old copy of 1 conversation\./);
      assert.deepEqual([await window.store.otherWorkspaces(), await titles(window)], [[], ['heron']]);
      await clear(window, 'all');
      assert.equal(lastQuestion(window).everywhereButton, undefined);
      assert.doesNotMatch(await stored(window), /heron/);
    });

    it('drafts come although an import brought their conversation, and only what has come is removed', async () => {
      const old = await scene.open({ folder: scene.makeFolder('old') });
      await old.say('heron');
      await old.do({ type: 'draft', text: 'unsent walrus' });
      const notes = ['came', 'came later'].map((text) => ({ id: text, at: 1, text }));
      await old.store.notes.change(() => notes);
      const exported = { id: old.session.id, entries: old.conversation.entries };
      await old.close();
      const window = await scene.open();
      await importRecords(window.chat, window.view, [exported], NEVER);
      const [{ key }] = await window.store.otherWorkspaces();
      assert.deepEqual(await removableCopies(window.store, key), []);

      await importRecords(window.chat, window.view, window.store.readWorkspace(key), NEVER);
      await window.chat.notes.add([notes[0]]);
      await removeOldCopies(window.store, await removableCopies(window.store, key));
      await window.settled();
      assert.equal(window.screen.draft, 'unsent walrus');
      assert.deepEqual(await window.store.notesOf(key).read(), [notes[1]]);
      assert.doesNotMatch(storedText(path.join(scene.root, 'workspaces', key)), /heron|walrus/);
    });

    it('the old copy is kept if it has gained a message since', async () => {
      const { window, key } = await recovered();
      const copies = await removableCopies(window.store, key);
      await (await scene.open({ folder: scene.makeFolder('old') })).say('only there');
      assert.match((await removeOldCopies(window.store, copies)).text, /A copy stays/);
      assert.match(storedText(scene.root), /only there/);
    });

    it('Clear and Delete say where it stays, and can erase it, also after an Undo', async () => {
      const { window, key } = await recovered();
      const note = { id: 'n', at: 1, text: 'heron', message: window.exchanges[0].id };
      await window.store.notesOf(key).change(() => [note]);
      assert.match(await clear(window, 'current'), /A copy stays in the history of .*old\./);
      await undo(window);
      window.answers.delete = 'everywhere';
      await window.do({ type: 'delete', id: window.exchanges[0].id });
      assert.match(lastQuestion(window).detail, /A copy stays in the history of .*old\./);
      assert.doesNotMatch(await stored(window), /heron/);
      assert.equal(await clear(window, 'current'), 'Cleared 1 conversation.');
      assert.doesNotMatch(await stored(window), /walrus/);
    });
  });
});
