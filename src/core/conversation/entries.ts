/**
 * The entries of which a conversation is made. This is a stored format: see docs/contributing/formats.md before
 * changing it. Every entry that belongs to an exchange names that exchange's `message`.
 */
import * as v from 'valibot';
import { failureSchema } from '../failure';

const id = v.pipe(v.string(), v.nonEmpty());
const count = v.pipe(v.number(), v.minValue(0), v.finite());
const LATEST_DATE = 8.64e15;

/** Kept as it came: a record schema would drop keys such as `constructor`. */
const jsonObject = v.custom<Record<string, unknown>>(
  (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
);

export const speakerSchema = v.picklist(['user', 'assistant']);

export const imageSchema = v.object({
  kind: v.literal('image'),
  name: v.string(),
  mediaType: v.picklist(['image/png', 'image/jpeg', 'image/gif', 'image/webp']),
  /** Base64. */
  data: v.string(),
  width: count,
  height: count,
});

export const attachmentSchema = v.variant('kind', [
  v.object({
    kind: v.literal('text'),
    /** What the chip and the model are told: "src/a.ts", "src/a.ts:10-24", "@problems". */
    name: v.string(),
    text: v.string(),
    /** Only the start fitted. */
    cut: v.optional(v.boolean()),
    /** A command's output, with lines left out where it says so. */
    condensed: v.optional(v.boolean()),
    /** It is the active file or selection, which went without being attached. */
    offered: v.optional(v.boolean()),
    /** The text without the secrets that the rest of its file shows. It lasts only until the user is asked. */
    masked: v.optional(v.string()),
  }),
  imageSchema,
]);

/** A reply's content, in the form that the Messages API gives and takes. */
const blockSchema = v.variant('type', [
  v.object({ type: v.literal('text'), text: v.string() }),
  v.object({ type: v.literal('thinking'), thinking: v.string(), signature: v.string() }),
  v.object({ type: v.literal('redacted_thinking'), data: v.string() }),
  v.object({ type: v.literal('tool_use'), id, name: v.string(), input: jsonObject }),
]);

const usageSchema = v.object({ input: count, cacheRead: count, cacheWrite: count, output: count });

/** US dollars per million tokens of each kind. */
const priceSchema = usageSchema;

const outcomeSchema = v.variant('kind', [
  v.object({ kind: v.literal('done'), stop: v.string(), detail: v.optional(v.string()) }),
  v.object({ kind: v.literal('stopped') }),
  v.object({ kind: v.literal('failed'), failure: failureSchema }),
]);

/** A passage by reference (see `partsOf`), so that erasing an exchange leaves no copy of its text. */
const quoteSchema = v.object({
  message: id,
  part: count,
  start: count,
  end: count,
  /** Absent for a passage of this conversation. */
  conversation: v.optional(id),
  /** How the exchange stood in that other conversation when it was quoted. */
  stood: v.optional(v.object({ turn: count, finished: v.boolean() })),
});

/** `lookup` opens the conversation that this one came from to `recall`, and `earlier` were open to that one. */
const trail = { lookup: v.optional(v.boolean()), earlier: v.optional(v.array(id)) };

const toolResultSchema = v.object({
  call: id,
  text: v.string(),
  isError: v.optional(v.boolean()),
  /** What `recall` found. When present, the result's text is made from these. */
  quotes: v.optional(v.array(quoteSchema)),
  /** `turns` adds a line for each tool call, and the quotes of `days` name days. Any other is passages by date. */
  layout: v.optional(v.picklist(['dated', 'turns', 'days'])),
});

/** Where an import of an earlier version found secrets. It is kept, and has no effect. */
const secrets = v.optional(v.array(v.object({ text: count, start: count, end: count })));

const toolSchema = v.object({ name: v.string(), description: v.string(), input_schema: jsonObject });

export const editStateSchema = v.picklist([
  'proposed',
  'applied',
  'discarded',
  'undone',
  'partly-undone',
  'superseded',
]);
/** A count of lines, and their hash. */
const runSchema = v.tuple([count, v.number()]);

/** One changed place. Of the `removed` lines, `kept` characters stay at the start and the end, around `text`. */
const hunkSchema = v.object({
  above: runSchema,
  removed: runSchema,
  below: runSchema,
  /** The removed lines were in the file only once. */
  isUnique: v.boolean(),
  kept: v.tuple([count, count]),
  text: v.string(),
});
const paths = v.array(v.string());

/** The files of a reply's edits, by their state. `isWhole`: all of the reply has been applied. */
const editReportSchema = v.object({
  message: id,
  applied: paths,
  undone: paths,
  discarded: paths,
  proposed: paths,
  partlyUndone: v.optional(paths),
  /** New or renamed files that are no longer there. */
  gone: v.optional(paths),
  /** Apply was pressed, and refused. */
  failed: v.optional(paths),
  isWhole: v.boolean(),
});

const milestoneKinds = ['commit', 'tests', 'branch', 'marked'] as const;
const signalSchema = v.picklist([...milestoneKinds, 'size', 'confirmed', 'stuck', 'topic', 'idle']);

const base = { id, at: v.pipe(count, v.maxValue(LATEST_DATE)) };

/** What every entry has, in this version and in all later ones. */
export const envelopeSchema = v.object({ type: id, ...base });

export const entrySchema = v.variant('type', [
  /** Opens a conversation from another tool. `source` is the tool's name, and `at` the time of the import. */
  v.object({ type: v.literal('imported'), ...base, source: v.string() }),
  /** The system prompt and tools from here on. `earlier` is how many other conversations the model is told of. */
  v.object({
    type: v.literal('setup'),
    ...base,
    system: v.string(),
    tools: v.array(toolSchema),
    earlier: v.optional(count),
  }),
  /** The project's instructions from here on. Empty text withdraws them. */
  v.object({ type: v.literal('project'), ...base, name: v.string(), text: v.string(), cut: v.boolean() }),
  /** The brief with which this conversation began, and the conversation that it came from. */
  v.object({
    type: v.literal('handoff'),
    ...base,
    text: v.string(),
    from: id,
    ...trail,
    /** The user's date, as in `sent`. */
    date: v.optional(v.string()),
    /** The fingerprints of the lines that the user wrote. */
    typed: v.optional(v.array(v.string())),
  }),
  /** A pin that came with the handoff. `origin` is the message that it was copied from. */
  v.object({
    type: v.literal('carried'),
    ...base,
    origin: id,
    speaker: speakerSchema,
    text: v.string(),
    attachments: v.array(attachmentSchema),
  }),
  /** This conversation was handed off to another. */
  v.object({ type: v.literal('continued'), ...base, to: id }),
  /** All that stands before this was copied from conversation `from`, by Fork. */
  v.object({ type: v.literal('forked-from'), ...base, from: id, ...trail }),
  /** Fork copied this conversation to another, up to the message `before`. */
  v.object({ type: v.literal('forked-to'), ...base, to: id, before: id }),
  /** The conversation's own model from here on, on the server with this `serverId`. Empty: the settings'. */
  v.object({ type: v.literal('model'), ...base, model: v.string(), server: v.string() }),
  /** Opens conversation `to` to `recall`, or all of the workspace's if that is empty. `quotes` are its brief. */
  v.object({
    type: v.literal('reach'),
    ...base,
    to: v.string(),
    on: v.boolean(),
    quotes: v.array(quoteSchema),
  }),
  /** What Cairn looked up unasked. It goes with the message. */
  v.object({ type: v.literal('recalled'), ...base, message: id, quotes: v.array(quoteSchema) }),
  /** What the user wrote. It waits in the queue until `sent` or `cancel` names it. */
  v.object({
    type: v.literal('message'),
    ...base,
    text: v.string(),
    attachments: v.array(attachmentSchema),
    /** Asked without history; its exchange never joins the context. */
    alone: v.optional(v.boolean()),
    secrets,
  }),
  v.object({ type: v.literal('cancel'), ...base, message: id }),
  /** The message becomes an exchange. `date` (may be empty), `applied` and `edits` go to the model with it. */
  v.object({
    type: v.literal('sent'),
    ...base,
    message: id,
    date: v.string(),
    applied: v.array(v.object({ message: id, where: v.string() })),
    edits: v.optional(v.array(editReportSchema)),
  }),
  /** A request left. `prefix` is its fingerprint and `bytes` its size; empty and 0 when imported. */
  v.object({
    type: v.literal('reply'),
    ...base,
    message: id,
    model: v.string(),
    /** Its `serverId`. Absent in what earlier versions wrote. */
    server: v.optional(v.string()),
    /** Present if the server stated it. */
    price: v.optional(priceSchema),
    prefix: v.string(),
    bytes: count,
    /** How many of `bytes` were dense text, such as base64. */
    dense: v.optional(count),
  }),
  /** New text of a streaming reply. It matters only until the reply's end is written. */
  v.object({
    type: v.literal('fragment'),
    ...base,
    message: id,
    reply: id,
    kind: v.picklist(['text', 'thinking']),
    text: v.string(),
  }),
  v.object({
    type: v.literal('reply-end'),
    ...base,
    message: id,
    reply: id,
    outcome: outcomeSchema,
    blocks: v.array(blockSchema),
    usage: v.optional(usageSchema),
    secrets,
  }),
  v.object({
    type: v.literal('tool-results'),
    ...base,
    message: id,
    reply: id,
    results: v.array(toolResultSchema),
    secrets,
  }),
  /** The exchange's reply so far is set aside for a new one. */
  v.object({ type: v.literal('again'), ...base, message: id }),
  /** `message` may also name a carried pin. */
  v.object({ type: v.literal('pin'), ...base, message: id, speaker: speakerSchema, on: v.boolean() }),
  v.object({
    type: v.literal('leave-out'),
    ...base,
    message: id,
    on: v.boolean(),
    refused: v.optional(v.boolean()),
  }),
  /** A server refused this message's images. Only version 1 wrote it, and it has no effect on requests. */
  v.object({ type: v.literal('drop-images'), ...base, message: id }),
  /** The server refused a signature; no earlier thinking is sent again. */
  v.object({ type: v.literal('retire-thinking'), ...base }),
  /** What one call or block of a reply would change in one file. */
  v.object({
    type: v.literal('edit'),
    ...base,
    message: id,
    /** The round that proposed it. Absent: the user inserted the block by hand. */
    reply: v.optional(id),
    /** The fenced block that it came from (see `blockKey`). */
    block: v.optional(v.string()),
    path: v.string(),
    replacements: v.array(
      v.object({ oldText: v.string(), newText: v.string(), wholeLines: v.optional(v.boolean()) }),
    ),
    /** Where the replacements were placed, on top of the file's earlier edits. Absent in what Cairn 0.1 wrote. */
    hunks: v.optional(v.array(hunkSchema)),
    /** Lines, on top of the file's earlier edits. An edit that reworks one of those may count less than none. */
    added: v.number(),
    removed: v.number(),
    /** In place of replacements: the file's new name, or a fingerprint of the text with which it is deleted. */
    renameTo: v.optional(v.string()),
    deletes: v.optional(v.string()),
    /** What the file's pending changes come to with this one. A small change has its lines, masked. */
    net: v.optional(v.object({ added: count, removed: count, lines: v.optional(v.array(v.string())) })),
    /** Why the block could not be placed. */
    refusal: v.optional(v.string()),
  }),
  /** What became of these edits. `trace` comes when they are applied, and tells an undo from the file's text. */
  v.object({
    type: v.literal('edit-state'),
    ...base,
    message: id,
    edits: v.array(id),
    state: editStateSchema,
    trace: v.optional(
      v.array(v.object({ before: runSchema, after: runSchema, line: v.optional(v.number()) })),
    ),
    /** The file that `trace` is of. Absent: each edit's own. */
    path: v.optional(v.string()),
    /** The exchange on whose card the user settled them. */
    card: v.optional(id),
    failed: v.optional(v.boolean()),
  }),
  /** How Revert takes the file at `path` back to what it was at `origin`. It is never sent or exported. */
  v.object({
    type: v.literal('way-back'),
    ...base,
    message: id,
    edits: v.array(id),
    origin: v.string(),
    path: v.string(),
    hunks: v.optional(v.array(hunkSchema)),
    deletes: v.optional(v.string()),
    /** A deleted file's bytes in Base64, and its permissions. */
    restores: v.optional(v.object({ data: v.string(), mode: count })),
  }),
  /** Version 1's mark that the reply's code was put into the file `where`. Empty removes it. */
  v.object({ type: v.literal('applied'), ...base, message: id, where: v.string() }),
  v.object({
    type: v.literal('trim'),
    ...base,
    /** The last exchange that is no longer sent as a turn. Null: everything is sent again. */
    through: v.nullable(id),
    quotes: v.array(quoteSchema),
    cause: v.picklist(['budget', 'messages', 'server', 'user']),
    /** The limits under which the cut was made. When they grow, it is made again. */
    budget: count,
    maxMessages: count,
    /** After a server's "too long": the most tokens that `model` is sent under this budget. */
    ceiling: v.optional(v.object({ model: v.string(), tokens: count })),
    /** The server and model whose "too long" forced the cut. For any other it is made again. */
    refusedBy: v.optional(v.string()),
    tokensBefore: count,
    tokensAfter: count,
    /** Even the newest finished exchange did not fit. */
    newestCut: v.optional(v.boolean()),
    /** How many of the user's goals and rules the note has no room for. */
    missingRules: v.optional(count),
    /** The pins and the message took the rules' room, so the next request tries again. */
    crowded: v.optional(v.boolean()),
  }),
  v.object({ type: v.literal('milestone'), ...base, kind: v.picklist(milestoneKinds), label: v.string() }),
  /** A test run failed. `tests` identifies what was run, so that a pass can be matched to it. */
  v.object({
    type: v.literal('tests-failed'),
    ...base,
    tests: v.string(),
    /** The terminal's command and its folder, for Apply and test. */
    run: v.optional(v.object({ command: v.string(), folder: v.optional(v.string()) })),
  }),
  /** A restart card was shown. It holds no text of a message: `tagged` names the one whose reply's tag brought it. */
  v.object({
    type: v.literal('suggestion'),
    ...base,
    signal: signalSchema,
    reason: v.string(),
    tagged: v.optional(id),
  }),
  /** The model was asked for a handoff's brief. That belongs to no exchange, and was billed all the same. */
  v.object({
    type: v.literal('brief-request'),
    ...base,
    model: v.string(),
    server: v.optional(v.string()),
    price: v.optional(priceSchema),
    usage: usageSchema,
  }),
  v.object({
    type: v.literal('answer'),
    ...base,
    suggestion: id,
    answer: v.picklist(['not-now', 'restarted', 'turned-off']),
  }),
  /** The user renamed the conversation. */
  v.object({ type: v.literal('title'), ...base, text: v.string() }),
  /** `keepDays` spares a starred conversation. */
  v.object({ type: v.literal('star'), ...base, on: v.boolean() }),
  /** An import or a recovery brought old messages here, so `keepDays` counts from now. No export holds it. */
  v.object({ type: v.literal('arrived'), ...base }),
  /** Shown to the user and never sent, such as an imported system message. */
  v.object({ type: v.literal('note'), ...base, text: v.string() }),
  /** These entries were erased, and must never be written back. */
  v.object({ type: v.literal('erased'), ...base, ids: v.array(id) }),
]);

export type KnownEntry = v.InferOutput<typeof entrySchema>;
/** Stands for an entry that this Cairn cannot read. `readEntry` makes it, and it is stored as the line it was. */
type UnknownEntry = {
  type: 'unknown';
  id: string;
  at: number;
  line: string;
  essential?: true;
  /** The files that the line names, in Base64, so that they go along into an Undo or a recovery. */
  files?: string[];
};

export type Entry = KnownEntry | UnknownEntry | (UnknownEntry & { message: string });
export type EntryOf<Type extends Entry['type']> = Extract<Entry, { type: Type }>;
/** An entry before it is given its id and time. */
export type Unstamped<Of = KnownEntry> = Of extends Entry ? Omit<Of, 'id' | 'at'> : never;

export type Speaker = v.InferOutput<typeof speakerSchema>;
export type Attachment = v.InferOutput<typeof attachmentSchema>;
export type TextAttachment = Extract<Attachment, { kind: 'text' }>;
export type ImageAttachment = v.InferOutput<typeof imageSchema>;
export type Block = v.InferOutput<typeof blockSchema>;
export type ToolCall = Extract<Block, { type: 'tool_use' }>;
export type Usage = v.InferOutput<typeof usageSchema>;
export type Price = v.InferOutput<typeof priceSchema>;
export type Outcome = v.InferOutput<typeof outcomeSchema>;
export type EditState = v.InferOutput<typeof editStateSchema>;
export type EditReport = v.InferOutput<typeof editReportSchema>;
export type Quote = v.InferOutput<typeof quoteSchema>;
export type ToolResult = v.InferOutput<typeof toolResultSchema>;
export type ToolDefinition = v.InferOutput<typeof toolSchema>;
export type Signal = v.InferOutput<typeof signalSchema>;
