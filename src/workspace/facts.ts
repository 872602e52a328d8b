/** The workspace's name and branch, for the system prompt. */
import { join } from 'node:path';
import type { EditorFiles } from '../chat/ports/editor-files';
import type { WorkspaceFacts } from '../core/prompt/request-inputs';
import { maskSecrets } from '../core/secrets/secrets';
import { gitFolderAround, textOf } from '../disk/git-folder';

const LONGEST_NAME = 80;

export async function describeWorkspace(editor: EditorFiles): Promise<WorkspaceFacts> {
  const folders = editor.folders();
  const gitFolder = folders[0] && (await gitFolderAround(folders[0].path));
  const branch = gitFolder && /^ref: refs\/heads\/(.+)/.exec(await textOf(join(gitFolder, 'HEAD')))?.[1];
  return {
    name: plain(folders.map(({ name }) => name).join(', ')),
    ...(branch && { branch: plain(branch) }),
  };
}

/** Someone else may have chosen the name. */
function plain(name: string): string {
  return maskSecrets(name)
    .slice(0, LONGEST_NAME)
    .replace(/[^\p{L}\p{M}\p{N} ,./@#+-]/gu, '_');
}
