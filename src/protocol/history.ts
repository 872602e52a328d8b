/** What the history screen and the welcome screen show of the history. */
import * as v from 'valibot';

/** Plain and marked text by turns, beginning with plain. */
const markedSchema = v.array(v.string());
/** An item of a conversation, and the text to mark in it. */
export const placeSchema = v.object({ item: v.string(), text: v.string() });

const rowSchema = v.object({
  id: v.string(),
  title: markedSchema,
  /** The heading that it stands under. Search hits have none. */
  day: v.optional(v.string()),
  /** Its size, its source, and so on. */
  facts: v.string(),
  milestones: v.optional(v.string()),
  starred: v.boolean(),
  /** It belongs to the trail of the row above. */
  continuesTrail: v.optional(v.boolean()),
  excerpt: v.optional(markedSchema),
  place: v.optional(placeSchema),
});

export const historySchema = v.object({
  query: v.string(),
  rows: v.array(rowSchema),
  hasMore: v.boolean(),
  /** How many there are, or how far the search has come. */
  summary: v.string(),
  /** The list or the search is not complete yet. */
  busy: v.boolean(),
  /** How the last Delete or Undo went. */
  outcome: v.optional(v.object({ text: v.string(), canUndo: v.boolean() })),
});

export const recentSchema = v.array(v.object({ id: v.string(), title: v.string(), day: v.string() }));

export type HistoryRow = v.InferOutput<typeof rowSchema>;
export type HistoryView = v.InferOutput<typeof historySchema>;

/** The `to` by which the panel takes Always allow back. */
export const ALWAYS_ALLOWED = 'always allowed';
