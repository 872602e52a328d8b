/** The file in the active editor, if the model may see it. */
import type { EditorFiles } from '../../chat/ports/editor-files';
import type { Workspace } from '../../chat/ports/workspace';
import { admit, openScope } from '../files/scope';
import { passOver } from '../refusal';

/** The check may run git, so its verdict is kept while the user moves about in one file. */
export function activeFileReader(editor: EditorFiles): Workspace['activeFile'] {
  let checked: { path: string; name: Promise<string | undefined> } | undefined;
  return async ({ recheck }) => {
    const active = editor.isTrusted() ? editor.activeEditor() : undefined;
    if (!active) return undefined;
    const { path, ...view } = active;
    if (recheck || checked?.path !== path)
      checked = { path, name: admittedName(editor, path).catch(passOver) };
    const name = await checked.name;
    return name === undefined ? undefined : { name, ...view };
  };
}

async function admittedName(editor: EditorFiles, path: string): Promise<string | undefined> {
  return (await admit(await openScope(editor), path)).name;
}
