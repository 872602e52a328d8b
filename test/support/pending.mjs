/** Proposing changes, and pressing their card's buttons, in a chat scene. */
import fs from 'node:fs';
import path from 'node:path';

export const edit = (file, old_text, new_text, rest) => ({
  name: 'propose_edit',
  input: { path: file, old_text, new_text, ...rest },
});
export const rename = (file, new_path) => ({ name: 'propose_rename', input: { path: file, new_path } });
export const remove = (file) => ({ name: 'propose_delete', input: { path: file } });

/** The newest card that has a row in this state, with those rows. */
export function cardWith(window, state = 'proposed') {
  const { id, changes = [] } =
    window.exchanges.findLast((each) => each.changes?.some((row) => row.state === state)) ?? {};
  return { id, rows: changes.filter((row) => row.state === state) };
}

export function press(
  window,
  how,
  { id, rows } = cardWith(window, how === 'revert' ? 'applied' : 'proposed'),
) {
  return window.do({ type: 'edits', how, id, edits: rows.flatMap(({ edits }) => edits) });
}

/** Each file's bytes, as Latin-1. */
export function filesIn(folder) {
  const names = fs
    .readdirSync(folder, { recursive: true })
    .filter((name) => fs.statSync(path.join(folder, name)).isFile());
  return Object.fromEntries(
    names.map((name) => [name.replaceAll('\\', '/'), fs.readFileSync(path.join(folder, name), 'latin1')]),
  );
}
