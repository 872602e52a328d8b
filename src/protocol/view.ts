/** What the panel shows. The host makes these values, words included; the panel only draws them. */
import * as v from 'valibot';
import { editStateSchema } from '../core/conversation/entries';

const chipSchema = v.object({
  name: v.string(),
  kind: v.picklist(['text', 'image']),
  tokens: v.number(),
  /** Such as "cut" or "not sent". */
  remark: v.optional(v.string()),
});

/** A message that was recalled. `from` is its conversation, unless that is this one. */
const sourceSchema = v.object({
  from: v.optional(v.string()),
  title: v.string(),
  date: v.string(),
  /** Absent for a whole day. */
  turn: v.optional(v.number()),
  id: v.string(),
});

/** How calls of one tool are summed up: "read" and "file" give "read 3 files". A file counts once. */
const stepWordingSchema = v.object({
  did: v.string(),
  counts: v.optional(v.picklist(['file', 'edit', 'time'])),
});
export type StepWording = v.InferOutput<typeof stepWordingSchema>;

const partSchema = v.variant('kind', [
  v.object({ kind: v.picklist(['text', 'thinking']), text: v.string() }),
  v.object({
    kind: v.literal('tool'),
    name: v.string(),
    /** Absent for another program's tool. */
    wording: v.optional(stepWordingSchema),
    /** The call's main argument. */
    subject: v.string(),
    file: v.optional(v.object({ path: v.string(), line: v.number() })),
    /** Absent while the tool runs. */
    result: v.optional(v.string()),
    isError: v.boolean(),
    sources: v.optional(v.array(sourceSchema)),
  }),
]);

const replySchema = v.object({
  parts: v.array(partSchema),
  state: v.picklist(['streaming', 'done', 'stopped', 'failed']),
  /** Why it is not a plain, finished reply. */
  remark: v.optional(v.string()),
  canContinue: v.boolean(),
  /** The model that wrote it, where that changes. */
  model: v.optional(v.string()),
  /** Absent if it has no text that a request could hold. */
  pinned: v.optional(v.boolean()),
});

/** The edits of one file that are in one state. */
const changeRowSchema = v.object({
  edits: v.array(v.string()),
  path: v.string(),
  state: editStateSchema,
  added: v.number(),
  removed: v.number(),
  /** Of a small change, each after a "+" or a "-". */
  lines: v.optional(v.array(v.string())),
  isNew: v.boolean(),
  isDeleted: v.optional(v.boolean()),
  renamedFrom: v.optional(v.string()),
  canRevert: v.optional(v.boolean()),
  /** Why it cannot be placed. */
  refusal: v.optional(v.string()),
});

export const itemSchema = v.variant('kind', [
  v.object({
    kind: v.literal('exchange'),
    id: v.string(),
    turn: v.number(),
    at: v.number(),
    text: v.string(),
    attachments: v.array(chipSchema),
    pinned: v.boolean(),
    /** What Cairn looked up and added to it. */
    recalled: v.optional(partSchema),
    reply: v.optional(replySchema),
    /** Why its last request failed. */
    failure: v.optional(v.string()),
    leftOut: v.optional(v.picklist(['by-user', 'refused'])),
    /** Asked without history. */
    alone: v.boolean(),
    /** The file that the reply went into. Such an exchange is folded once it is not the last. */
    applied: v.optional(v.string()),
    /** Files whose proposals are now on a later card. */
    superseded: v.optional(v.array(v.string())),
    /** It was applied, and the user has moved on since. */
    isFolded: v.optional(v.boolean()),
    /** Its text came from outside, so its shell blocks cannot be run. */
    isImported: v.optional(v.boolean()),
    changes: v.optional(v.array(changeRowSchema)),
    /** What became of single code blocks, by `blockKey`. */
    blockMarks: v.optional(v.array(v.object({ block: v.string(), text: v.string() }))),
  }),
  /** A line across the transcript. `link` is another conversation. */
  v.object({
    kind: v.literal('marker'),
    id: v.string(),
    icon: v.picklist(['commit', 'tests', 'branch', 'marked', 'trim', 'continued', 'fork', 'history']),
    text: v.string(),
    /** What it opens to look-ups, and the user can take back. */
    reach: v.optional(v.string()),
    link: v.optional(v.object({ label: v.string(), conversation: v.string() })),
  }),
  /** Plain text under a title that folds it. `pinned` is set on a carried pin. */
  v.object({
    kind: v.literal('document'),
    id: v.string(),
    icon: v.picklist(['project', 'handoff', 'carried', 'note']),
    title: v.string(),
    text: v.string(),
    unfolded: v.boolean(),
    pinned: v.optional(v.boolean()),
    deletable: v.boolean(),
    link: v.optional(v.object({ label: v.string(), conversation: v.string() })),
  }),
]);

export const actionSchema = v.picklist([
  'retry',
  'connect',
  'selectModel',
  'settings',
  'export',
  'new',
  'context',
  'recover',
  'importFromTools',
  'save',
  'saveOthers',
  'updateProject',
  'setWindow',
  'forgetRefusals',
  'countMonth',
]);

const buttonsSchema = v.array(v.object({ action: actionSchema, label: v.string() }));

/** Estimated US dollars, and the tokens whose price is not known. */
const costSchema = v.object({ dollars: v.optional(v.number()), tokens: v.number() });

export const statusSchema = v.object({
  connection: v.object({ connected: v.boolean(), model: v.string(), server: v.string() }),
  title: v.string(),
  /** This window is running an exchange, which Stop can end. */
  busy: v.boolean(),
  /** What is being waited for, such as a retry or another window. */
  activity: v.nullable(v.string()),
  queue: v.array(v.object({ id: v.string(), text: v.string(), attachments: v.array(chipSchema) })),
  paused: v.boolean(),
  alert: v.nullable(
    v.object({ text: v.string(), buttons: buttonsSchema, isRemark: v.optional(v.boolean()) }),
  ),
  notices: v.array(
    v.object({
      id: v.string(),
      severity: v.picklist(['info', 'warning']),
      text: v.string(),
      buttons: buttonsSchema,
      dismissible: v.boolean(),
    }),
  ),
  /** The next request without the typed text, for which the panel adds `tokensPerByte` a UTF-8 byte. */
  meter: v.object({
    tokens: v.number(),
    budget: v.number(),
    tokensPerByte: v.number(),
    /** For dense text, such as base64. */
    tokensPerDenseByte: v.optional(v.number()),
    estimated: v.boolean(),
    /** Of the last request's input, from 0 to 1. */
    cacheShare: v.optional(v.number()),
    costs: v.optional(v.object({ reply: costSchema, conversation: costSchema })),
  }),
  /** Of the whole workspace. Null until `countMonth` has asked for it. */
  monthCost: v.nullable(costSchema),
  card: v.nullable(
    v.object({
      reason: v.string(),
      why: v.optional(v.string()),
      /** Absent where a restart would gain nothing. */
      saving: v.optional(v.string()),
      canMove: v.optional(v.boolean()),
      recap: v.optional(
        v.object({
          first: v.array(v.string()),
          events: v.array(v.string()),
          latest: v.array(v.string()),
          cost: v.string(),
        }),
      ),
      turnOffLabel: v.optional(v.string()),
    }),
  ),
  /** While it is being written, its text arrives in `handoff-text` updates. */
  handoff: v.nullable(
    v.object({
      writing: v.boolean(),
      /** Null where the setting allows no look-up. */
      lookup: v.nullish(v.boolean()),
      remarks: v.array(v.string()),
      purpose: v.optional(v.string()),
      warning: v.optional(v.string()),
    }),
  ),
  /** Attached to the draft. */
  attachments: v.array(chipSchema),
  /** The active file or selection, which goes with the next message. */
  activeFile: v.nullable(chipSchema),
  /** A command that has just failed in the terminal. Its output goes only if the user attaches it. */
  failedCommand: v.nullable(v.string()),
  /** Whether shell blocks can be run, the commands that are running, and the one that Apply and test would run. */
  canRun: v.boolean(),
  running: v.array(v.object({ id: v.number(), command: v.string() })),
  failingTests: v.nullable(v.string()),
  /** The model waits for leave to search closed conversations. What it finds would go to this server. */
  permission: v.nullable(v.object({ server: v.string() })),
  /** A closed conversation that the message matches well. */
  related: v.nullable(v.object({ title: v.string(), day: v.string() })),
  /** A rule that the user has just stated, and the saved note on the same subject. */
  noteOffer: v.nullable(v.object({ text: v.string(), replaces: v.optional(v.string()) })),
  /** The title of the conversation that Back returns to. */
  back: v.nullable(v.string()),
  /** Exchanges up to this turn lie before the trim's cut. */
  trimmedThrough: v.number(),
  /** The conversation's last exchange. */
  lastExchange: v.nullable(v.string()),
});

export const previewSchema = v.object({
  model: v.string(),
  tokens: v.number(),
  budget: v.number(),
  remarks: v.array(v.string()),
  sent: v.array(v.object({ label: v.string(), tokens: v.number(), text: v.string() })),
  notSent: v.array(v.object({ label: v.string(), reason: v.string() })),
  reach: v.optional(v.array(v.object({ to: v.string(), label: v.string() }))),
});

export type Chip = v.InferOutput<typeof chipSchema>;
export type RecalledSource = v.InferOutput<typeof sourceSchema>;
export type ChangeRow = v.InferOutput<typeof changeRowSchema>;
export type ReplyPart = v.InferOutput<typeof partSchema>;
export type ReplyView = v.InferOutput<typeof replySchema>;
export type Item = v.InferOutput<typeof itemSchema>;
export type ExchangeItem = Extract<Item, { kind: 'exchange' }>;
export type Action = v.InferOutput<typeof actionSchema>;
export type Status = v.InferOutput<typeof statusSchema>;
export type Notice = Status['notices'][number];
export type Alert = NonNullable<Status['alert']>;
export type Preview = v.InferOutput<typeof previewSchema>;
