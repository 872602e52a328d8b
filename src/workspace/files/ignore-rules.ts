/**
 * Git's ignore rules for one folder, read from their files so that they also hold without git. The nearest
 * repository has the say. The files are few and small, and are read synchronously, which makes a walk
 * several times faster.
 */
import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { commonFolderOfRootSync } from '../../disk/git-folder';
import type { Git } from '../git/git';
import { attempt } from '../refusal';

/** A repository is looked for in an ignored directory and in its children, not in all of `node_modules`. */
export const REPOSITORY_SEARCH_DEPTH = 2;

/** The patterns of one ignore file, and the way from its directory to the one in question: "src/app/". */
interface Layer {
  patterns: Ignore;
  way: string;
}

/** What holds in one directory. */
export interface Rules {
  /** Strongest first. */
  layers: Layer[];
  /** 0 if it is not ignored, 1 if a rule names it, 2 if one names its parent, and so on. */
  ignoredDepth: number;
  isRepository: boolean;
}

export function isIgnored({ layers, ignoredDepth }: Rules, name: string): boolean {
  if (ignoredDepth > 0) return true;
  for (const { patterns, way } of layers) {
    const path = way + name.normalize();
    if (!ignore.isPathValid(path)) continue;
    const { ignored, unignored } = patterns.test(path);
    if (ignored || unignored) return ignored;
  }
  return false;
}

export async function readIgnoreRules(folder: string, git: Git): Promise<IgnoreRules> {
  const { output } = await git(folder, ['config', '--path', '--get', 'core.excludesFile']);
  const usual = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', 'ignore');
  return new IgnoreRules(folder, output.toString().trim() || usual);
}

export class IgnoreRules {
  /** A repository around the folder ignores all of it. Opening it is taken as the wish to work in it. */
  readonly overrulesRepository: boolean;
  private readonly byDirectory = new Map<string, Rules>();
  private readonly ignoreCase: boolean;
  private readonly personal: Layer[];

  constructor(folder: string, personalFile: string) {
    const top = repositoryAround(folder) ?? folder;
    this.ignoreCase = ignoresCase(folder);
    this.personal = this.layersOf(readIfFile(resolve(top, personalFile)));
    this.byDirectory.set(top, this.rulesAtTop(top));
    this.overrulesRepository = this.in(folder).ignoredDepth > 0;
    if (this.overrulesRepository) this.byDirectory.set(folder, this.rulesAtTop(folder));
  }

  /** `directory` is absolute, and is the folder or inside it. */
  in(directory: string): Rules {
    const rules = this.byDirectory.get(directory) ?? this.rulesBelow(this.in(dirname(directory)), directory);
    this.byDirectory.set(directory, rules);
    return rules;
  }

  private rulesAtTop(directory: string): Rules {
    const isRepository = hasRepository(directory);
    const excludes = isRepository ? this.layersOf(readRepositoryExcludes(directory)) : [];
    return {
      layers: [...this.ownLayers(directory), ...excludes, ...this.personal],
      ignoredDepth: 0,
      isRepository,
    };
  }

  private rulesBelow(parent: Rules, directory: string): Rules {
    if (parent.ignoredDepth < REPOSITORY_SEARCH_DEPTH && hasRepository(directory)) {
      return this.rulesAtTop(directory);
    }
    const name = `${basename(directory).normalize()}/`;
    if (isIgnored(parent, name))
      return { layers: [], ignoredDepth: parent.ignoredDepth + 1, isRepository: false };
    const inherited = parent.layers.map((layer) => this.entering(layer, name));
    return { layers: [...this.ownLayers(directory), ...inherited], ignoredDepth: 0, isRepository: false };
  }

  /** A stronger file may take back a directory that this layer ignores. Its files then count one by one. */
  private entering(layer: Layer, name: string): Layer {
    const way = layer.way + name;
    if (!ignore.isPathValid(way) || !layer.patterns.test(way).ignored) return { ...layer, way };
    const exception = `!/${way.replace(/[\\*?[\]]/g, '\\$&')}`;
    return { way, patterns: ignore({ ignoreCase: this.ignoreCase }).add(layer.patterns).add(exception) };
  }

  private ownLayers(directory: string): Layer[] {
    return this.layersOf(readIfFile(`${directory}${sep}.gitignore`));
  }

  private layersOf(text: string): Layer[] {
    return text ? [{ way: '', patterns: ignore({ ignoreCase: this.ignoreCase }).add(text.normalize()) }] : [];
  }
}

function readIfFile(path: string): string {
  const text = attempt(
    () => statSync(path, { throwIfNoEntry: false })?.isFile() && readFileSync(path, 'utf8'),
  );
  return text ? text.replace(/^\uFEFF/, '') : '';
}

function hasRepository(directory: string): boolean {
  return existsSync(`${directory}${sep}.git`);
}

function repositoryAround(directory: string): string | undefined {
  if (hasRepository(directory)) return directory;
  return dirname(directory) === directory ? undefined : repositoryAround(dirname(directory));
}

function readRepositoryExcludes(directory: string): string {
  return readIfFile(join(commonFolderOfRootSync(directory, readIfFile), 'info', 'exclude'));
}

/** Asks the file system, since a Linux machine can mount one that ignores case. */
function ignoresCase(directory: string): boolean {
  const parent = dirname(directory);
  if (parent === directory) return process.platform !== 'linux';
  const name = basename(directory);
  const respelled = name === name.toLowerCase() ? name.toUpperCase() : name.toLowerCase();
  if (respelled === name) return ignoresCase(parent);
  const [own, other] = [directory, join(parent, respelled)].map((path) => attempt(() => statSync(path)));
  return other !== undefined && other.ino === own?.ino;
}
