/** The file system's errors in plain words. */

const CAUSES = new Map([
  ['ENOSPC', 'the disk is full'],
  ['EDQUOT', 'the disk quota is used up'],
  ['EFBIG', 'the file has reached its size limit'],
  ['EIO', 'the disk reports an error'],
  ['EBUSY', 'another program is using the file'],
  ['EROFS', 'the disk is read-only'],
  ['EACCES', 'permission is denied'],
  ['EPERM', 'permission is denied'],
  ['ENOENT', 'there is no such file or folder'],
  ['ENOTDIR', 'a file stands where a folder should be'],
  ['EEXIST', 'a file stands where a folder should be'],
  ['EISDIR', 'a folder stands where a file should be'],
]);

export function codeOf(error: unknown): string {
  return typeof error === 'object' && error !== null && 'code' in error ? String(error.code) : '';
}

export function isOutOfSpace(error: unknown): boolean {
  return ['ENOSPC', 'EDQUOT'].includes(codeOf(error));
}

/** A clause such as "the disk is full (ENOSPC)". */
export function causeOfFileError(error: unknown): string {
  const known = CAUSES.get(codeOf(error));
  if (known) return `${known} (${codeOf(error)})`;
  return error instanceof Error ? error.message : String(error);
}
