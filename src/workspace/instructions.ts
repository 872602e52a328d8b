/** The project's instructions: each folder's AGENTS.md, else its CLAUDE.md, else Copilot's. */
import { join } from 'node:path';
import type { ProjectInstructions } from '../chat/ports/workspace';
import { maskSecrets } from '../core/secrets/secrets';
import { isBlank } from '../core/text';
import type { Folder } from './files/folder';
import { passOver } from './refusal';
import { asSaved, confine, type Scope } from './files/scope';
import { fit, readStart } from './files/text-blocks';

const FILE_NAMES = ['AGENTS.md', 'CLAUDE.md', '.github/copilot-instructions.md'];

export async function readInstructions(
  scope: Scope,
  maxBytes: number,
): Promise<ProjectInstructions | undefined> {
  const found = await Promise.all(scope.folders.map((folder) => instructionsOf(scope, folder, maxBytes)));
  const files = found.filter((file) => file !== undefined);
  if (files.length <= 1) return files[0];
  const { text, cut } = fit(files.map((file) => `# ${file.name}\n\n${file.text}`).join('\n\n'), maxBytes);
  return { name: files.map((file) => file.name).join(', '), text, cut };
}

async function instructionsOf(
  scope: Scope,
  folder: Folder,
  maxBytes: number,
): Promise<ProjectInstructions | undefined> {
  for (const fileName of FILE_NAMES) {
    const name = folder.prefix + fileName;
    const real = (await confine(scope, name).catch(passOver))?.real;
    if (!real) continue;
    // People keep their own instructions out of git, but a link must not lead to a withheld file.
    if (!FILE_NAMES.includes(real.path) && (await real.folder.objection(real.path))) continue;
    const file = { name, realPath: join(real.folder.root, real.path) };
    // Only the saved file counts, or every keystroke in it would be offered as a change.
    const start = await readStart(asSaved(scope), file, maxBytes, maskSecrets).catch(passOver);
    if (!start || isBlank(start.text)) continue;
    return { name, ...start };
  }
  return undefined;
}
