/** The check that a file passes before an edit is matched against it or written to it. */
import { constants } from 'node:fs';
import { access, lstat, readFile, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { EditableFile } from '../../chat/ports/workspace';
import { passOver, Refusal } from '../refusal';
import { decodeFile, encodingWarning } from './decoding';
import { admit, confine, meaningsOf, type NamedFile, nameOf, placeOf, type Scope } from './scope';

const MAX_MEGABYTES = 4;

/** It goes by the name of the file itself, so that edits through a link join the others. */
export async function editableFile(scope: Scope, name: string): Promise<EditableFile> {
  if (!scope.editor.isTrusted()) throw new Refusal('The workspace is not trusted, so no file is changed.');
  if (scope.folders.length === 0) throw new Refusal('No folder is open, so there is no file to change.');
  if (/\.ipynb$/i.test(name))
    throw new Refusal(
      `${name} is a notebook, which an edit of its text would break. Give the cell's code in a block instead.`,
    );
  if (!(await isTaken(scope, name))) return newFile(scope, name);
  const file = await admit(scope, name);
  const { real } = await confine(scope, name);
  const text = await wholeText(scope, file);
  const warning = encodingWarning(file, text);
  if (warning) throw new Refusal(`${warning} Until then it is not edited.`);
  await access(file.realPath, constants.W_OK).catch(() =>
    Promise.reject(new Refusal(`${name} is read-only.`)),
  );
  if (/\r\n/.test(text) ? /\r(?!\n)|(?<!\r)\n/.test(text) : text.includes('\r'))
    throw new Refusal(`${name} has mixed or unusual line ends, which the editor would change throughout.`);
  return { name: nameOf(real), absolutePath: join(real.folder.opened, real.path), text };
}

export async function savedCopy(scope: Scope, name: string): Promise<{ data: string; mode: number }> {
  const { realPath } = await admit(scope, name);
  if (scope.unsaved.has(realPath)) throw new Refusal(`${name} has unsaved edits. Save or revert it first.`);
  return { data: await readFile(realPath, 'base64'), mode: (await stat(realPath)).mode & 0o777 };
}

/** Undefined if there is no such file. The text is only compared, so it may be one that is withheld. */
export async function presentText(scope: Scope, name: string): Promise<string | undefined> {
  if (!(await isTaken(scope, name))) return undefined;
  const { folder, path } = (await confine(scope, name)).real;
  return wholeText(scope, { name, realPath: join(folder.root, path) });
}

/** A link that leads nowhere takes its name too: writing to it would create its target. */
async function isTaken(scope: Scope, name: string): Promise<boolean> {
  if (name.includes('\0') || (await confine(scope, name).catch(passOver))) return true;
  const paths = meaningsOf(scope, name).filter((path) => placeOf(scope, path));
  return paths.length === 0 || (await Promise.all(paths.map(exists))).includes(true);
}

async function exists(path: string): Promise<boolean> {
  return (await lstat(path).catch(passOver)) !== undefined;
}

async function newFile(scope: Scope, name: string): Promise<EditableFile> {
  const [path, ...others] = new Set(meaningsOf(scope, name));
  if (!path || others.length > 0)
    throw new Refusal(`Several folders are open, so ${name} must begin with the name of one.`);
  const hasStream = process.platform === 'win32' && name.includes(':', 2);
  if (hasStream || /\p{Cc}|[\\/]$|^~[\\/]/u.test(name)) throw new Refusal('That is not a valid path.');
  const missing = [basename(path)];
  let parent = dirname(path);
  for (; !(await exists(parent)); parent = dirname(parent)) missing.unshift(basename(parent));
  const outside = new Refusal(`${name} lies behind a link that does not lead into the workspace.`);
  const { real } = await confine(scope, parent).catch(() => Promise.reject(outside));
  if (!(await stat(parent)).isDirectory())
    throw new Refusal(`${name} cannot be made: ${nameOf(real)} is a file.`);
  const target = placeOf(scope, join(real.folder.root, real.path, ...missing));
  if (!target) throw outside;
  for (const place of [placeOf(scope, path) ?? target, target]) {
    const objection = await place.folder.objection(place.path);
    if (objection) throw new Refusal(`${name} is withheld: it ${objection}.`);
  }
  return { name: nameOf(target), absolutePath: join(target.folder.opened, target.path), text: undefined };
}

/** With unsaved edits and its own line ends, and without a byte order mark. */
async function wholeText(scope: Scope, file: NamedFile): Promise<string> {
  const unsaved = scope.unsaved.get(file.realPath)?.text();
  if ((unsaved?.length ?? (await stat(file.realPath)).size) > MAX_MEGABYTES * 1024 * 1024)
    throw new Refusal(`${file.name} is too large to edit: the limit is ${MAX_MEGABYTES} MB.`);
  return unsaved ?? decodeFile(file, scope.editor);
}
