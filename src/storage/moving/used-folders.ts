/** The history folders that one editor has used, each named by a small file in the editor's own storage. */
import { readFile, rmdir, writeFile } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { makeFolder, namesIn, OWNER_ONLY, remove } from '../../disk/file-operations';
import { workspacesFolder } from '../../disk/history-folder';
import { digest } from '../../disk/layout';

export class UsedFolders {
  private readonly records: string;

  constructor(editorStorage: string) {
    this.records = join(editorStorage, 'history-folders');
  }

  async all(): Promise<string[]> {
    const names = await namesIn(this.records).catch(() => []);
    const texts = await Promise.all(
      names.map((name) => readFile(join(this.records, name), 'utf8').catch(() => '')),
    );
    return texts.filter((text, at) => isAbsolute(text) && digest(text) === names[at]);
  }

  async add(folder: string): Promise<void> {
    await makeFolder(workspacesFolder(folder));
    await makeFolder(this.records);
    await writeFile(join(this.records, digest(folder)), folder, { mode: OWNER_ONLY });
  }

  /** Rejects if it holds history, or is not there at all: it may be on a disk that comes back. */
  async forgetEmpty(folder: string): Promise<void> {
    await rmdir(workspacesFolder(folder));
    await remove(join(this.records, digest(folder)));
  }
}
