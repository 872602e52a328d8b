/** Retry and Try again. */
import type { Session } from './session';

export function redoLast(session: Session, how: 'retry' | 'again'): void {
  if (session.handoff.isOpen) return session.showAlert('Start or cancel the handoff first.');
  session.showAlert(undefined);
  session.queue.redoLast(how);
}

/** A conversation is linear, so an earlier message that failed is asked anew at the end. */
export async function retry(session: Session, id: string): Promise<void> {
  const { conversation, queue } = session;
  const exchange = conversation.exchange(id);
  if (!exchange) return;
  if (exchange === conversation.exchanges.at(-1)) return redoLast(session, 'retry');
  const { text, attachments, alone } = exchange.message;
  await queue.send({ type: 'message', text, attachments, ...(alone && { alone }) });
}
