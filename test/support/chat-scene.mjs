/** Sets up each chat test: a stand-in, a folder and a storage root, and the checks that hold for all. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { openChatWindow } from './chat-window.mjs';
import { startStandIn } from './stand-in/index.mjs';

/** Call it in a `describe`. `scene.open(options)` opens a window; see `openChatWindow`. */
export function chatScene(standIn) {
  const windows = [];
  const scene = {
    async open({ settings, ...options } = {}) {
      const place = { root: scene.root, folder: scene.folder };
      windows.push(
        await openChatWindow({ ...place, settings: { baseUrl: scene.api.url, ...settings }, ...options }),
      );
      return windows.at(-1);
    },
    async reload(window) {
      windows.push(await window.reload());
      return windows.at(-1);
    },
    makeFolder(name, files = {}) {
      const folder = path.join(scene.temporary, name);
      fs.mkdirSync(folder, { recursive: true });
      for (const [file, content] of Object.entries(files)) fs.writeFileSync(path.join(folder, file), content);
      return folder;
    },
    /** The body of the last request. */
    get sent() {
      return scene.api.requests.at(-1).body;
    },
    /** The last request's messages as one text. */
    get sentText() {
      return JSON.stringify(scene.sent.messages);
    },
  };
  beforeEach(async () => {
    scene.api = await startStandIn(standIn);
    scene.temporary = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'cairn-chat-')));
    scene.root = path.join(scene.temporary, 'storage');
    scene.folder = scene.makeFolder('project');
  });
  afterEach(async function () {
    const closing = windows.splice(0);
    await Promise.all(closing.map((window) => window.close()));
    await scene.api.close();
    // On Windows, a read that is still under way keeps its folder, and rmSync would not let it end.
    await fs.promises.rm(scene.temporary, { recursive: true, force: true, maxRetries: 5 });
    const faults = [
      ...scene.api.refusals.map(({ message }) => message),
      ...closing.flatMap(({ errors }) => errors),
    ];
    // Throwing here would end the whole file.
    if (faults.length > 0) this.test.error(new assert.AssertionError({ message: faults.join('\n') }));
  });
  return scene;
}

/** A request's turns as `[role, text]`, without thinking, tools and the date. */
export function turnsOf({ messages }) {
  const isSpoken = ({ type, text }) => type === 'text' && !text.startsWith('[Today is ');
  return messages.map(({ role, content }) => [
    role,
    content
      .filter(isSpoken)
      .map(({ text }) => text)
      .join('\n'),
  ]);
}

export function blocksOf({ messages }, type) {
  return messages.flatMap(({ content }) => content).filter((block) => block.type === type);
}

/** All that is stored under `folder`, as one text. */
export function storedText(folder) {
  if (!fs.existsSync(folder)) return '';
  const files = fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile());
  return files
    .map((file) => fs.readFileSync(path.join(file.parentPath ?? file.path, file.name), 'utf8'))
    .join('\n');
}

/** Prose of about this many bytes, different for each `seed`. */
export function filler(bytes, seed = 0) {
  const words = [
    'quietly',
    'the',
    'river',
    'turns',
    'past',
    'old',
    'stones',
    'and',
    'then',
    'slows',
    'again',
  ];
  let text = '';
  for (let index = 0; text.length < bytes; index++) {
    text += words[(index * index + seed * index + seed) % words.length] + (index % 12 === 11 ? '. ' : ' ');
  }
  return text.trim();
}
