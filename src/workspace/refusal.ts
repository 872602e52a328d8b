/** Why a file cannot be had, in words that suit both the user and the model. */

/** Thrown where files are read, and turned into a value where the workspace answers the chat. */
export class Refusal extends Error {}

const SYSTEM_REASONS: Record<string, string> = {
  ENOENT: 'does not exist',
  ENOTDIR: 'does not exist',
  EACCES: 'cannot be read: permission denied',
  EPERM: 'cannot be read: permission denied',
  EISDIR: 'is a folder, not a file',
  ELOOP: 'is a link that leads back to itself',
  ENAMETOOLONG: 'is too long a name',
};

function systemCode(error: unknown): string | undefined {
  return error instanceof Error && 'syscall' in error && 'code' in error ? String(error.code) : undefined;
}

/** Anything but a refusal or an error of the file system is a bug, and is thrown again. */
export function reasonFor(error: unknown, name: string): string {
  if (error instanceof Refusal) return error.message;
  const code = systemCode(error);
  if (code === undefined) throw error;
  return `${name} ${SYSTEM_REASONS[code] ?? `cannot be read (${code})`}.`;
}

/** For `catch`, where a file that cannot be had is passed over. */
export function passOver(error: unknown): undefined {
  if (error instanceof Refusal || systemCode(error) !== undefined) return undefined;
  throw error;
}

/** The same for synchronous work. */
export function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    return passOver(error);
  }
}
