/** Messages from the host to the panel. They are numbered: a panel that misses one says `ready` again. */
import * as v from 'valibot';
import { historySchema, recentSchema } from './history';
import { itemSchema, previewSchema, statusSchema } from './view';

const updateSchema = v.variant('type', [
  /** Forget everything. Sent after `ready` and when the conversation changes; `items` and `status` follow. */
  v.object({ type: v.literal('reset'), conversation: v.string(), draft: v.string() }),
  /** The stretch of the transcript to show: every id in order, and the items that are new or changed. */
  v.object({
    type: v.literal('items'),
    ids: v.array(v.string()),
    changed: v.array(itemSchema),
    hasOlder: v.boolean(),
    hasNewer: v.boolean(),
  }),
  /** New text of exchange `id`'s reply: it joins the last part if that is of its kind, else starts one. */
  v.object({
    type: v.literal('delta'),
    id: v.string(),
    kind: v.picklist(['text', 'thinking']),
    text: v.string(),
  }),
  /** Only the fields that changed. */
  v.object({ type: v.literal('status'), status: v.partial(statusSchema) }),
  /** The answer to `send`. Text that was not accepted goes back into the box. */
  v.object({ type: v.literal('send-result'), token: v.number(), accepted: v.boolean() }),
  /** The draft was changed elsewhere, such as in another view of this conversation. */
  v.object({ type: v.literal('draft'), text: v.string() }),
  /** Put this into the box, before anything that is typed there. */
  v.object({ type: v.literal('restore-text'), text: v.string() }),
  v.object({ type: v.literal('handoff-text'), text: v.string(), append: v.boolean() }),
  v.object({ type: v.literal('focus'), target: v.picklist(['message', 'handoff', 'find', 'history']) }),
  v.object({ type: v.literal('preview'), preview: v.nullable(previewSchema) }),
  v.object({ type: v.literal('history'), history: historySchema }),
  v.object({
    type: v.literal('recent'),
    recent: recentSchema,
    /** Of the first of them. */
    lastWork: v.optional(v.object({ commit: v.optional(v.string()), words: v.optional(v.string()) })),
    atLimit: v.optional(v.object({ id: v.string(), title: v.string(), source: v.string() })),
    isAlwaysAllowed: v.optional(v.boolean()),
  }),
  /** The answer to `find`, or a jump from the history list. `id` is among the items, and `index` is from 1. */
  v.object({
    type: v.literal('found'),
    query: v.string(),
    id: v.nullable(v.string()),
    index: v.number(),
    total: v.number(),
  }),
  v.object({
    type: v.literal('completions'),
    query: v.string(),
    mentions: v.array(
      v.object({ value: v.string(), detail: v.string(), needsChoice: v.optional(v.boolean()) }),
    ),
  }),
  /** The answer to `earlier-message`; null when there is none so far back. */
  v.object({ type: v.literal('earlier-message'), back: v.number(), text: v.nullable(v.string()) }),
  /** An image file in base64, to be resized and attached like a pasted one. */
  v.object({ type: v.literal('raw-image'), name: v.string(), data: v.string() }),
]);

/** The updates of one envelope are drawn together. An envelope that starts with `reset` is always taken. */
export const envelopeSchema = v.object({ number: v.number(), updates: v.array(updateSchema) });

export type Update = v.InferOutput<typeof updateSchema>;
export type Envelope = v.InferOutput<typeof envelopeSchema>;
