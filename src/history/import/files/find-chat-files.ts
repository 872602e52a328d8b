/** Finds this workspace's chat files in other tools' usual places. It only reads. */
import { open, readdir, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { startOf } from './text';
import { parsed } from '../json-values';
import type { ChatFolder, Roots, ImportSource, Tie } from '../source';
import { SOURCES } from '../sources/list';
import { isWithin } from './locations';

export interface ChatFile {
  /** The tool's name. */
  source: string;
  path: string;
  size: number;
  modifiedAt: number;
}

export interface SearchRoots extends Roots {
  /** The path of the .code-workspace file, to which the editor ties the chats of a saved workspace. */
  workspaceFile?: string;
  /** Files that are older are passed over unread. */
  changedSince?: number;
}

/** Most files name their folder at once. A few begin with a long message. */
const START_BYTES = [1 << 14, 1 << 20];
const MAX_INDEX_BYTES = 1 << 24;
const FILES_AT_ONCE = 16;
const EDITORS = ['Code', 'Code - Insiders', 'VSCodium', 'Cursor', 'Windsurf'];

/** Newest first. A place that is missing or cannot be read has no files. */
export async function findChatFiles(roots: SearchRoots): Promise<ChatFile[]> {
  const opened = [...roots.folders, ...(roots.workspaceFile ? [roots.workspaceFile] : [])];
  // A tool in a terminal records the folder that a link leads to.
  const own = [...opened, ...(await Promise.all(opened.map((each) => realpath(each).catch(() => each))))];
  const indexes = new Map<string, Promise<unknown>>();
  const found = new Map<string, ChatFile>();
  const consider = async (source: string, file: string, ties: Tie[] | undefined): Promise<void> => {
    const stats = await stat(file).catch(() => undefined);
    if (!stats?.isFile() || stats.size === 0) return;
    if (Math.max(stats.mtimeMs, stats.ctimeMs) < (roots.changedSince ?? 0)) return;
    const folder = ties && (await tiedFolder(file, ties, indexes));
    if (folder !== undefined && !own.some((each) => isWithin(folder, each))) return;
    found.set(file, { source, path: file, size: stats.size, modifiedAt: Math.round(stats.mtimeMs) });
  };
  for (const source of SOURCES) {
    const files = await currentFiles(placesOf(source, roots));
    while (files.length > 0) {
      await Promise.all(
        files.splice(-FILES_AT_ONCE).map(({ file, ties }) => consider(source.name, file, ties)),
      );
    }
  }
  return [...found.values()].sort((a, b) => b.modifiedAt - a.modifiedAt);
}

/** This editor may be a fork of VS Code, or its server, while the chats were held in another. */
function placesOf(source: ImportSource, roots: Roots): Iterable<ChatFolder> {
  const { home, variables } = roots;
  // Under WSL the editor keeps chats on the Windows side, whose profile only the PATH names.
  const windowsData = variables.WSL_DISTRO_NAME
    ? /(?:^|:)(\/[^:]*?\/AppData)\//.exec(variables.PATH ?? '')
    : null;
  const settings = [
    variables.XDG_CONFIG_HOME || `${home}/.config`,
    `${home}/Library/Application Support`,
    variables.APPDATA || `${home}/AppData/Roaming`,
    ...(windowsData ? [`${windowsData[1]}/Roaming`] : []),
  ];
  const userFolders = [
    roots.userFolder,
    `${home}/.vscode-server/data/User`,
    ...settings.flatMap((folder) => EDITORS.map((editor) => `${folder}/${editor}/User`)),
  ];
  const places = userFolders.flatMap((userFolder) => source.places?.({ ...roots, userFolder }) ?? []);
  return new Map(places.map((place) => [path.join(place.root, place.steps.join()), place])).values();
}

async function currentFiles(places: Iterable<ChatFolder>): Promise<{ file: string; ties?: Tie[] }[]> {
  const files = new Map<string, { file: string; ties?: Tie[] }>();
  for (const place of places) {
    for (const file of await pathsIn(place)) {
      const name = path.basename(file);
      const id = place.chatId?.exec(name)?.[0] ?? file;
      if (name >= path.basename(files.get(id)?.file ?? '')) files.set(id, { file, ties: place.ties });
    }
  }
  return [...files.values()];
}

async function pathsIn({ root, steps }: ChatFolder): Promise<string[]> {
  // A relative root would be looked up in whatever folder the editor was started from.
  let paths = path.isAbsolute(root) ? [root] : [];
  for (const step of steps) {
    const inside = async (folder: string): Promise<string[]> => {
      if (typeof step === 'string') return [path.join(folder, step)];
      const names = await readdir(folder).catch(() => []);
      return names.filter((name) => step.test(name)).map((name) => path.join(folder, name));
    };
    paths = (await Promise.all(paths.map(inside))).flat();
  }
  return paths;
}

async function tiedFolder(
  file: string,
  ties: Tie[],
  indexes: Map<string, Promise<unknown>>,
): Promise<string> {
  for (const tie of ties) {
    if ('index' in tie) {
      const index = path.join(
        path.dirname(file),
        typeof tie.index === 'string' ? tie.index : tie.index(path.basename(file)),
      );
      if (!indexes.has(index))
        indexes.set(
          index,
          readStart(index, MAX_INDEX_BYTES).then((text) => parsed(text) ?? text),
        );
      const folder = tie.fromIndex(await indexes.get(index), file.split(path.sep).reverse());
      if (folder) return folder;
      continue;
    }
    for (const bytes of START_BYTES) {
      const folder = tie.fromStart(await readStart(file, bytes));
      if (folder) return folder;
    }
  }
  return '';
}

/** Empty if it cannot be read. */
async function readStart(file: string, maxBytes: number): Promise<string> {
  try {
    const stats = await stat(file);
    if (!stats.isFile()) return '';
    const handle = await open(file, 'r');
    const { buffer, bytesRead } = await handle
      .read({ buffer: Buffer.alloc(Math.min(stats.size, maxBytes)), position: 0 })
      .finally(() => handle.close());
    return startOf(buffer.subarray(0, bytesRead));
  } catch {
    return '';
  }
}
