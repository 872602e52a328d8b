/**
 * What a conversation began with, as exchanges of turn 0 that can be searched and quoted: its pins, and the lines
 * of its brief. Each line has an id of its own, since Delete takes lines out of a brief and would move the others.
 */
import type { Conversation } from '../conversation/conversation';
import type { Attachment, EntryOf } from '../conversation/entries';
import { type Exchange, newExchange } from '../conversation/exchange';
import { linesByFingerprint } from '../fingerprint';

const LINE_MARK = ' line ';

/**
 * All but the lines that the user typed are copies from the conversation before. Where that one is open, the
 * copies must stay out: they would crowd out their originals, and bring back what was left out or cleared there.
 */
export function openingExchanges(
  { handoff, carried }: Conversation,
  { withCopies }: { withCopies: boolean },
): Exchange[] {
  if (!handoff) return [];
  const lines = [...linesByFingerprint(handoff.text)]
    .filter(([fingerprint]) => withCopies || handoff.typed?.includes(fingerprint))
    .map(([fingerprint, line]) => turnZero(handoff, handoff.id + LINE_MARK + fingerprint, line, []));
  const pins = withCopies ? [...carried.values()] : [];
  return [...lines, ...pins.map(({ id, text, attachments }) => turnZero(handoff, id, text, attachments))];
}

/** The entry that holds what a quote's `message` names. */
export function entryIdOf(message: string): string {
  return message.split(LINE_MARK)[0] ?? message;
}

function turnZero(
  { at, date = '' }: EntryOf<'handoff'>,
  id: string,
  text: string,
  attachments: Attachment[],
): Exchange {
  return newExchange({ type: 'message', id, at, text, attachments }, { date, applied: [] }, 0);
}
