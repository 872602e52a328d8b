/** The user's say in what is sent: trimming on demand, taking back, taking up new project instructions. */
import { type Circumstances, nextExchange, type Plan, planRequest } from '../core/context/plan';
import type { TrimDemand } from '../core/context/trim';
import type { Conversation } from '../core/conversation/conversation';
import type { Services } from './services';
import type { Thread } from './thread';
import type { Outgoing } from './vetting';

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
  const circumstances = await surroundings.refresh();
  if (thread.queue.isBusy || thread.isRunningElsewhere)
    return thread.object('A trim has to wait until the reply has ended.');
  const plan = planNext(thread.conversation, { text: '', attachments: [] }, circumstances, { cause: 'user' });
  const trim = plan.entries.find((entry) => entry.type === 'trim');
  thread.object(
    trim ? undefined : (plan.overflow ?? 'There is nothing to trim: the newest exchange always stays.'),
  );
  if (trim) await thread.recorder.record(trim);
}

/** Gives the text that goes back into the box. */
export async function takeBack(thread: Thread): Promise<string | undefined> {
  if (thread.queue.run) await thread.queue.stop();
  const last = thread.conversation.exchanges.at(-1);
  if (!last) return undefined;
  await thread.recorder.record({ type: 'leave-out', message: last.id, on: true });
  for (const attachment of last.message.attachments) {
    if (!thread.composer.attachments.includes(attachment)) thread.composer.attach(attachment);
  }
  return last.message.text;
}

export async function updateProject(thread: Thread, { surroundings }: Services): Promise<void> {
  await surroundings.readProject();
  const withdrawn = { name: thread.conversation.project?.name ?? '', text: '', cut: false };
  await thread.recorder.record({ type: 'project', ...(surroundings.project ?? withdrawn) });
}
