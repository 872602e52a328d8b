/** A conversation as one text, to be pasted into another tool. */
import type { Conversation } from '../conversation/conversation';
import type { Attachment } from '../conversation/entries';
import { isInContext, replyText } from '../conversation/exchange';
import { maskedExchange } from '../conversation/masked';
import { pinsOf } from '../prompt/pins';
import { maskSecrets } from '../secrets/secrets';
import { fenced } from './markdown/literal';

/** With no history, the draft alone. */
export function asPrompt(conversation: Conversation, draft: string): string {
  const history: string[] = [];
  if (conversation.handoff) history.push(`Summary of an earlier conversation: ${conversation.handoff.text}`);
  for (const pin of conversation.carried.values()) {
    history.push(`Pinned ${pin.speaker === 'user' ? 'message' : 'answer'}: ${withAttachments(pin)}`);
  }
  for (const [index, exchange] of conversation.exchanges.filter(isInContext).map(maskedExchange).entries()) {
    const answer = replyText(exchange) || '(no answer)';
    history.push(`Q${index + 1}: ${withAttachments(exchange.message)}\nA${index + 1}: ${answer}`);
  }
  if (history.length === 0) return draft;
  return `Previous conversation:\n${history.join('\n\n')}\n\nCurrent question:\n${draft}`;
}

function withAttachments({ text, attachments }: { text: string; attachments: Attachment[] }): string {
  const attached = attachments.map((each) =>
    each.kind === 'text' ? `[Attached: ${each.name}]\n${fenced(each.text)}` : `[Image: ${each.name}]`,
  );
  return [text, ...attached].filter(Boolean).join('\n');
}

/** A handoff for another agent: the brief and the pins, masked. */
export function briefAsPrompt(conversation: Conversation, brief: string): string {
  const pins = pinsOf(conversation).map(
    (pin) => `Pinned ${pin.speaker === 'user' ? 'message' : 'answer'}: ${withAttachments(pin)}`,
  );
  return maskSecrets(
    [
      'This is a brief from my earlier conversation with another assistant. Go on from here.',
      brief,
      ...pins,
    ].join('\n\n'),
  );
}
