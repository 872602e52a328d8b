/** Git's ignore rules for one folder, read from their files so that they also hold without git. */
import { readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import type { Git } from './git';
import { passOver } from './refusal';

/** The patterns of one ignore file, which apply below `base`. */
interface Layer {
  base: string;
  patterns: Ignore;
}

/** The layers in force in a directory, strongest first, unless the directory itself is ignored. */
type Rules = Layer[] | 'ignored';

export class IgnoreRules {
  private readonly byDirectory = new Map<string, Promise<Rules>>();
  private surroundings?: Promise<{ top: string; ignoreCase: boolean; personal: string }>;

  constructor(
    private readonly folder: string,
    private readonly git: Git,
  ) {}

  /** `path` is absolute and inside the folder. */
  async matches(path: string, kind: 'file' | 'directory'): Promise<boolean> {
    const rules = await this.rulesIn(dirname(path));
    if (rules === 'ignored') return true;
    for (const { base, patterns } of rules) {
      const below = path.slice(base.endsWith(sep) ? base.length : base.length + 1);
      const name = below.replaceAll(sep, '/').normalize() + (kind === 'directory' ? '/' : '');
      if (!ignore.isPathValid(name)) continue;
      const { ignored, unignored } = patterns.test(name);
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  private rulesIn(directory: string): Promise<Rules> {
    const rules = this.byDirectory.get(directory) ?? this.readRules(directory);
    this.byDirectory.set(directory, rules);
    return rules;
  }

  private async readRules(directory: string): Promise<Rules> {
    const { top, ignoreCase, personal } = await (this.surroundings ??= this.readSurroundings());
    const layersOf = (text: string): Layer[] =>
      text ? [{ base: directory, patterns: ignore({ ignoreCase }).add(text.normalize()) }] : [];

    const inherited = directory === top ? layersOf(personal) : await this.rulesIn(dirname(directory));
    if (inherited === 'ignored') return 'ignored';
    if (directory !== top && (await this.matches(directory, 'directory'))) return 'ignored';

    const [own, excludes] = await Promise.all([
      readIfFile(join(directory, '.gitignore')),
      readRepositoryExcludes(directory),
    ]);
    const layers = [...layersOf(own), ...layersOf(excludes)];
    return [...layers, ...inherited.map((layer) => reopened(layer, directory, ignoreCase))];
  }

  private async readSurroundings(): Promise<{ top: string; ignoreCase: boolean; personal: string }> {
    const [top, ignoreCase, configured] = await Promise.all([
      repositoryAround(this.folder),
      ignoresCase(this.folder),
      this.git(this.folder, ['config', '--path', '--get', 'core.excludesFile']),
    ]);
    const usual = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', 'ignore');
    const personal = await readIfFile(resolve(top ?? this.folder, configured.output.trim() || usual));
    return { top: top ?? this.folder, ignoreCase, personal };
  }
}

/** A stronger file may take back a directory that this layer ignores. Its files then count one by one. */
function reopened(layer: Layer, directory: string, ignoreCase: boolean): Layer {
  const name = `${relative(layer.base, directory).replaceAll(sep, '/').normalize()}/`;
  if (!ignore.isPathValid(name) || !layer.patterns.ignores(name)) return layer;
  const exception = `!/${name.replace(/[\\*?[\]]/g, '\\$&')}`;
  return { base: layer.base, patterns: ignore({ ignoreCase }).add(layer.patterns).add(exception) };
}

async function readIfFile(path: string): Promise<string> {
  const stats = await stat(path).catch(passOver);
  const text = stats?.isFile() ? await readFile(path, 'utf8').catch(passOver) : undefined;
  return text?.replace(/^\uFEFF/, '') ?? '';
}

async function repositoryAround(directory: string): Promise<string | undefined> {
  if (await stat(join(directory, '.git')).catch(passOver)) return directory;
  return dirname(directory) === directory ? undefined : repositoryAround(dirname(directory));
}

/** In a worktree or a submodule, `.git` is a file that says where the repository is. */
async function readRepositoryExcludes(directory: string): Promise<string> {
  const dotGit = join(directory, '.git');
  if (!(await stat(dotGit).catch(passOver))) return '';
  const pointer = /^gitdir: (.+)/.exec(await readIfFile(dotGit))?.[1];
  const repository = pointer ? resolve(directory, pointer) : dotGit;
  const shared = resolve(repository, (await readIfFile(join(repository, 'commondir'))).trim());
  return readIfFile(join(shared, 'info', 'exclude'));
}

/** Asks the file system, since a Linux machine can mount one that ignores case. */
async function ignoresCase(directory: string): Promise<boolean> {
  const parent = dirname(directory);
  if (parent === directory) return process.platform !== 'linux';
  const name = basename(directory);
  const respelled = name === name.toLowerCase() ? name.toUpperCase() : name.toLowerCase();
  if (respelled === name) return ignoresCase(parent);
  const [own, other] = await Promise.all(
    [directory, join(parent, respelled)].map((path) => stat(path).catch(passOver)),
  );
  return other !== undefined && other.ino === own?.ino;
}
