// Where the project and its download cache are.
import { homedir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url)).replace(/[\\/]$/, '');
export const VSIX = path.join(ROOT, 'cairn-chat.vsix');

/** The platform's usual place for caches. XDG_CACHE_HOME moves it on every platform. */
export function cacheFolder({ env = process.env, platform = process.platform, home = homedir() } = {}) {
  if (env.XDG_CACHE_HOME) return path.resolve(env.XDG_CACHE_HOME, 'cairn');
  if (platform === 'darwin') return path.join(home, 'Library', 'Caches', 'cairn');
  if (platform === 'win32')
    // Not `cairn`, which on Windows is the history folder.
    return path.join(env.LOCALAPPDATA ?? path.join(home, 'AppData', 'Local'), 'cairn-cache');
  return path.join(home, '.cache', 'cairn');
}
