/** One folder of the workspace, and which of its files the model may see. */
import { type Dirent, readdirSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { type Git, itemsOf } from '../git/git';
import {
  type IgnoreRules,
  isIgnored,
  readIgnoreRules,
  REPOSITORY_SEARCH_DEPTH,
  type Rules,
} from './ignore-rules';
import { forEachYielding } from '../pacing';
import { attempt } from '../refusal';
import { isCairnsOwn, isGitInternal, isSecretFile } from './secret-files';

interface Listing {
  files: string[];
  /** Where these lead is not checked yet. */
  links: string[];
}

interface Directory {
  /** Empty for the root; any other ends in a slash. */
  path: string;
  rules: Rules;
}

const TRACKED_BUT_IGNORED = ['ls-files', '-z', '--cached', '--ignored', '--exclude-standard'];

/** Paths in a folder are relative to its root, with forward slashes. */
export class Folder {
  private rules?: Promise<IgnoreRules>;
  private forced?: Promise<Set<string>>;

  constructor(
    /** What the names of its files begin with: "server/" among several folders, else nothing. */
    readonly prefix: string,
    /** Where the editor opened it. */
    readonly opened: string,
    /** The same place, with links resolved. */
    readonly root: string,
    private readonly git: Git,
  ) {}

  pathOf(absolutePath: string): string | undefined {
    return pathBelow(this.root, absolutePath) ?? pathBelow(this.opened, absolutePath);
  }

  ignoreRules(): Promise<IgnoreRules> {
    return (this.rules ??= readIgnoreRules(this.root, this.git));
  }

  /** Why the model may not see a file, as the end of a sentence that names it. */
  async objection(path: string): Promise<string | undefined> {
    const byName = objectionByName(path);
    if (byName || path === '') return byName;
    const rules = (await this.ignoreRules()).in(dirname(join(this.root, path)));
    if (!isIgnored(rules, basename(path))) return undefined;
    return (await this.forcedFiles()).has(path.normalize()) ? undefined : 'is ignored by git';
  }

  /** Files that match an ignore rule but are tracked, so that git does not ignore them. */
  forcedFiles(): Promise<Set<string>> {
    return (this.forced ??= this.git(this.root, TRACKED_BUT_IGNORED).then(
      (result) => new Set(itemsOf(result).map((path) => path.normalize())),
    ));
  }

  /** Everything that the ignore rules and the secret names leave. */
  async list(signal: AbortSignal | undefined): Promise<Listing> {
    const listing: Listing = { files: [], links: [] };
    await this.walk(signal, (directory, entry) => {
      const path = directory.path + entry.name;
      if (isIgnored(directory.rules, entry.name) || objectionByName(path)) return;
      if (entry.isFile()) listing.files.push(path);
      else if (entry.isSymbolicLink()) listing.links.push(path);
    });
    return listing;
  }

  /** The paths of the repositories inside it, each ending in a slash. */
  async innerRepositories(signal: AbortSignal | undefined): Promise<string[]> {
    const directories = await this.walk(signal);
    return directories.flatMap(({ path, rules }) => (path !== '' && rules.isRepository ? path : []));
  }

  /** Gives the directories that it entered. Links to directories are not followed. */
  private async walk(
    signal: AbortSignal | undefined,
    visitFile?: (directory: Directory, entry: Dirent) => void,
  ): Promise<Directory[]> {
    const ignoreRules = await this.ignoreRules();
    const directories = [{ path: '', rules: ignoreRules.in(this.root) }];
    await forEachYielding(
      entriesOf(this.root, directories),
      ({ directory, entry }) => {
        if (!entry.isDirectory()) return visitFile?.(directory, entry);
        const path = directory.path + entry.name;
        if (isGitInternal(path)) return;
        const rules = ignoreRules.in(join(this.root, path));
        if (rules.ignoredDepth < REPOSITORY_SEARCH_DEPTH) directories.push({ path: `${path}/`, rules });
      },
      signal,
    );
    return directories;
  }
}

export function objectionByName(path: string): string | undefined {
  if (isGitInternal(path)) return "is one of git's own files";
  if (isCairnsOwn(path)) return "holds Cairn's conversations";
  return isSecretFile(path) ? 'is a kind of file that holds secrets' : undefined;
}

/** `directories` may grow meanwhile. */
function* entriesOf(
  root: string,
  directories: Directory[],
): Iterable<{ directory: Directory; entry: Dirent }> {
  for (const directory of directories) {
    const entries = attempt(() => readdirSync(join(root, directory.path), { withFileTypes: true }));
    for (const entry of entries ?? []) yield { directory, entry };
  }
}

function pathBelow(directory: string, absolutePath: string): string | undefined {
  const path = relative(directory, absolutePath).replaceAll(sep, '/');
  return path === '..' || path.startsWith('../') || isAbsolute(path) ? undefined : path;
}
