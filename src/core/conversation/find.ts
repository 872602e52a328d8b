/** Finding literal text in a conversation, in any letter case and with or without accents. */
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
const ACCENT = String.raw`[\u0300-\u036f]`;
const LETTER = new RegExp(String.raw`(?=[\0-\u1fff])[\p{Lu}\p{Ll}]${ACCENT}*`, 'gu');
const FORMS = new Map<string, string>();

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
  const source = query.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(LETTER, (letter) => {
    const plain = plainOf(letter);
    return `[${letter.charAt(0)}${plain}${accentedForms().get(plain) ?? ''}]${ACCENT}*`;
  });
  return new RegExp(source, 'iu');
}

function plainOf(letter: string): string {
  return letter.normalize('NFD').charAt(0).toLowerCase();
}

/** The pattern lists them, since folding the text would move the offsets of its matches. */
function accentedForms(): Map<string, string> {
  if (FORMS.size > 0) return FORMS;
  for (let code = 0xc0; code < 0x2000; code++) {
    const letter = String.fromCharCode(code);
    if (letter.normalize('NFD') !== letter)
      FORMS.set(plainOf(letter), (FORMS.get(plainOf(letter)) ?? '') + letter);
  }
  return FORMS;
}

function textsOf(item: TimelineItem): string[] {
  if (item.type === 'exchange') return [item.message.text, replyText(item)];
  if (item.type === 'milestone') return [item.label];
  return 'text' in item ? [item.text] : [];
}
