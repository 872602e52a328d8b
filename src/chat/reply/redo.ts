/** Retry and Try again. */
import type { Thread } from '../session/session';

export function redoLast(thread: Thread, how: 'retry' | 'again'): void {
  if (thread.handoff.isOpen) return thread.object('Start or cancel the handoff first.');
  thread.object(undefined);
  thread.queue.redoLast(how);
}

/** A conversation is linear, so an earlier message that failed is asked anew at the end. */
export async function retry(thread: Thread, id: string): Promise<void> {
  const { conversation, queue } = thread;
  const exchange = conversation.exchange(id);
  if (!exchange) return;
  if (exchange === conversation.exchanges.at(-1)) return redoLast(thread, 'retry');
  const { text, attachments, alone } = exchange.message;
  await queue.send({ type: 'message', text, attachments, ...(alone && { alone }) });
}
