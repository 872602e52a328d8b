/** One folder of the workspace, and which of its files the model may see. */
import { readdir } from 'node:fs/promises';
import { isAbsolute, join, relative, sep } from 'node:path';
import { type Git, itemsOf } from './git';
import { IgnoreRules } from './ignore-rules';
import { passOver } from './refusal';
import { isGitInternal, isSecretFile } from './secret-files';

export interface Listing {
  files: string[];
  /** Where these lead is not checked yet. */
  links: string[];
}

/** Paths in a folder are relative to its root, with forward slashes. */
export class Folder {
  private readonly rules: IgnoreRules;
  private forced?: Promise<Set<string>>;

  constructor(
    /** What the names of its files begin with: "server/" among several folders, else nothing. */
    readonly prefix: string,
    /** Where the editor opened it. */
    readonly opened: string,
    /** The same place, with links resolved. */
    readonly root: string,
    private readonly git: Git,
  ) {
    this.rules = new IgnoreRules(root, git);
  }

  pathOf(absolutePath: string): string | undefined {
    return pathBelow(this.root, absolutePath) ?? pathBelow(this.opened, absolutePath);
  }

  /** Why the model may not see a file, as the end of a sentence that names it. */
  async objection(path: string): Promise<string | undefined> {
    if (isGitInternal(path)) return "is one of git's own files";
    if (isSecretFile(path)) return 'is a kind of file that holds secrets';
    if (path === '' || !(await this.rules.matches(join(this.root, path), 'file'))) return undefined;
    return (await this.forcedFiles()).has(path.normalize()) ? undefined : 'is ignored by git';
  }

  /** Files that match an ignore rule but are tracked, so that git does not ignore them. */
  forcedFiles(): Promise<Set<string>> {
    return (this.forced ??= this.git(this.root, [
      'ls-files',
      '-z',
      '--cached',
      '--ignored',
      '--exclude-standard',
    ]).then((result) => new Set(itemsOf(result).map((path) => path.normalize()))));
  }

  /** Everything that the ignore rules and the secret names leave. Links to folders are not followed. */
  async walk(signal?: AbortSignal): Promise<Listing> {
    const listing: Listing = { files: [], links: [] };
    const directories = [''];
    for (const directory of directories) {
      const entries = await readdir(join(this.root, directory), { withFileTypes: true }).catch(passOver);
      for (const [index, entry] of (entries ?? []).entries()) {
        if (index % 500 === 499) await new Promise(setImmediate);
        signal?.throwIfAborted();
        const path = directory + entry.name;
        const kind = entry.isDirectory() ? 'directory' : 'file';
        if (isGitInternal(path) || (await this.rules.matches(join(this.root, path), kind))) continue;
        if (kind === 'directory') directories.push(`${path}/`);
        else if (isSecretFile(path)) continue;
        else if (entry.isFile()) listing.files.push(path);
        else if (entry.isSymbolicLink()) listing.links.push(path);
      }
    }
    return listing;
  }
}

function pathBelow(directory: string, absolutePath: string): string | undefined {
  const path = relative(directory, absolutePath).replaceAll(sep, '/');
  return path === '..' || path.startsWith('../') || isAbsolute(path) ? undefined : path;
}
