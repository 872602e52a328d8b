/** Has the worker read a file of conversations, and puts its pieces together. */
import type { Entry } from '../../core/conversation/entries';
import { causeOfFileError } from '../../core/file-error';
import type { ReadOrder, ReadPiece } from '../../history/import/files/read-chat-file';
import type { ImportResult } from '../../history/import/read-import';
import type { Importer } from '../ports/importer';

export interface ProgressOptions {
  signal?: AbortSignal;
  /** Is told the share that is done. */
  advance?: (share: number) => void;
}

/** Rejects only when the signal aborts. */
export async function readChats(
  importer: Importer,
  order: ReadOrder,
  { signal, advance }: ProgressOptions = {},
): Promise<ImportResult> {
  const received = new Map<string, Entry[]>();
  const onReport = (piece: ReadPiece): void => {
    if ('share' in piece) advance?.(piece.share);
    else if (received.has(piece.id)) received.get(piece.id)?.push(...piece.entries);
    else received.set(piece.id, piece.entries);
  };
  try {
    const result = await importer.readChatFile(order, { signal, onReport });
    return result.ok
      ? { ...result, records: [...received].map(([id, entries]) => ({ id, entries })) }
      : result;
  } catch (error) {
    signal?.throwIfAborted();
    return { ok: false, problem: `Reading it failed: ${causeOfFileError(error).replace(/\.$/, '')}.` };
  }
}
