/** An editor for code that reads real folders. Change its `state` to edit a file or to withdraw trust. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';

const DECODER_NAMES = { windows1252: 'windows-1252', windows1251: 'windows-1251', shiftjis: 'shift_jis' };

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
    unsaved: () => Object.entries(state.unsaved).map(([path, text]) => ({ path, text: () => text })),
    encodingOf: () => state.encoding,
    decode: async (bytes) => new TextDecoder(DECODER_NAMES[state.encoding] ?? state.encoding).decode(bytes),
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
  for (const { absolutePath, after } of changes) {
    mkdirSync(dirname(absolutePath), { recursive: true });
    if (absolutePath in unsaved) unsaved[absolutePath] = after;
    else writeFileSync(absolutePath, after);
  }
  return { isApplied: true };
}
