// Installs a package from conda-forge into a folder of its own, which is then either whole or absent.
import fs from 'node:fs';
import { findOnPath, run } from './programs.mjs';

/** `spec` names the package as conda does, such as "code-server=4.114.0". `flags` go to conda. */
export async function installFromCondaForge(
  spec,
  prefix,
  { env = process.env, report = console.log, flags = [] } = {},
) {
  const conda = findOnPath(['micromamba', 'mamba', 'conda'], env);
  if (!conda) throw new Error('micromamba, mamba and conda are not on the PATH');
  report(`Installing ${spec} from conda-forge into ${prefix}`);

  // A conda prefix cannot be moved into place, so an unfinished one is removed, also after Ctrl+C.
  const removePrefix = () => fs.rmSync(prefix, { recursive: true, force: true, maxRetries: 3 });
  removePrefix();
  process.once('exit', removePrefix);
  try {
    const channel = ['--override-channels', '--channel', 'conda-forge'];
    await run(conda, ['create', '--yes', '--prefix', prefix, ...channel, ...flags, spec]);
  } catch (error) {
    removePrefix();
    throw error;
  } finally {
    process.off('exit', removePrefix);
  }
}
