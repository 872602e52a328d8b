/** The value in workspaceState, and a reader that keeps each part that is sound. See docs/contributing/formats.md. */
import * as v from 'valibot';
import { attachmentSchema } from '../../core/conversation/entries';
import { handoffStateSchema } from '../../core/handoff/draft';
import { rowSchema } from '../listing/catalogue';

export const STATE_KEY = 'cairn.history';
export const STATE_VERSION = 2;

function listOf<T>(schema: v.GenericSchema<unknown, T>): v.GenericSchema<unknown, T[]> {
  const list = v.pipe(
    v.array(v.fallback(v.optional(schema), undefined)),
    v.transform((items) => items.filter((item) => item !== undefined)),
  );
  return v.fallback(list, []);
}

/** They are most of the state, so each is checked when it is first used, and not before the first paint. */
const entriesSchema = v.fallback(v.array(v.unknown()), []);

export const draftSchema = v.object({
  id: v.string(),
  text: v.string(),
  attachments: listOf(attachmentSchema),
  handoff: v.optional(v.string()),
  handoffState: v.fallback(v.optional(handoffStateSchema), undefined),
  /** When the handoff was drafted. A later erasure in its conversation drops it. */
  handoffAt: v.optional(v.number()),
  /** When it last changed. */
  at: v.optional(v.number()),
  /** It reached its file. If that is gone, the draft was sent or emptied since. */
  hasFile: v.optional(v.boolean()),
});

const currentSchema = v.object({
  id: v.string(),
  entries: entriesSchema,
  partial: v.fallback(v.boolean(), true),
});

const stateSchema = v.object({
  version: v.picklist([1, STATE_VERSION]),
  /** The key of the workspace that wrote it. */
  workspace: v.fallback(v.optional(v.string()), undefined),
  unsaved: listOf(v.object({ id: v.string(), entries: entriesSchema })),
  /** Some of what was unsaved did not fit. */
  unsavedCut: v.fallback(v.optional(v.boolean()), undefined),
  current: v.fallback(v.optional(currentSchema), undefined),
  drafts: listOf(draftSchema),
  titles: listOf(rowSchema),
});

const newerSchema = v.object({ version: v.pipe(v.number(), v.gtValue(STATE_VERSION)) });

export type State = v.InferOutput<typeof stateSchema>;
export type StoredDraft = v.InferOutput<typeof draftSchema>;

export function readState(value: unknown): { state: State; isNewer: boolean } {
  const parsed = v.safeParse(stateSchema, value);
  const empty: State = { version: STATE_VERSION, unsaved: [], current: undefined, drafts: [], titles: [] };
  return { state: parsed.success ? parsed.output : empty, isNewer: v.is(newerSchema, value) };
}
