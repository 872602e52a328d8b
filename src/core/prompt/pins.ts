/** The pins that are sent, with their sizes. */
import type { Conversation } from '../conversation/conversation';
import type { EntryOf } from '../conversation/entries';
import { isInContext, replyText } from '../conversation/exchange';
import { maskedExchange } from '../conversation/masked';
import { attachmentSize, type Size, textSize, totalSize } from '../model/tokens/size';

export type Pin = Pick<EntryOf<'carried'>, 'origin' | 'speaker' | 'text' | 'attachments'> & {
  /** Absent for a carried pin. */
  turn?: number;
};

/** Oldest first. */
export function pinsOf(conversation: Conversation): Pin[] {
  const pins: Pin[] = [...conversation.carried.values()].map((pin) => ({ ...pin, origin: pin.id }));
  const exchanges = [...conversation.pinned].filter(isInContext).sort((one, other) => one.turn - other.turn);
  for (const exchange of exchanges.map(maskedExchange)) {
    const { id: origin, turn, message, pinned } = exchange;
    const { text, attachments } = message;
    const reply = replyText(exchange);
    if (pinned.user) pins.push({ origin, turn, speaker: 'user', text, attachments });
    if (pinned.assistant && reply)
      pins.push({ origin, turn, speaker: 'assistant', text: reply, attachments: [] });
  }
  return pins;
}

export function messageSize({ text, attachments }: Pick<Pin, 'text' | 'attachments'>): Size {
  return totalSize([textSize(text), ...attachments.map(attachmentSize)]);
}
