/** Finding literal text in a conversation, in any letter case. */
import { characterBoundary, excerpt } from '../text';
import type { Conversation, TimelineItem } from './conversation';
import { replyText } from './exchange';

export interface FoundItem {
  /** The timeline item's id. */
  id: string;
  /** The match with a little of what surrounds it. */
  snippet: string;
}

const SNIPPET = { before: 30, length: 110 };

/** One match for each item that holds `query`, oldest first. */
export function* matchesIn(conversation: Conversation, query: string): Generator<FoundItem> {
  const pattern = literalPattern(query);
  for (const item of conversation.timeline) {
    for (const text of textsOf(item)) {
      const index = text.search(pattern);
      if (index < 0) continue;
      const start = characterBoundary(text, Math.max(0, index - SNIPPET.before));
      yield { id: item.id, snippet: (start > 0 ? '…' : '') + excerpt(text.slice(start), SNIPPET.length) };
      break;
    }
  }
}

export function literalPattern(query: string): RegExp {
  return new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'iu');
}

function textsOf(item: TimelineItem): string[] {
  if (item.type === 'exchange') return [item.message.text, replyText(item)];
  if (item.type === 'milestone') return [item.label];
  return 'text' in item ? [item.text] : [];
}
