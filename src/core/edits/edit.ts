/** What an edit is. It holds no position, so it can be stored and matched again after the file has changed. */

export interface Edit {
  path: string;
  /** Empty for a new file. */
  oldText: string;
  newText: string;
  /** The texts are whole lines, as in a diff, and never match a part of a line. */
  wholeLines?: boolean;
}
