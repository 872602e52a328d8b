/** Finds a repository's git folders from its files alone. Git itself is never run. */
import { readFile, realpath, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';

/** Empty if the file cannot be read. */
export function textOf(path: string): Promise<string> {
  return readFile(path, 'utf8').catch(() => '');
}

/** The git folder of the repository whose root is `root`. It need not exist. */
export async function gitFolderOf(root: string): Promise<string> {
  return followDotGit(root, await textOf(join(root, '.git')));
}

/** The real path of the git folder of the repository around `folder`. */
export async function gitFolderAround(folder: string): Promise<string | undefined> {
  try {
    const gitFolder = await realpath(await gitFolderOf(folder));
    return (await stat(gitFolder)).isDirectory() ? gitFolder : undefined;
  } catch {
    const parent = dirname(folder);
    return parent === folder ? undefined : gitFolderAround(parent);
  }
}

/** Where the branches, the configuration and the excludes are, which all worktrees share. */
export async function commonFolderOf(gitFolder: string): Promise<string> {
  return resolve(gitFolder, (await textOf(join(gitFolder, 'commondir'))).trim());
}

/** Both steps for a caller that cannot wait. `read` gives an empty text for what it cannot read. */
export function commonFolderOfRootSync(root: string, read: (path: string) => string): string {
  const gitFolder = followDotGit(root, read(join(root, '.git')));
  return resolve(gitFolder, read(join(gitFolder, 'commondir')).trim());
}

/** In a worktree or a submodule, `.git` is a file that names the real folder. */
function followDotGit(root: string, dotGitText: string): string {
  return resolve(root, /^gitdir:(.+)/.exec(dotGitText)?.[1]?.trim() ?? '.git');
}
