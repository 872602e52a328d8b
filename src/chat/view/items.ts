/** The conversation's timeline as the items that the panel draws. */
import type { WhyWithheld } from '../../core/prompt/images';
import { attachmentSize, DEFAULT_TOKENS_PER_BYTE } from '../../core/model/tokens/size';
import type { Conversation, TimelineItem } from '../../core/conversation/conversation';
import type { Attachment, EntryOf } from '../../core/conversation/entries';
import {
  awaitsTools,
  type Exchange,
  hasEnded,
  hasFailed,
  isInContext,
  type Round,
  replyText,
  shownBlocks,
  shownRounds,
  standingRounds,
} from '../../core/conversation/exchange';
import { describeMilestone } from '../../core/recall/milestone-wording';
import { WHOLE_WORKSPACE } from '../../core/conversation/reach';
import { excerpt, formatCount, isBlank } from '../../core/text';
import type { Chip, Item, ReplyPart, ReplyView } from '../../protocol/view';
import { changeOfModel } from '../models/change-of-model';
import { causeOf } from '../models/failure-wording';
import type { LiveRound } from '../reply/live-round';
import { hasImportedReply } from '../../core/conversation/masked';
import { changesView } from './changes';
import { describeTurns, recalledPart, toolPart } from './tool-parts';

/** The reply that is under way, in this window (then perhaps with a live round) or in another. */
export interface Underway {
  message: string;
  live?: LiveRound;
}

/** All that an item's look depends on, besides the item. */
export interface ItemInputs {
  conversation: Conversation;
  underway?: Underway;
  withheldImages?: ReadonlyMap<Attachment, WhyWithheld>;
}

const IMAGE_REMARKS: Record<WhyWithheld, string> = {
  unsupported: 'not sent to this model',
  refused: 'refused, not sent',
  'too-many': 'too many images, not sent',
};

const NOT_SENT = 'Its unfinished text is not sent to the model.';

const CUT_OFF = new Map([
  ['max_tokens', 'Cut off at the output limit (cairn.maxOutputTokens).'],
  ['model_context_window_exceeded', "Cut off: the model's window is full."],
  ['pause_turn', 'The model paused before it had finished.'],
]);

export function itemFor(item: TimelineItem, inputs: ItemInputs): Item {
  const { conversation } = inputs;
  const { id } = item;
  const document = { kind: 'document', id, unfolded: false, deletable: true } as const;
  switch (item.type) {
    case 'exchange':
      return exchangeItem(item, inputs);
    case 'milestone':
      return { kind: 'marker', id, icon: item.kind, text: describeMilestone(item) };
    case 'trim':
      return { kind: 'marker', id, icon: 'trim', text: describeTrim(conversation, item) };
    case 'continued':
      return {
        kind: 'marker',
        id,
        icon: 'continued',
        text: 'Handed off',
        link: { label: 'Open the next conversation', conversation: item.to },
      };
    case 'reach': {
      const isOpen = conversation.reach.attached.get(item.to) === item;
      const text = isOpen
        ? `${reachLabel(conversation, item.to)} can be looked up.`
        : 'A look-up was opened here, and taken back.';
      return { kind: 'marker', id, icon: 'history', text, ...(isOpen && { reach: item.to }) };
    }
    case 'forked-from': {
      const link = { label: 'Open the original', conversation: item.from };
      return { kind: 'marker', id, icon: 'fork', text: 'Forked here', link };
    }
    case 'forked-to': {
      const turn = conversation.exchange(item.before)?.turn;
      const link = { label: 'Open the fork', conversation: item.to };
      return { kind: 'marker', id, icon: 'fork', text: turn ? `Forked at turn ${turn}` : 'Forked', link };
    }
    case 'handoff': {
      const link = { label: 'Open the previous conversation', conversation: item.from };
      if (isBlank(item.text)) return { kind: 'marker', id, icon: 'continued', text: 'Continued here', link };
      return { ...document, icon: 'handoff', title: 'Handoff', text: item.text, link };
    }
    case 'carried': {
      const text = [item.text, ...item.attachments.map(({ name }) => `Attached: ${name}`)].join('\n');
      const title = `Carried over: ${excerpt(item.text, 50)}`;
      return { ...document, icon: 'carried', title, text, pinned: conversation.carried.has(id) };
    }
    case 'project': {
      const title = item.text
        ? `Project instructions: ${item.name}${item.cut ? ' (cut)' : ''}`
        : `${item.name} is no longer sent`;
      return { ...document, icon: 'project', title, text: item.text, deletable: false };
    }
    case 'note':
      return {
        ...document,
        icon: 'note',
        title: 'Note, not sent to the model',
        text: item.text,
        unfolded: true,
      };
  }
}

/** A failed round that is still under way is about to be retried. */
export function isStreaming(exchange: Exchange, underway?: Underway): boolean {
  return underway?.message === exchange.id && (!hasEnded(exchange) || hasFailed(exchange.rounds.at(-1)));
}

export function chipFor(attachment: Attachment, withheld?: WhyWithheld): Chip {
  const tokens = Math.ceil(attachmentSize(attachment).bytes * DEFAULT_TOKENS_PER_BYTE);
  const remark =
    attachment.kind === 'text'
      ? (attachment.cut || attachment.condensed) && 'cut to fit'
      : withheld && IMAGE_REMARKS[withheld];
  return { name: attachment.name, kind: attachment.kind, tokens, ...(remark && { remark }) };
}

export function reachLabel({ sources }: Conversation, to: string): string {
  if (to === WHOLE_WORKSPACE) return "This workspace's whole history";
  const source = sources.get(to);
  return source ? `The conversation "${source.title}"` : 'A conversation that is gone';
}

function describeTrim(conversation: Conversation, trim: EntryOf<'trim'>): string {
  const cut = conversation.cutOf(trim);
  if (cut === 0) return 'Every turn is sent again, without its thinking';
  const cause = {
    budget: '',
    messages: ' to the message limit',
    server: ', as the server found the request too long',
    user: ' at your request',
  }[trim.cause];
  const sizes = `~${formatCount(trim.tokensBefore)} tokens became ~${formatCount(trim.tokensAfter)}`;
  const newest = trim.newestCut ? ' Even the newest exchange did not fit.' : '';
  return `${describeTurns(1, cut)} trimmed${cause}: ${sizes}.${newest}`;
}

function exchangeItem(exchange: Exchange, { conversation, underway, withheldImages }: ItemInputs): Item {
  const { id, turn, message, pinned, leftOut, applied } = exchange;
  const outcome = isStreaming(exchange, underway) ? undefined : exchange.rounds.at(-1)?.end?.outcome;
  return {
    kind: 'exchange',
    id,
    turn,
    at: message.at,
    text: message.text,
    attachments: message.attachments.map((attachment) =>
      chipFor(attachment, withheldImages?.get(attachment)),
    ),
    pinned: pinned.user,
    recalled: recalledPart(conversation, exchange),
    reply: replyView(conversation, exchange, underway),
    failure: outcome?.kind === 'failed' ? causeOf(outcome.failure) : undefined,
    leftOut,
    alone: message.alone === true,
    applied,
    ...(isFolded(conversation, exchange) && { isFolded: true }),
    ...(hasImportedReply(conversation, exchange) && { isImported: true }),
    ...changesView(conversation, exchange),
  };
}

/** Output that Run has sent has no text, and is no moving on. */
export function isFolded({ exchanges }: Conversation, { applied, proposals, turn }: Exchange): boolean {
  const typed = applied ? exchanges.findLast(({ message }) => message.text !== '') : undefined;
  return (
    !!typed &&
    typed.turn > turn &&
    proposals.every(({ application }) => (application?.at ?? 0) <= typed.message.at)
  );
}

function replyView(
  conversation: Conversation,
  exchange: Exchange,
  underway?: Underway,
): ReplyView | undefined {
  const { rounds } = exchange;
  const outcome = rounds.at(-1)?.end?.outcome;
  const streams = isStreaming(exchange, underway);
  const live = underway?.message === exchange.id && !rounds.at(-1)?.end ? (underway.live?.parts ?? []) : [];
  const parts =
    live.length > 0
      ? [
          ...rounds.slice(0, -1).flatMap((round) => partsOfRound(conversation, round, true)),
          ...structuredClone(live),
        ]
      : (streams && (exchange.setAside || !exchange.cutShort)
          ? rounds.filter((round) => !hasFailed(round))
          : shownRounds(exchange)
        ).flatMap((round) => partsOfRound(conversation, round, streams));
  const canPin = !exchange.message.alone && (streams || replyText(exchange) !== '');
  const model = changeOfModel(conversation, exchange);
  const reply = {
    parts,
    canContinue: false,
    ...(model && { model }),
    ...(canPin && { pinned: exchange.pinned.assistant }),
  };
  if (streams) return { ...reply, state: 'streaming' };

  const hasText = parts.some(({ kind }) => kind === 'text');
  if (standingRounds(exchange) !== rounds)
    return { ...reply, state: 'stopped', remark: 'No new reply came, so this earlier one stands.' };
  // The next message was sent during its tool calls, and the work went on there.
  if (rounds.at(-1)?.results && outcome?.kind === 'done' && exchange !== conversation.exchanges.at(-1))
    return { ...reply, state: 'done' };
  if (!outcome || !hasEnded(exchange))
    return parts.length > 0 ? { ...reply, state: 'stopped', remark: 'Interrupted.' } : undefined;
  switch (outcome.kind) {
    case 'stopped':
      return { ...reply, state: 'stopped', remark: exchange.cutShort ? `Stopped. ${NOT_SENT}` : 'Stopped.' };
    case 'failed':
      return parts.length > 0
        ? {
            ...reply,
            state: 'failed',
            remark: 'This unfinished text is not sent to the model.',
          }
        : undefined;
    case 'done':
      return {
        ...reply,
        state: 'done',
        remark: rounds.slice(-1).some(awaitsTools)
          ? undefined
          : remarkOnStop(outcome.stop, outcome.detail, hasText),
        canContinue: CUT_OFF.has(outcome.stop) && isInContext(exchange),
      };
  }
}

function remarkOnStop(stop: string, detail: string | undefined, hasText: boolean): string | undefined {
  if (stop === 'refusal')
    return `The model refused to answer${detail ? ` (${detail})` : ''}. This message is left out of later requests.`;
  if (stop === 'tool_use')
    return 'The model went on asking for tools after its limit, so the reply ended here.';
  if (stop === 'end_turn' || stop === 'stop_sequence')
    return hasText ? undefined : 'The model sent an empty reply.';
  if (stop === 'max_tokens' && detail)
    return `Cut off at the output limit of ${excerpt(detail, 60)}, the most that this model and its window allow.`;
  return CUT_OFF.get(stop) ?? `The reply ended for a reason that Cairn does not know: ${excerpt(stop, 60)}.`;
}

function partsOfRound(conversation: Conversation, round: Round, streams: boolean): ReplyPart[] {
  const parts: ReplyPart[] = [];
  for (const block of shownBlocks(round)) {
    const last = parts.at(-1);
    if (block.type === 'tool_use' && awaitsTools(round))
      parts.push(toolPart(conversation, round, block, streams));
    else if (block.type === 'thinking' && !isBlank(block.thinking))
      parts.push({ kind: 'thinking', text: block.thinking });
    else if (block.type === 'text' && last?.kind === 'text') last.text += block.text;
    else if (block.type === 'text' && !isBlank(block.text)) parts.push({ kind: 'text', text: block.text });
  }
  return parts;
}
