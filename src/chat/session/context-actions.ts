/** The user's say in what is sent: trimming on demand, taking back, taking up new project instructions. */
import { nextExchange, type Plan } from '../../core/trim/plan';
import type { RequestInputs } from '../../core/prompt/request-inputs';
import type { TrimDemand } from '../../core/trim/trim';
import type { Conversation } from '../../core/conversation/conversation';
import type { Exchange } from '../../core/conversation/exchange';
import { isOffered } from './offers';
import type { Session } from './session';
import type { Outgoing } from '../recording/send-checks';

/** The exchange that would begin next: with the oldest waiting message, else with `draft`. */
export function exchangeAfter(
  conversation: Conversation,
  draft: Outgoing,
  { today }: RequestInputs,
): Exchange {
  return nextExchange(conversation, conversation.queue[0] ?? draft, today);
}

export function planNext(session: Session, draft: Outgoing, demand?: TrimDemand): Promise<Plan> {
  const inputs = session.inputs.current();
  return session.plan(exchangeAfter(session.conversation, draft, inputs), inputs, demand);
}

export async function trimNow(session: Session): Promise<void> {
  if (session.queue.isBusy || session.isRunningElsewhere)
    return session.showAlert('A trim has to wait until the reply has ended.');
  const plan = await planNext(session, { text: '', attachments: [] }, { cause: 'user' });
  const trim = plan.entries.find((entry) => entry.type === 'trim');
  if (!trim && !plan.overflow)
    return session.showRemark('There is nothing to trim: the newest exchange always stays.');
  session.showAlert(trim ? undefined : plan.overflow);
  if (trim) await session.recorder.record(trim);
}

/** A reply that is under way would send the message again with its next round. */
export async function leaveOut(session: Session, message: string, on: boolean): Promise<void> {
  if (on) await session.queue.stopReplyTo(message);
  await session.recorder.record({ type: 'leave-out', message, on });
}

/** Gives the text that goes back into the box. */
export async function takeBack(session: Session): Promise<string | undefined> {
  const last = session.conversation.exchanges.at(-1);
  if (!last) return undefined;
  await leaveOut(session, last.id, true);
  for (const attachment of last.message.attachments) {
    if (!isOffered(attachment) && !session.composer.attachments.includes(attachment))
      session.composer.attach(attachment, true);
  }
  return session.composer.text.includes(last.message.text) ? undefined : last.message.text;
}

export async function updateProject(session: Session): Promise<void> {
  await session.inputs.readProject();
  const withdrawn = { name: session.conversation.project?.name ?? '', text: '', cut: false };
  await session.recorder.record({ type: 'project', ...(session.inputs.project ?? withdrawn) });
}
