/** An editor for code that reads real folders. Change its `state` to edit a file or to withdraw trust. */
import { basename } from 'node:path';

const DECODER_NAMES = { windows1252: 'windows-1252', windows1251: 'windows-1251', shiftjis: 'shift_jis' };

/** `unsaved` maps absolute paths to their text in the editor. `encoding` is `files.encoding`. */
export function fakeEditorFiles({
  folders = [],
  trusted = true,
  unsaved = {},
  problems = [],
  encoding = 'utf8',
} = {}) {
  const state = { folders, trusted, unsaved, problems, encoding };
  return {
    state,
    folders: () => state.folders.map((path) => ({ name: basename(path), path })),
    isTrusted: () => state.trusted,
    unsaved: () => Object.entries(state.unsaved).map(([path, text]) => ({ path, text: () => text })),
    encodingOf: () => state.encoding,
    decode: async (bytes) => new TextDecoder(DECODER_NAMES[state.encoding] ?? state.encoding).decode(bytes),
    problems: () => state.problems,
  };
}
