/** Turns a file error into words for the user. */
import { causeOfFileError } from '../core/file-error';

export async function explaining<T>(failure: string, task: () => Promise<T>): Promise<T> {
  try {
    return await task();
  } catch (error) {
    throw new Error(`${failure}: ${causeOfFileError(error)}.`, { cause: error });
  }
}

export function rethrowCause(error: unknown): never {
  throw new Error(causeOfFileError(error), { cause: error });
}
