/** An editor for code that reads real folders. Change its `state` to edit a file or to withdraw trust. */
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';

const DECODER_NAMES = { windows1252: 'windows-1252', windows1251: 'windows-1251', shiftjis: 'shift_jis' };

/** As the editor does: a byte order mark wins, and a zero near the start means UTF-16 or a binary file. */
function decode(bytes, encoding) {
  const marks = { efbb: 'utf8', fffe: 'utf-16le', feff: 'utf-16be' };
  const start = bytes.subarray(0, 512);
  const isWide =
    encoding === 'utf16le' ||
    (start.length > 1 && start.every((byte, at) => (byte === 0) === (at % 2 === 1)));
  const name =
    marks[Buffer.from(start).toString('hex', 0, 2)] ??
    (isWide ? 'utf-16le' : (DECODER_NAMES[encoding] ?? encoding));
  if (start.includes(0) && !name.startsWith('utf-16'))
    throw new Error('Stream is binary but only text is accepted');
  return new TextDecoder(name).decode(bytes);
}

/** `unsaved` maps absolute paths to their text in the editor. `encoding` is `files.encoding`. */
export function fakeEditorFiles({
  folders = [],
  trusted = true,
  unsaved = {},
  problems = [],
  encoding = 'utf8',
} = {}) {
  const state = { folders, trusted, unsaved, problems, encoding, open: [], symbols: [], terminal: {} };
  return {
    state,
    folders: () => state.folders.map((path) => ({ name: basename(path), path })),
    isTrusted: () => state.trusted,
    gitPath: () => state.gitPath ?? 'git',
    unsaved: () => Object.entries(state.unsaved).map(([path, text]) => ({ path, text: () => text })),
    decode: async (bytes) => decode(bytes, state.encoding),
    problems: () => state.problems,
    activeEditor: () => state.active,
    openPaths: () => state.open,
    symbols: async () => state.symbols,
    extentOf: async ({ extent }) => extent,
    terminalText: async (source) => state.terminal[source],
    failedCommand: () => state.terminal.failure?.command,
    forgetFailedCommand: () => delete state.terminal.failure,
  };
}

/** Apply, as the editor does it: a file with unsaved edits stays unsaved. */
export function writeChanges(changes, unsaved) {
  for (const { absolutePath: from, movedTo, before, after, restores } of changes) {
    const path = movedTo?.absolutePath ?? from;
    mkdirSync(dirname(path), { recursive: true });
    if (movedTo) renameSync(from, path);
    if (movedTo && from in unsaved) {
      unsaved[path] = unsaved[from];
      delete unsaved[from];
    }
    if (restores) writeFileSync(path, restores.data, { encoding: 'base64', mode: restores.mode });
    else if (after === undefined) rmSync(path);
    else if (path in unsaved) unsaved[path] = after;
    else if (after !== before) writeFileSync(path, after);
  }
  return { isApplied: true };
}
