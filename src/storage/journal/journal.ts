/** Writes one conversation's file. Writers hold its lock. */
import { randomUUID } from 'node:crypto';
import { constants } from 'node:fs';
import { type FileHandle, open, truncate } from 'node:fs/promises';
import type { Entry } from '../../core/conversation/entries';
import { forbidsWriting } from '../../core/conversation/read-entry';
import { isOutOfSpace } from '../../core/file-error';
import { moveToFiles, removeFilesExcept } from '../../disk/attachment-files';
import { removeOrReport, writeAtomically } from '../../disk/file-operations';
import { headerLine } from '../../disk/journal-format';
import { edgeBytesOf, NEWLINE, PIECE_BYTES } from '../../disk/journal-lines';
import { JournalReader, type ReadState, unread } from '../../disk/journal-reader';
import { removeIndex } from '../../disk/layout';
import { eraseInPlace } from '../erasing/erase-in-place';

export class Journal extends JournalReader {
  /** Follows a `read` under the same lock. The entries are on the disk when it resolves. */
  async append(entries: readonly Entry[]): Promise<void> {
    const { progress } = this;
    if (!progress?.offset) return this.replace(entries, new Set());
    const file = await open(this.path, constants.O_RDWR | constants.O_APPEND);
    try {
      const lineBreak = progress.edgeBytes.at(-1) === NEWLINE ? '' : '\n';
      for await (const piece of this.piecesOf(lineBreak, entries, new Set())) await file.writeFile(piece);
      await file.datasync();
      await markEnd(file, progress);
    } catch (error) {
      // Half a line would be reported as damage, though its entry is written again later.
      // By path, since Windows does not let a handle that appends shorten its file.
      await truncate(this.path, progress.offset).catch(() => undefined);
      throw error;
    } finally {
      await file.close();
    }
  }

  /**
   * Leaves nothing but these entries. Damaged lines go too: nobody can tell whose text they hold.
   * Rejects only if the journal is unchanged. Gives what `removeOrReport` says of the attachments' files.
   */
  async eraseAllBut(entries: readonly Entry[]): Promise<string[]> {
    let used = new Set<string>();
    // Before, in case of a kill, and after, in case another window has just saved it.
    await removeIndex(this.folder, this.name);
    try {
      await this.replace(entries, used, Date.now());
    } catch (error) {
      const usedInPlace = isOutOfSpace(error) && (await eraseInPlace(this.path, this.id, entries));
      if (!usedInPlace) throw error;
      used = usedInPlace;
      this.progress = undefined;
    }
    return [
      ...(await removeOrReport(this.folder, () => removeIndex(this.folder, this.name))),
      ...(await removeOrReport(this.filesFolder, () => removeFilesExcept(this.filesFolder, used))),
    ];
  }

  private async replace(entries: readonly Entry[], used: Set<string>, erasedAt?: number): Promise<void> {
    const header = headerLine({ generation: randomUUID(), erasedAt, id: this.id });
    await writeAtomically(this.path, this.piecesOf(header, entries, used));
    const progress = { ...unread(), hasHeader: true };
    if (entries.some(forbidsWriting)) progress.status = 'newer-format';
    try {
      const file = await open(this.path, 'r');
      await markEnd(file, progress).finally(() => file.close());
      this.progress = progress;
    } catch {
      // The new file is in place, so this is no failure. It is read from its start next time.
      this.progress = undefined;
    }
  }

  private async *piecesOf(lead: string, entries: readonly Entry[], used: Set<string>): AsyncIterable<string> {
    let piece = lead;
    for (const entry of entries) {
      piece += `${await moveToFiles(this.filesFolder, entry, used)}\n`;
      if (piece.length < PIECE_BYTES) continue;
      yield piece;
      piece = '';
    }
    yield piece;
  }
}

async function markEnd(file: FileHandle, progress: ReadState): Promise<void> {
  const { size } = await file.stat();
  progress.edgeBytes = await edgeBytesOf(file, size);
  progress.offset = size;
}
