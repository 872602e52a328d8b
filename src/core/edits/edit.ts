/** An edit as a model proposes it. */

export interface Edit {
  path: string;
  /** Empty for a new file. */
  oldText: string;
  newText: string;
  /** The texts are whole lines, as in a diff, and never match a part of a line. */
  wholeLines?: boolean;
  /** Every place that has the old text is changed. */
  everywhere?: boolean;
}
