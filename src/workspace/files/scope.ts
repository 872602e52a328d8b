/**
 * The workspace as one operation sees it: its folders, its unsaved edits, and the one check that every
 * path passes. A scope is made anew for each operation, so a changed rule or link counts at once.
 */
import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import type { EditorFiles, UnsavedDocument } from '../../chat/ports/editor-files';
import type { PendingTexts } from '../../chat/ports/workspace';
import { Folder, objectionByName } from './folder';
import { isDependency } from './secret-files';
import { type Git, gitUntil, NO_GIT } from '../git/git';
import { passOver, Refusal } from '../refusal';

export interface Scope {
  editor: EditorFiles;
  folders: Folder[];
  /** By real path. */
  unsaved: Map<string, UnsavedDocument>;
  /** The real paths that the pending changes concern. One that is not in `unsaved` is gone. */
  pending: Set<string>;
  git: Git;
  signal?: AbortSignal;
}

export interface NamedFile {
  /** What the user and the model call it. */
  name: string;
  /** Absolute, with links resolved. */
  realPath: string;
}

interface Place {
  folder: Folder;
  path: string;
}

export async function openScope(editor: EditorFiles, signal?: AbortSignal): Promise<Scope> {
  const git = editor.isTrusted() ? gitUntil(editor.gitPath(), signal) : NO_GIT;
  const opened = editor.folders();
  const folders: Folder[] = [];
  for (const { name, path } of opened) {
    const root = await realpath(path).catch(passOver);
    if (root) folders.push(new Folder(opened.length > 1 ? freePrefix(name, folders) : '', path, root, git));
  }
  const unsaved = new Map<string, UnsavedDocument>();
  for (const document of editor.unsaved()) {
    unsaved.set((await realpath(document.path).catch(passOver)) ?? document.path, document);
  }
  return { editor, folders, unsaved, pending: new Set(), git, signal };
}

/** The same scope, as if the pending changes were applied. */
export function withPending(scope: Scope, texts: PendingTexts = new Map()): Scope {
  const [unsaved, pending] = [new Map(scope.unsaved), new Set<string>()];
  for (const [absolutePath, text] of texts) {
    const place = placeOf(scope, absolutePath);
    if (!place) continue;
    const path = join(place.folder.root, place.path);
    pending.add(path);
    if (text === undefined) unsaved.delete(path);
    else unsaved.set(path, { path, text: () => text });
  }
  return { ...scope, unsaved, pending };
}

/** The same scope, blind to unsaved edits. */
export function asSaved(scope: Scope): Scope {
  return { ...scope, unsaved: new Map() };
}

function freePrefix(folderName: string, others: Folder[]): string {
  const name = folderName.normalize().replace(/[\\/]/g, '-');
  let prefix = `${name}/`;
  for (let count = 2; others.some((other) => other.prefix === prefix); count++) prefix = `${name}-${count}/`;
  return prefix;
}

export function nameOf({ folder, path }: Place): string {
  return folder.prefix + path.normalize();
}

/** Where folders nest, the innermost one has the say. */
export function placeOf({ folders }: Scope, absolutePath: string): Place | undefined {
  const places = folders.flatMap((folder) => {
    const path = folder.pathOf(absolutePath);
    return path === undefined ? [] : [{ folder, path }];
  });
  return places.sort((one, other) => one.path.length - other.path.length)[0];
}

/** Finds what a name stands for, and refuses it unless both the name and its target are in the workspace. */
export async function confine(scope: Scope, name: string): Promise<{ named: Place; real: Place }> {
  // On Windows a colon opens a file's stream, under a name that no rule matches.
  if (name.includes('\0') || (process.platform === 'win32' && name.includes(':', 2))) {
    throw new Refusal('That is not a valid path.');
  }
  const places = meaningsOf(scope, name).flatMap((path) => placeOf(scope, path) ?? []);
  if (places.length === 0) throw new Refusal(`${name} is outside the workspace.`);
  for (const named of places) {
    const path = join(named.folder.root, named.path);
    const realPath = scope.pending.has(path) ? path : await realPathInAnyForm(path);
    if (realPath === undefined) continue;
    if (scope.pending.has(realPath) && !scope.unsaved.has(realPath))
      throw new Refusal(`${name} is deleted or renamed by the pending changes.`);
    const real = placeOf(scope, realPath);
    if (!real) throw new Refusal(`${name} is a link that leads outside the workspace.`);
    return { named, real };
  }
  throw new Refusal(`${name} does not exist.`);
}

/** The file that a name stands for, if the model may see it. A dependency is ignored by git, but is no secret. */
export async function admit(scope: Scope, name: string, { orDependency = false } = {}): Promise<NamedFile> {
  const { named, real } = await confine(scope, name);
  for (const { folder, path } of [named, real]) {
    const objection =
      orDependency && isDependency(path) ? objectionByName(path) : await folder.objection(path);
    if (objection) throw new Refusal(`${name} is withheld: it ${objection}.`);
  }
  return { name: nameOf(named), realPath: join(real.folder.root, real.path) };
}

/** The names of all the files that the model may see, in order. */
export async function listNames(scope: Scope): Promise<string[]> {
  const names = new Set<string>();
  for (const folder of scope.folders) {
    const [{ files, links }, forced] = await Promise.all([folder.list(scope.signal), folder.forcedFiles()]);
    for (const path of files) names.add(nameOf({ folder, path }));
    for (const path of [...links, ...forced]) {
      scope.signal?.throwIfAborted();
      const file = await admit(scope, join(folder.root, path)).catch(passOver);
      if (file && (await stat(file.realPath).catch(passOver))?.isFile()) names.add(file.name);
    }
  }
  for (const path of scope.pending) {
    const place = placeOf(scope, path);
    if (place) names[scope.unsaved.has(path) ? 'add' : 'delete'](nameOf(place));
  }
  return [...names].sort();
}

/** A name that does not begin with a folder's is tried in each folder. */
export function meaningsOf({ folders }: Scope, name: string): string[] {
  const [first = '', ...rest] = name.split(process.platform === 'win32' ? /[\\/]/ : '/');
  const named = folders.filter(({ prefix }) => prefix === `${first.normalize()}/`);
  if (named.length > 0) return named.map(({ root }) => resolve(root, ...rest));
  return folders.map(({ root }) => resolve(root, name));
}

/** An accent is one code point or two, and a name may be asked for in the form that the disk lacks. */
async function realPathInAnyForm(path: string): Promise<string | undefined> {
  const exact = await realpath(path).catch(passOver);
  if (exact !== undefined || !/[^\0-\x7f]/.test(path) || dirname(path) === path) return exact;
  const directory = await realPathInAnyForm(dirname(path));
  if (directory === undefined) return undefined;
  const wanted = basename(path).normalize();
  const entry = (await readdir(directory).catch(passOver))?.find((name) => name.normalize() === wanted);
  return entry === undefined ? undefined : realpath(join(directory, entry)).catch(passOver);
}
