/** The page's intents on notes, sources and what the conversation can look up. */
import { noteOffer } from '../../../core/advice/note-offer';
import { replyText } from '../../../core/conversation/exchange';
import { WHOLE_WORKSPACE } from '../../../core/conversation/reach';
import { limitsFor } from '../../../core/model/tokens/limits';
import { excerpt } from '../../../core/text';
import { ALWAYS_ALLOWED } from '../../../protocol/history';
import type { Store } from '../../ports/store';
import type { Session } from '../../session/session';
import type { Handlers } from './intents';
import type { View } from '../view';
import type { Access } from '../../memory/access';
import { attachChat, takeBackReach } from '../../session/attach-chat';
import type { Notes } from '../../memory/notes';

/** A note is short, so the box begins with only the start of a long message. */
export const NOTE_START_LENGTH = 400;

const SAVED = 'Saved as a note, which every conversation of this workspace is sent.';

export function budgetOf({ inputs }: Session): number {
  const { settings, model } = inputs.current();
  return limitsFor(settings, model).budget;
}

/** Lets the user edit the note, and confirms it. Gives whether it was saved. */
export async function remember(
  notes: Notes,
  start: Parameters<Notes['edit']>[0],
  session: Session,
): Promise<boolean> {
  const isSaved = await notes.edit(start, budgetOf(session));
  if (isSaved) session.showRemark(SAVED);
  return isSaved;
}

export function memoryHandlers(
  view: View,
  { notes, access, store }: { notes: Notes; access: Access; store: Pick<Store, 'reader'> },
): Pick<
  Handlers,
  'remember' | 'take-back-reach' | 'open-source' | 'back' | 'permission' | 'related' | 'note-offer'
> {
  return {
    remember: async ({ id, speaker, selection }, session) => {
      const exchange = session.conversation.exchange(id);
      if (!exchange) return;
      const text = selection || (speaker === 'user' ? exchange.message.text : replyText(exchange));
      await remember(
        notes,
        { text: excerpt(text, NOTE_START_LENGTH), conversation: session.id, message: id },
        session,
      );
    },
    'note-offer': async ({ answer }, session) => {
      const offer = noteOffer(session.conversation, notes.all);
      if (!offer) return;
      const { text, message, replaces } = offer;
      if (answer === 'dismiss')
        return session.recorder.record({ type: 'answer', suggestion: message, answer: 'not-now' });
      const id = answer === 'replace' ? replaces?.id : undefined;
      const { isSaved, problem } = await notes.save(
        { id, text, conversation: session.id, message },
        budgetOf(session),
      );
      if (isSaved) session.showRemark(SAVED);
      else session.showAlert(problem);
    },
    permission: ({ answer }, { permission }) =>
      answer === 'no' ? permission.end() : permission.allow(answer),
    related: async ({ answer }, session) => {
      const { offer } = session.related;
      session.related.dismiss();
      if (offer && answer === 'attach')
        await session.composer.inOrder(() => attachChat(session, offer.id, store));
    },
    'take-back-reach': async ({ to }, session) => {
      const isWhole = to === ALWAYS_ALLOWED || to === WHOLE_WORKSPACE;
      if (isWhole && access.grantedAt !== undefined) await access.set(undefined);
      await takeBackReach(session, isWhole ? WHOLE_WORKSPACE : to);
    },
    'open-source': ({ from, id, at }, session) => view.visit(from ?? session.id, id, at),
    back: () => view.goBack(),
  };
}
