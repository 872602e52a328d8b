/** Takes a message from the box into a conversation's queue. */
import type { Attachment } from '../../core/conversation/entries';
import { isBlank } from '../../core/text';
import type { Editor } from '../ports/editor';
import { askAboutSecrets, whyNotSendable } from '../recording/send-checks';
import type { Session } from './session';

export interface Sending {
  text: string;
  alone?: boolean;
  /** False for a message that did not come from the box. */
  withDraft?: boolean;
  /** What goes with such a message. */
  attachments?: Attachment[];
  /** The view in whose box it was typed. */
  author?: object;
  /** The user can take it back while it waits. It is then not sent, and the other way round. */
  state: 'waiting' | 'withdrawn' | 'taken';
}

/**
 * Gives the session that took the message, or undefined if it is to stay in the box. `writable` gives the one
 * to write in when `session` has been cleared or is read-only.
 */
export function sendMessage(
  session: Session,
  sending: Sending,
  editor: Pick<Editor, 'askAboutSecrets'>,
  writable: () => Promise<Session>,
): Promise<Session | undefined> {
  const { text, alone = false, withDraft = true, author } = sending;
  const { composer, inputs } = session;
  session.sendsUnderway++;
  const taking = composer.inOrder(async () => {
    const attachments = withDraft ? composer.attachments : (sending.attachments ?? []);
    if (sending.state !== 'waiting' || (isBlank(text) && attachments.length === 0)) return undefined;
    if (session.isWritable) await session.edits.follow();
    if (withDraft) await session.offers.refresh({ isSending: true });
    const all = withDraft ? session.offers.addTo(attachments) : attachments;
    const typed = { text: text.toWellFormed(), attachments: all, ...(alone && { alone }) };
    const hasImage = attachments.some(({ kind }) => kind === 'image');
    const requestInputs = hasImage ? await inputs.refresh() : inputs.current();
    const objection = whyNotSendable(typed, session.conversation, requestInputs);
    // The user may have started the server again with a larger window or another model.
    const rechecked = objection ? await inputs.recheck() : undefined;
    session.showAlert(rechecked && whyNotSendable(typed, session.conversation, rechecked));
    const message = session.alertText ? undefined : await askAboutSecrets(typed, editor);
    if (!message) return undefined;

    const target = session.isWritable ? session : await writable();
    return target.exclusively(async () => {
      if (sending.state !== 'waiting') return undefined;
      sending.state = 'taken';
      await target.queue.send({ type: 'message', ...message });
      target.permission.end();
      if (!alone) void target.related.lookFor(message.text);
      // Another window may have cleared the conversation at this very moment.
      if (target.isCleared) return undefined;
      if (withDraft)
        for (const each of new Set([session, target]))
          each.composer.removeSent({ text, attachments }, author);
      return target;
    });
  });
  return taking.finally(() => session.sendsUnderway--);
}
