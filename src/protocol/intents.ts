/** Messages from the panel to the host: what the user wants. The panel imports only their type. */
import * as v from 'valibot';
import { imageSchema, speakerSchema } from '../core/conversation/entries';
import { placeSchema } from './history';
import { actionSchema } from './view';

const id = v.string();
const index = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const slashSchema = v.picklist(['new', 'restart', 'clear', 'export', 'remember', 'history', 'model']);

const intentSchema = v.variant('type', [
  /** `remembered` is the conversation that this window's side bar showed before a reload. */
  v.object({ type: v.literal('ready'), remembered: v.optional(id) }),
  v.object({ type: v.literal('focused'), on: v.optional(v.boolean(), true) }),

  v.object({ type: v.literal('send'), text: v.string(), token: v.number() }),
  /** Takes a `send` back, unless it is too late. Its `send-result` says which. */
  v.object({ type: v.literal('withdraw'), token: v.number() }),
  v.object({ type: v.literal('stop') }),
  v.object({ type: v.literal('resume') }),
  v.object({ type: v.literal('continue') }),
  v.object({ type: v.literal('cancel-queued'), id }),
  /** Sent on every change, since the page can be destroyed at any moment. */
  v.object({ type: v.literal('draft'), text: v.string() }),
  /** The user's message `back` steps before the next one, from 1. */
  v.object({ type: v.literal('earlier-message'), back: index }),

  v.object({ type: v.literal('pin'), id, speaker: speakerSchema, on: v.boolean() }),
  v.object({ type: v.literal('leave-out'), id, on: v.boolean() }),
  v.object({ type: v.literal('delete'), id }),
  v.object({ type: v.literal('fork'), id }),
  v.object({ type: v.literal('retry'), id }),
  v.object({ type: v.literal('try-again') }),
  v.object({ type: v.literal('take-back') }),
  v.object({ type: v.literal('unmark-applied'), id }),

  /** `selection` is what is selected in that message, if anything. */
  v.object({ type: v.literal('remember'), id, speaker: speakerSchema, selection: v.string() }),
  v.object({ type: v.literal('permission'), answer: v.picklist(['once', 'always', 'no']) }),
  v.object({ type: v.literal('related'), answer: v.picklist(['attach', 'dismiss']) }),
  v.object({ type: v.literal('note-offer'), answer: v.picklist(['save', 'replace', 'dismiss']) }),
  /** Goes on from conversation `id`. */
  v.object({ type: v.literal('pick-up'), id }),
  v.object({ type: v.literal('back') }),
  v.object({ type: v.literal('take-back-reach'), to: v.string() }),
  /** Message `id` of conversation `from`, or else of this one. Back returns to the item `at`. */
  v.object({ type: v.literal('open-source'), from: v.optional(id), id, at: v.optional(id) }),

  v.object({ type: v.literal('page'), to: v.picklist(['older', 'newer', 'latest']) }),
  /** Step 0 begins a search, at the newest match; -1 goes to an older one, 1 to a newer one. */
  v.object({ type: v.literal('find'), query: v.string(), step: v.picklist([-1, 0, 1]) }),
  v.object({ type: v.literal('open-conversation'), id }),
  v.object({ type: v.literal('action'), action: actionSchema }),
  /** `text` is what was typed after the command's name. */
  v.object({ type: v.literal('slash'), command: slashSchema, text: v.string() }),
  v.object({ type: v.literal('dismiss-notice'), id }),
  v.object({ type: v.literal('close-preview') }),
  v.object({ type: v.literal('open-raw-request') }),

  /** Also opens the history screen. The host keeps its answer true until `history-close`. */
  v.object({ type: v.literal('history-search'), query: v.string(), limit: index }),
  v.object({ type: v.literal('history-close') }),
  v.object({ type: v.literal('history-open'), id, place: v.optional(placeSchema) }),
  v.object({ type: v.literal('history-rename'), id, title: v.string() }),
  v.object({ type: v.literal('history-star'), ids: v.array(id), on: v.boolean() }),
  v.object({
    type: v.literal('history-act'),
    ids: v.array(id),
    act: v.picklist(['attach', 'export', 'delete']),
  }),
  v.object({ type: v.literal('history-undo') }),
  /** The welcome screen asks for the latest conversations. */
  v.object({ type: v.literal('history-recent') }),

  v.object({
    type: v.literal('card'),
    answer: v.picklist(['handoff', 'empty', 'move', 'not-now', 'turn-off']),
  }),
  v.object({ type: v.literal('handoff-edit'), text: v.string() }),
  v.object({ type: v.literal('handoff-start'), text: v.string(), lookup: v.optional(v.boolean(), true) }),
  v.object({ type: v.literal('handoff-purpose'), text: v.string() }),
  v.object({ type: v.literal('handoff-lookup'), on: v.boolean() }),
  v.object({ type: v.literal('handoff-rewrite') }),
  v.object({ type: v.literal('handoff-cancel') }),
  v.object({ type: v.literal('handoff-copy'), text: v.string() }),

  v.object({ type: v.literal('complete'), query: v.string() }),
  v.object({ type: v.literal('attach-mention'), value: v.string() }),
  v.object({ type: v.literal('attach-image'), image: imageSchema }),
  v.object({ type: v.literal('image-unreadable'), name: v.string() }),
  v.object({ type: v.literal('remove-attachment'), index }),
  v.object({
    type: v.literal('offer'),
    how: v.picklist(['open-file', 'drop-file', 'attach-command', 'drop-command']),
  }),
  /** Of message `id`, or of the draft when that is null. */
  v.object({ type: v.literal('open-attachment'), id: v.nullable(id), index }),

  v.object({ type: v.literal('copy'), text: v.string() }),
  v.object({ type: v.literal('open-link'), url: v.string() }),
  v.object({ type: v.literal('open-path'), path: v.string(), line: v.optional(index) }),
  /** Acts on these edits of exchange `id`. `ask` asks the model for an exact one. */
  v.object({
    type: v.literal('edits'),
    how: v.picklist(['review', 'review-all', 'apply', 'test', 'discard', 'revert', 'ask']),
    id,
    edits: v.array(id),
  }),
  v.object({ type: v.literal('run'), id, code: v.string(), language: v.string() }),
  v.object({ type: v.literal('running'), id: v.number(), how: v.picklist(['stop', 'send']) }),
  /** `id` is the exchange whose reply holds the code. */
  v.object({
    type: v.literal('use-code'),
    how: v.picklist(['insert', 'compare', 'new-file', 'terminal']),
    id,
    code: v.string(),
    language: v.string(),
  }),
]);

/** Every intent names the conversation that was on the screen. That is empty until the host has opened one. */
export const pageMessageSchema = v.object({ conversation: v.string(), intent: intentSchema });

export type SlashCommand = v.InferOutput<typeof slashSchema>;
export type PageMessage = v.InferOutput<typeof pageMessageSchema>;
export type Intent = v.InferOutput<typeof intentSchema>;
