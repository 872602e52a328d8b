/**
 * A journal says much twice: a reply's end repeats its fragments, and each entry repeats its message's id.
 * Here a string is replaced only by an equal one, so no entry changes, and memory holds the text once.
 */
import type { Entry, EntryOf } from '../core/conversation/entries';

/** Gives a function that takes a journal's entries in order. */
export function stringSharer(): (entry: Entry) => void {
  let message = '';
  let reply = '';
  let fragments: EntryOf<'fragment'>[] = [];
  return (entry) => {
    if ('message' in entry && entry.message === message) entry.message = message;
    if ('reply' in entry && entry.reply === reply) entry.reply = reply;
    if (entry.type === 'message') message = entry.id;
    else if (entry.type === 'reply') reply = entry.id;
    else if (entry.type === 'fragment') fragments.push(entry);
    else if (entry.type === 'reply-end') {
      shareText(fragments, entry);
      fragments = [];
    }
  };
}

/** V8 keeps a slice as a pointer into the whole. */
function shareText(fragments: EntryOf<'fragment'>[], { blocks }: EntryOf<'reply-end'>): void {
  for (const block of blocks) {
    const whole = block.type === 'text' ? block.text : block.type === 'thinking' ? block.thinking : '';
    let at = 0;
    for (const fragment of fragments) {
      const part = whole.slice(at, at + fragment.text.length);
      if (fragment.kind !== block.type || part !== fragment.text) continue;
      fragment.text = part;
      at += part.length;
    }
  }
}
