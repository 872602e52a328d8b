/** Everything that the panel shows besides the transcript. */
import { testToRerun } from '../../core/advice/milestones/events';
import { noteOffer } from '../../core/advice/note-offer';
import type { Conversation } from '../../core/conversation/conversation';
import { serverName, type Target } from '../../core/endpoint';
import { excerpt, plural } from '../../core/text';
import { dayOf } from '../../protocol/day';
import { IDLE_STATUS } from '../../protocol/screen';
import type { Alert, Notice, Status } from '../../protocol/view';
import { UNTITLED } from '../history/report';
import type { Connections } from '../models/connections';
import { alertFor, INTERRUPTED } from '../models/failure-wording';
import { LASTING } from '../models/model-notices';
import type { Session } from '../session/session';
import { cardOf, roughly } from './card';
import { chipFor } from './items';
import type { MeterReading } from './meter';

const QUEUED_TEXT_LENGTH = 500;
/** From this share of the budget on, pins are worth a warning. */
const HEAVY_PINS = 0.3;
/** The most urgent first. */
const OFFERS = ['permission', 'card', 'failedCommand', 'noteOffer', 'related'] as const;

/** What can be told from the entries alone, before the conversation is open. The meter needs all of them. */
export function restingStatus(
  conversation: Conversation,
  { endpoint, model }: Target,
  connections: Pick<Connections, 'isConnected'>,
): Status {
  return {
    ...IDLE_STATUS,
    connection: { connected: connections.isConnected(endpoint), model, server: serverName(endpoint) },
    title: conversation.title,
    trimmedThrough: conversation.cutOf(conversation.trim),
    lastExchange: conversation.exchanges.at(-1)?.id ?? null,
  };
}

export function statusOf(session: Session, reading: MeterReading, notices: Notice[]): Partial<Status> {
  const { conversation, queue, composer, handoff } = session;
  const { sending } = queue;
  const canRun = session.commands.isAllowed && session.isWritable;
  const waiting = conversation.queue.filter((message) => message !== sending);
  return withOneOffer({
    notices,
    meter: reading.meter,
    monthCost: session.monthCost.total ?? null,
    ...(sending && { lastExchange: sending.id }),
    busy: queue.isBusy,
    activity: activityOf(session) ?? null,
    queue: waiting.map(({ id, text, attachments }) => ({
      id,
      text: text.length > QUEUED_TEXT_LENGTH ? excerpt(text, QUEUED_TEXT_LENGTH) : text,
      attachments: attachments.map((attachment) => chipFor(attachment)),
    })),
    paused: waiting.length > 0 && queue.isPaused && !session.isRunningElsewhere,
    alert: alertOf(session, reading) ?? null,
    card: handoff.isOpen ? null : cardOf(session, reading),
    handoff: handoff.isOpen ? handoffOf(session, reading) : null,
    attachments: composer.attachments.map((attachment) => chipFor(attachment)),
    activeFile: activeFileChip(session),
    failedCommand: session.offers.failedCommand ?? null,
    canRun,
    running: session.commands.runs.map(({ id, running }) => ({ id, command: excerpt(running.command, 200) })),
    failingTests: (canRun && conversation.proposing.length > 0 && testToRerun(conversation)?.command) || null,
    ...memoryOffers(session),
  });
}

/** At most one thing asks for attention. The others wait their turn, and a tip on the model comes last. */
function withOneOffer(status: Partial<Status> & Pick<Status, 'notices'>): Partial<Status> {
  const offers = OFFERS.filter((name) => status[name]);
  const waiting = offers.slice(status.handoff && !status.permission ? 0 : 1);
  // These tell of a loss or a leak, so they never wait.
  const urgent = status.notices.filter(({ id }) => !id.startsWith(LASTING));
  const isQuiet = !status.handoff && offers.length + urgent.length === 0;
  return {
    ...status,
    ...Object.fromEntries(waiting.map((name) => [name, null])),
    notices: isQuiet ? status.notices.slice(0, 1) : urgent,
  };
}

function memoryOffers({
  conversation,
  permission,
  related,
  inputs,
  queue,
  isAtRest,
}: Session): Partial<Status> {
  const { offer } = related;
  const note =
    isAtRest && inputs.settings()['history.persist']
      ? noteOffer(conversation, inputs.current().notes ?? [])
      : undefined;
  const isOffered =
    offer && !permission.isAsking && !permission.isGiven && !conversation.reach.attached.has(offer.id);
  return {
    permission: permission.isAsking
      ? { server: serverName((queue.run?.target ?? inputs.target).endpoint) }
      : null,
    related: isOffered ? { title: offer.title || UNTITLED, day: dayOf(offer.at, Date.now()) } : null,
    noteOffer: note ? { text: note.text, replaces: note.replaces?.text } : null,
  };
}

function activeFileChip({ offers, composer }: Session): Status['activeFile'] {
  const shown = offers.shown(composer.attachments);
  if (!shown) return null;
  const remark = shown.isNameOnly ? 'name only' : shown.isKnown && 'already sent';
  return { ...chipFor(shown.attachment), ...(remark && { remark }) };
}

function activityOf({ queue, handoff, conversation, lookUpProgress }: Session): string | undefined {
  if (queue.waitsForOtherWindow) return 'Waiting for a reply in another window to end.';
  if (handoff.isOpen && conversation.queue.length > 0)
    return 'Waiting messages go when you start or cancel the handoff.';
  return lookUpProgress ?? queue.run?.activity;
}

/** An objection stands beside a failure, and never hides it or its Retry. */
function alertOf(session: Session, reading: MeterReading): Alert | undefined {
  const { alertText } = session;
  const failure = failureAlert(session, reading);
  if (!alertText) return failure;
  if (failure) return { ...failure, text: `${alertText}\n\n${failure.text}` };
  return { text: alertText, buttons: [], ...(session.isAlertRemark && { isRemark: true }) };
}

function failureAlert(session: Session, { overflow }: MeterReading): Alert | undefined {
  const last = session.conversation.exchanges.at(-1);
  if (!last || last.leftOut || session.queue.isBusy || session.isRunningElsewhere || session.handoff.isOpen)
    return undefined;
  const { outcome, at = 0 } = last.rounds.at(-1)?.end ?? {};
  // The message itself still says that it was not answered, and has Retry.
  if (outcome?.kind === 'failed' && session.inputs.wasConnectedSince(at)) return undefined;
  if (outcome?.kind === 'failed')
    return alertFor({ ...outcome.failure, detail: overflow ?? outcome.failure.detail });
  return session.isInterrupted ? INTERRUPTED : undefined;
}

function handoffOf(session: Session, reading: MeterReading): Status['handoff'] {
  const { isWriting, purpose, turnsLeftOutSince: turns } = session.handoff;
  const leftOut = `${turns.length === 1 ? 'turn' : 'turns'} ${turns.join(', ')}`;
  return {
    writing: isWriting,
    remarks: handoffRemarks(session, reading),
    purpose,
    lookup:
      session.inputs.settings()['memory.scope'] === 'conversation' ? null : session.handoff.allowsLookup,
    ...(turns.length > 0 && {
      warning: `You left out ${leftOut} after this brief was written, so it may still hold that text. Choose Rewrite, or edit it.`,
    }),
  };
}

function handoffRemarks({ handoff }: Session, { pinCount, pinTokens, meter }: MeterReading): string[] {
  const remarks = handoff.failure ? [handoff.failure] : [];
  if (pinCount === 0) return remarks;
  const share = pinTokens / meter.budget;
  const weight =
    share < HEAVY_PINS
      ? ''
      : ` That is ${Math.round(share * 100)}% of the budget, so a restart frees little room. Unpin what you no longer need.`;
  return [
    ...remarks,
    `${plural(pinCount, 'pin')} will go along word for word: about ${roughly(pinTokens)} tokens.${weight}`,
  ];
}
