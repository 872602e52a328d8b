/** Finds the editor's document for a file, which the editor may spell in another case or reach through a link. */
import { realpath } from 'node:fs/promises';
import { basename } from 'node:path';

export async function documentAt<Document extends { uri: { scheme: string; fsPath: string } }>(
  realPath: string,
  documents: readonly Document[],
): Promise<Document | undefined> {
  const name = basename(realPath).toLowerCase();
  for (const document of documents) {
    const { scheme, fsPath } = document.uri;
    // A search reads thousands of files, so the disk is asked only about namesakes.
    if (scheme !== 'file' || basename(fsPath).toLowerCase() !== name) continue;
    if ((await realpath(fsPath).catch(() => fsPath)) === realPath) return document;
  }
  return undefined;
}
