/** What the user asked Cairn to remember. Every conversation of the workspace is sent these. */
import * as v from 'valibot';
import { maskSecrets } from '../secrets/secrets';

export const MAX_NOTE_LENGTH = 1000;
export const NOTES_SHARE_OF_BUDGET = 0.1;

/** Fields that a newer Cairn added are kept. */
export const noteSchema = v.looseObject({
  id: v.pipe(v.string(), v.nonEmpty()),
  /** When it was last changed. */
  at: v.pipe(v.number(), v.minValue(0), v.maxValue(8.64e15)),
  text: v.string(),
  /** It looks as if it holds a secret, and the user chose to send it all the same. */
  unmasked: v.optional(v.boolean()),
  /** Where the user was when they saved it. */
  conversation: v.optional(v.string()),
  message: v.optional(v.string()),
  file: v.optional(v.string()),
});

export type Note = v.InferOutput<typeof noteSchema>;

const maskedTexts = new WeakMap<Note, string>();

/** The note's text as it may leave. A note can come from a file, where nobody was asked about it. */
export function maskedNote(note: Note): string {
  if (note.unmasked) return note.text;
  const text = maskedTexts.get(note) ?? maskSecrets(note.text);
  maskedTexts.set(note, text);
  return text;
}
