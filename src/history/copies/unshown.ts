/** Text that a conversation stores and no longer shows, so that Delete is the only way to it. */
import type { Conversation } from '../../core/conversation/conversation';
import type { Entry } from '../../core/conversation/entries';
import { standingRounds } from '../../core/conversation/exchange';
import type { OfferedText } from './brief-lines';
import type { Likeness } from './likeness';

/** They have no effect, and would come back if the present title were erased. */
export function supersededTitles({ entries }: Conversation): string[] {
  return entries.flatMap(({ type, id }) => (type === 'title' ? id : [])).slice(0, -1);
}

/** Cancelled messages, and the replies that Try again replaced in other exchanges than `deleted`. */
export function unshownTexts(conversation: Conversation, deleted: string, likeness: Likeness): OfferedText[] {
  const texts: OfferedText[] = [];
  const replaced = new Map<string, Entry[]>();
  let latest = '';
  for (const entry of conversation.entries) {
    if (entry.type === 'sent') latest = entry.message;
    if (entry.type === 'again') replaced.set(entry.message, []);
    const message = entry.type === 'cancel' ? conversation.entry(entry.message) : undefined;
    if (message?.type !== 'message' || message.id === deleted || conversation.exchange(message.id)) continue;
    const text = message.text || message.attachments.map(({ name }) => name).join(', ');
    texts.push({
      kind: 'cancelled',
      text,
      ids: [message.id],
      isLikely: latest === deleted || likeness.drawsOn(text),
    });
  }
  replaced.delete(deleted);
  for (const entry of conversation.entries)
    if ('message' in entry && isOfReplacedReply(entry, conversation))
      replaced.get(entry.message)?.push(entry);
  for (const entries of replaced.values()) {
    const text = entries.flatMap(textsOf).join(' ');
    if (text) texts.push({ kind: 'replaced', text, ids: entries.map(({ id }) => id), isLikely: false });
  }
  return texts;
}

function isOfReplacedReply(entry: Entry & { message: string }, conversation: Conversation): boolean {
  const reply = entry.type === 'reply' ? entry.id : 'reply' in entry ? entry.reply : undefined;
  const exchange = conversation.exchange(entry.message);
  const shown = exchange ? [...exchange.rounds, ...standingRounds(exchange)] : [];
  return reply !== undefined && !shown.some(({ start }) => start.id === reply);
}

function textsOf(entry: Entry): string[] {
  return entry.type === 'reply-end'
    ? entry.blocks.flatMap((block) => (block.type === 'text' ? block.text : []))
    : [];
}
