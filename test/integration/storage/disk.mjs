/** A temporary storage folder, with windows on it and ways to look at its files. */
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createStore } from '../../../src/storage/store.ts';
import { folderOf } from '../../../src/storage/workspaces.ts';
import { History } from '../../support/history.mjs';
import { inProcessWorker } from '../../support/jobs.mjs';
import { FakeMemento } from '../../support/memento.mjs';

export const SHOP = { uri: 'file:///projects/shop', name: 'shop' };

export class Disk {
  base = fs.mkdtempSync(path.join(os.tmpdir(), 'cairn-storage-'));
  root = path.join(this.base, 'storage');
  folder = folderOf(this.root, SHOP);
  #stores = [];
  #shown = [];

  /** A store as a window has it. Give it another window's `state` to play a restart. */
  window({ state, workspace = SHOP, root = this.root } = {}) {
    const memento = new FakeMemento(state);
    const store = createStore({ root, workspace, memento, historyJob: inProcessWorker().job('history') });
    const open = async (id, options = {}) => {
      const shown = await store.open(id, { persist: () => true, onChange: () => {}, ...options });
      store.setCurrent(id);
      this.#shown.push(shown);
      return shown;
    };
    const savedState = async () => {
      await store.flush();
      return memento.json;
    };
    this.#stores.push(store);
    return { store, memento, open, savedState };
  }

  /** Stores the entries from a window that then closes, and gives that window's state. */
  async write(id, entries, options) {
    const window = this.window(options);
    const shown = await window.open(id);
    await shown.append(entries);
    await shown.close();
    return window.savedState();
  }

  journal(id) {
    return path.join(this.folder, `${id}.jsonl`);
  }

  edit(id, change) {
    fs.writeFileSync(this.journal(id), change(fs.readFileSync(this.journal(id), 'latin1')), 'latin1');
  }

  files() {
    const paths = fs.readdirSync(this.base, { recursive: true }).map((name) => path.join(this.base, name));
    return paths.filter((file) => fs.statSync(file, { throwIfNoEntry: false })?.isFile());
  }

  filesHolding(text) {
    return this.files().filter((file) => !file.includes('locks') && fs.readFileSync(file).includes(text));
  }

  /** Makes every write fail, even for root, and gives the function that mends it. */
  block() {
    const locks = path.join(this.folder, 'locks');
    fs.mkdirSync(this.folder, { recursive: true });
    fs.rmSync(locks, { recursive: true, force: true });
    fs.writeFileSync(locks, '');
    return () => fs.rmSync(locks);
  }

  /** Closes every window. */
  async close() {
    for (const shown of this.#shown.splice(0)) await shown.close();
    for (const store of this.#stores.splice(0)) await store.flush();
  }

  async remove() {
    await this.close();
    // On Windows, a read that is still under way keeps its folder for a moment.
    await fs.promises.rm(this.base, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** The four entries of a finished exchange. The first is the message. */
export function exchange(question, answer = 'Noted.', options = {}) {
  const history = new History({ idPrefix: `${randomUUID()}-`, startAt: options.at });
  history.exchange(question, answer, { attachments: options.attachments });
  return history.entries;
}

export function stamped(fields) {
  return { id: randomUUID(), at: Date.UTC(2026, 0, 6), ...fields };
}

export function image(content) {
  const data = Buffer.from(content).toString('base64');
  return { kind: 'image', name: 'shot.png', mediaType: 'image/png', data, width: 1, height: 1 };
}

export function questions({ conversation }) {
  return conversation.exchanges.map(({ message }) => message.text);
}

export async function until(condition) {
  const deadline = Date.now() + 20_000;
  while (!(await condition())) {
    assert.ok(Date.now() < deadline, `Still not true: ${condition}`);
    await sleep(5);
  }
}
