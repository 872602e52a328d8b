/** The user's say in what is sent: trimming on demand, taking back, taking up new project instructions. */
import { type Circumstances, nextExchange, type Plan, planRequest } from '../../core/prompt/plan';
import type { TrimDemand } from '../../core/trim/trim';
import type { Conversation } from '../../core/conversation/conversation';
import type { Services } from '../services';
import type { Thread } from './session';
import type { Outgoing } from './send-checks';

/** The request that would leave next: for the oldest waiting message, else for `draft`. */
export function planNext(
  conversation: Conversation,
  draft: Outgoing,
  circumstances: Circumstances,
  demand?: TrimDemand,
): Plan {
  const exchange = nextExchange(conversation, conversation.queue[0] ?? draft, circumstances.today);
  return planRequest(conversation, exchange, circumstances, demand);
}

export async function trimNow(thread: Thread, { surroundings }: Services): Promise<void> {
  const circumstances = surroundings.current();
  if (thread.queue.isBusy || thread.isRunningElsewhere)
    return thread.object('A trim has to wait until the reply has ended.');
  const plan = planNext(thread.conversation, { text: '', attachments: [] }, circumstances, { cause: 'user' });
  const trim = plan.entries.find((entry) => entry.type === 'trim');
  thread.object(
    trim ? undefined : (plan.overflow ?? 'There is nothing to trim: the newest exchange always stays.'),
  );
  if (trim) await thread.recorder.record(trim);
}

/** A reply that is under way would send the message again with its next round. */
export async function leaveOut(thread: Thread, message: string, on: boolean): Promise<void> {
  if (on) await thread.queue.stopReplyTo(message);
  await thread.recorder.record({ type: 'leave-out', message, on });
}

/** Gives the text that goes back into the box. */
export async function takeBack(thread: Thread): Promise<string | undefined> {
  const last = thread.conversation.exchanges.at(-1);
  if (!last) return undefined;
  await leaveOut(thread, last.id, true);
  for (const attachment of last.message.attachments) {
    if (!thread.composer.attachments.includes(attachment)) thread.composer.attach(attachment);
  }
  return thread.composer.text.includes(last.message.text) ? undefined : last.message.text;
}

export async function updateProject(thread: Thread, { surroundings }: Services): Promise<void> {
  await surroundings.readProject();
  const withdrawn = { name: thread.conversation.project?.name ?? '', text: '', cut: false };
  await thread.recorder.record({ type: 'project', ...(surroundings.project ?? withdrawn) });
}
