/** Finds the history of the nearest workspace around a folder. */
import { realpath } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { namesIn, readJson } from '../disk/file-operations';
import { findHistoryFolder, isWorkspaceKey, workspacesFolder } from '../disk/history-folder';
import { isWithin } from '../history/import/files/locations';
import { listOf, objectOf, stringAt, stringOf } from '../history/import/json-values';

/** The copy that Share Memory makes has a package.json beside it, which says where the editor keeps history. */
export async function findWorkspace(place: string, scriptFolder: string): Promise<string | undefined> {
  const setting = stringAt(await readJson(join(scriptFolder, 'package.json')), 'historyFolder');
  const here = await real(place);
  const all = workspacesFolder((await findHistoryFolder({ setting }, here)).path);
  const around: { folder: string; nearness: number }[] = [];
  for (const key of (await namesIn(all)).filter(isWorkspaceKey)) {
    const { path, folderUris } = objectOf(await readJson(join(all, key, 'workspace.json')));
    const members = listOf(folderUris)
      .map(stringOf)
      .filter((uri) => uri.startsWith('file:'))
      .map((uri) => fileURLToPath(uri));
    for (const [index, root] of (await Promise.all([stringOf(path), ...members].map(real))).entries())
      // A folder that was opened by itself comes before a saved workspace that has it.
      if (root && isWithin(here, root))
        around.push({ folder: join(all, key), nearness: 2 * root.length - Math.sign(index) });
  }
  return around.sort((one, other) => other.nearness - one.nearness)[0]?.folder;
}

async function real(path: string): Promise<string> {
  return path && realpath(path).catch(() => resolve(path));
}
