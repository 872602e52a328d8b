// Copies the sample project to where the user may change it.
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { findOnPath, run } from '../lib/programs.mjs';

const SOURCE = fileURLToPath(new URL('project', import.meta.url));
const IDENTITY = ['-c', 'user.name=Cairn demo', '-c', 'user.email=demo@example.invalid'];

/** A copy that is already there is left as the user left it. */
export async function ensureSampleProject(folder) {
  if (fs.existsSync(folder)) return;
  fs.cpSync(SOURCE, folder, { recursive: true });
  const program = findOnPath(['git']);
  if (!program) return;

  const git = (...args) => run(program, args, { cwd: folder });
  try {
    await git('-c', 'init.defaultBranch=main', 'init', '--quiet');
    await git('add', '.');
    await git(...IDENTITY, 'commit', '--quiet', '--no-gpg-sign', '--message', 'Estimate walking times');
  } catch (error) {
    console.log(`The sample project has no first commit: ${error.message}`);
  }
}
