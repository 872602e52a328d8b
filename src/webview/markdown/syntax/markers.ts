/** Moves the marker of a task (`- [x]`) or a callout (`> [!NOTE]`) from the text to its container. */
import type { StateCore } from 'markdown-it';

const TASK = /^\[([ x])\]\s+/i;
const CALLOUT = /^\[!(note|tip|important|warning|caution)\](?:\s+|$)/i;

export function takeMarkers({ tokens }: StateCore): void {
  tokens.forEach((container, index) => {
    const isItem = container.type === 'list_item_open';
    if (!isItem && container.type !== 'blockquote_open') return;
    const text = tokens[index + 1]?.type === 'paragraph_open' ? tokens[index + 2] : undefined;
    const marker = text && (isItem ? TASK : CALLOUT).exec(text.content);
    if (!text || !marker?.[1]) return;
    container.attrSet('marker', marker[1].toLowerCase());
    text.content = text.content.slice(marker[0].length);
  });
}
