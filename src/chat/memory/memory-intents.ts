/** The page's intents on notes, sources and what the conversation can look up. */
import { replyText } from '../../core/conversation/exchange';
import { limitsFor } from '../../core/prompt/tokens/limits';
import { excerpt } from '../../core/text';
import type { Session } from '../session/session';
import type { Handlers } from '../view/intents';
import type { View } from '../view/view';
import { takeBackReach } from './attach-chat';
import type { Notes } from './notes';

/** A note is short, so the box begins with only the start of a long message. */
export const NOTE_START_LENGTH = 400;

export function budgetOf({ inputs }: Session): number {
  const { settings, model } = inputs.current();
  return limitsFor(settings, model).budget;
}

export function memoryHandlers(
  view: View,
  notes: Notes,
): Pick<Handlers, 'remember' | 'take-back-reach' | 'open-source'> {
  return {
    remember: async ({ id, speaker, selection }, session) => {
      const exchange = session.conversation.exchange(id);
      if (!exchange) return;
      const text = selection || (speaker === 'user' ? exchange.message.text : replyText(exchange));
      await notes.edit(
        { text: excerpt(text, NOTE_START_LENGTH), conversation: session.id, message: id },
        budgetOf(session),
      );
    },
    'take-back-reach': ({ to }, session) => takeBackReach(session, to),
    'open-source': ({ from, id }, session) => view.open(from ?? session.id, id),
  };
}
