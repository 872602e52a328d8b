// A fault at each disk operation in turn. Afterwards each conversation is whole or gone, and the user was told which.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {
  describeArrival,
  removableCopies,
  removeOldCopies,
  importRecords,
  recordsToExport,
} from '../../../src/chat/history/transfer.ts';
import { createStore } from '../../../src/storage/store.ts';
import { folderOf } from '../../../src/storage/workspaces.ts';
import { chatScene, storedText } from '../../support/chat-scene.mjs';
import { openChatWindow } from '../../support/chat-window.mjs';
import { withDiskFaults } from '../../support/disk-faults.mjs';
import { History } from '../../support/history.mjs';
import { FakeMemento } from '../../support/memento.mjs';
import { quickDisk } from '../../support/quick-disk.mjs';

const NEVER = new AbortController().signal;
const OLD = { uri: 'file:///old', name: 'old' };
const WORDS = { first: 'heron', second: 'walrus' };

/** The first has an attachment in a file of its own, and a pin that a handoff carried to the second. */
function conversations() {
  const first = new History({ idPrefix: 'f' });
  const pinned = first.exchange('pin-quince', 'Noted.', {
    attachments: [{ kind: 'text', name: 'log', text: 'log-quince '.repeat(2000) }],
  });
  first.exchange(WORDS.first);
  first.add({ type: 'continued', to: 'second' });
  const second = new History({ idPrefix: 's', startAt: Date.UTC(2026, 1, 1) });
  second.add({ type: 'handoff', text: 'A brief.', from: 'first' });
  second.add({ type: 'carried', origin: pinned, speaker: 'user', text: 'pin-quince', attachments: [] });
  second.exchange(WORDS.second);
  return [
    { id: 'first', entries: first.entries },
    { id: 'second', entries: second.entries },
  ];
}

const RECORDS = conversations();

function numberIn(text, pattern) {
  return Number(pattern.exec(text)?.[1] ?? 0);
}

for (const [kind, isHit] of [
  ['one disk operation fails', (count, at) => count === at],
  ['the disk fails from one operation on', (count, at) => count >= at],
]) {
  describe(`when ${kind}`, function () {
    this.timeout(300_000);
    quickDisk();
    const scene = chatScene();
    const here = () => ({ uri: `file://${scene.folder}`, name: 'project' });
    const storeOf = (workspace) => createStore({ root: scene.root, workspace, memento: new FakeMemento() });

    /** The records that a workspace's journals hold. Fails if one is there in part. */
    async function wholeIn(workspace) {
      const store = storeOf(workspace);
      const whole = [];
      for (const record of RECORDS) {
        const id = await store.locate(record.id);
        if (id === undefined) continue;
        assert.deepEqual((await recordsToExport(store, id)).records[0].entries, record.entries);
        whole.push(record);
      }
      await store.flush();
      return whole;
    }

    async function assertGone(word, told, window, workspace = here()) {
      if (/may remain in/.test(told)) return;
      assert.ok(!storedText(folderOf(scene.root, workspace)).includes(word), `${word} is on the disk`);
      if (workspace !== OLD)
        assert.ok(!window.options.memento.json.includes(word), `${word} is in the state`);
    }

    async function atEachOperation({ seed, prepare, act, check }) {
      const template = path.join(scene.temporary, 'template');
      const seeding = storeOf(seed ?? here());
      for (const record of RECORDS) await seeding.adopt(record, { persist: true });
      await seeding.list();
      await seeding.flush();
      fs.renameSync(scene.root, template);
      for (let at = 1, count = 1; count >= at; at++) {
        // A folder of its own, since a closed window's last timer may still look at the old one.
        scene.root = path.join(scene.temporary, `storage-${at}`);
        fs.cpSync(template, scene.root, { recursive: true, preserveTimestamps: true });
        const { root, folder, api } = scene;
        const window = await openChatWindow({
          root,
          folder,
          settings: { baseUrl: api.url, 'restart.idleHours': 0 },
        });
        let hit = 'no operation';
        let told;
        try {
          await prepare?.(window);
          await window.store.flush();
          count = 0;
          const faultFor = ({ name, path: file }) => {
            if (++count === at) hit = `${name} of ${path.basename(file)}`;
            return isHit(count, at) && 'EIO';
          };
          told = await withDiskFaults(root, faultFor, () => act(window).catch((error) => error.message));
          await check(window, told);
          if (count < at) assert.doesNotMatch(told, /could not|remain|stays/);
          // The loop goes on while the fault still hits something.
          count = count >= at ? at + 1 : 0;
        } catch (error) {
          throw new Error(`At ${hit} (${at}), told "${told}": ${error.message}`, { cause: error });
        } finally {
          await window.close();
          fs.rmSync(root, { recursive: true, force: true, maxRetries: 3 });
        }
      }
    }

    /** Checks the count in the message, and that what it does not call unsaved is on the disk. */
    async function assertArrived(window, told, verb) {
      const came = numberIn(told, new RegExp(`${verb} (\\d)`));
      assert.ok(
        (await wholeIn(here())).length >= came - numberIn(told, /(\d) conversations? could not be saved/),
      );
      if (came < RECORDS.length) assert.match(told, /EIO/);
      await window.store.flush();
      assert.equal((await wholeIn(here())).length, came);
    }

    it('Clear All says how many went, and Undo brings those back', () =>
      atEachOperation({
        act: async (window) => (await window.chat.erasure.confirmAndClear()).text,
        check: async (window, told) => {
          const whole = await wholeIn(here());
          assert.equal(numberIn(told, /Cleared (\d)/), RECORDS.length - whole.length);
          if (whole.length > 0) assert.match(told, /EIO/);
          for (const { id } of RECORDS.filter((each) => !whole.includes(each)))
            await assertGone(WORDS[id], told, window);
          if (whole.length === 0) await assertGone('quince', told, window);
          await window.chat.erasure.undoClear();
          assert.deepEqual(await wholeIn(here()), RECORDS);
        },
      }));

    it('Delete takes the message and its copy, or says that it did not and works the next time', () => {
      const remove = async (window) => {
        await window.act({ type: 'delete', id: 'f1' });
        return window.errors.splice(0).join(' ');
      };
      return atEachOperation({
        prepare: (window) => window.view.open('first'),
        act: remove,
        check: async (window, told) => {
          const store = storeOf(here());
          if (/could not be deleted/.test(told)) {
            assert.deepEqual(await store.read('first'), RECORDS[0].entries);
            const hasCopy = (await store.read('second')).some(({ type }) => type === 'carried');
            assert.equal(hasCopy, !/already gone/.test(told));
            told = await remove(window);
          }
          if (/A copy may remain/.test(told))
            return assert.ok(!(await store.read('first')).some(({ id }) => id === 'f1'));
          await assertGone('quince', told, window);
          for (const [{ id, entries }, erased] of [
            [RECORDS[0], ['f1', 'f2', 'f3', 'f4']],
            [RECORDS[1], ['s2']],
          ]) {
            const rest = entries.filter((entry) => !erased.includes(entry.id));
            assert.deepEqual((await store.read(id)).slice(0, -1), rest);
          }
          await store.flush();
        },
      });
    });

    it('Undo says how many came back, and a second Undo brings the rest', () =>
      atEachOperation({
        prepare: (window) => window.chat.erasure.clear('all', { canUndo: true }),
        act: async (window) => (await window.chat.erasure.undoClear()).text,
        check: async (window, told) => {
          await assertArrived(window, told, 'Restored');
          await window.chat.erasure.undoClear();
          assert.deepEqual(await wholeIn(here()), RECORDS);
        },
      }));

    it('Import says how many came, and which are not saved yet', () =>
      atEachOperation({
        seed: OLD,
        act: async ({ chat }) =>
          describeArrival('Imported', await importRecords(chat, chat.views.sideBar, RECORDS, NEVER), NEVER)
            .text,
        check: (window, told) => assertArrived(window, told, 'Imported'),
      }));

    it('Recover says how many came, and leaves the old copy whole', () =>
      atEachOperation({
        seed: OLD,
        act: async ({ chat, store }) => {
          const records = store.readWorkspace(path.basename(folderOf(scene.root, OLD)));
          return describeArrival(
            'Recovered',
            await importRecords(chat, chat.views.sideBar, records, NEVER),
            NEVER,
          ).text;
        },
        check: async (window, told) => {
          await assertArrived(window, told, 'Recovered');
          assert.deepEqual(await wholeIn(OLD), RECORDS);
        },
      }));

    it('removing the old copy counts only what went', () => {
      let copies;
      return atEachOperation({
        seed: OLD,
        prepare: async ({ chat, store }) => {
          await importRecords(chat, chat.views.sideBar, RECORDS, NEVER);
          copies = await removableCopies(store, path.basename(folderOf(scene.root, OLD)));
        },
        act: async ({ store }) => (await removeOldCopies(store, copies)).text,
        check: async (window, told) => {
          const whole = await wholeIn(OLD);
          assert.ok(numberIn(told, /copy of (\d)/) <= RECORDS.length - whole.length);
          assert.equal(/A copy stays/.test(told), whole.length > 0);
          if (whole.length === 0) await assertGone('quince', told, window, OLD);
          assert.deepEqual(await wholeIn(here()), RECORDS);
        },
      });
    });
  });
}
