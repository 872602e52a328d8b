/** What the user asked Cairn to remember. Every conversation of the workspace is sent these. */
import * as v from 'valibot';

export const MAX_NOTE_LENGTH = 1000;
export const NOTES_SHARE_OF_BUDGET = 0.1;

/** Fields that a newer Cairn added are kept. */
export const noteSchema = v.looseObject({
  id: v.pipe(v.string(), v.nonEmpty()),
  /** When it was last changed. */
  at: v.pipe(v.number(), v.minValue(0), v.maxValue(8.64e15)),
  text: v.string(),
  /** Where the user was when they saved it. */
  conversation: v.optional(v.string()),
  message: v.optional(v.string()),
  file: v.optional(v.string()),
});

export type Note = v.InferOutput<typeof noteSchema>;
