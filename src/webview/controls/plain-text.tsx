/** Text exactly as it is. Long text is drawn in pieces, and only the pieces on screen are laid out. */
import type { ComponentChildren, VNode } from 'preact';
import { characterBoundary } from '../../core/text';
import { Icon } from './buttons';
import { FOLDED_LINES, splitAtPastes, type MessagePart } from '../markdown/pastes';

export const LONG_TEXT = 40_000;
const PIECE_LENGTH = 8_000;

/** Without a `class` to give it one look, the text is prose in which logs and code are set apart. */
export function PlainText({ text, class: look }: { text: string; class?: string }): VNode {
  return (
    <div class={`plain ${look ?? ''}`} dir="auto">
      {look ? inPieces(text) : splitAtPastes(text).map(drawPassage)}
    </div>
  );
}

function drawPassage({ text, pastedLines }: MessagePart): ComponentChildren {
  if (!pastedLines) return inPieces(text);
  const block = (
    <pre class="pasted monospace" dir="ltr" tabIndex={0}>
      {inPieces(text)}
    </pre>
  );
  if (pastedLines < FOLDED_LINES) return block;
  // The style shows the title, so that Find and a selection meet only what was typed.
  const title = `${pastedLines} lines · ${/^(?!\s*(?:```|~~~)).*\S/m.exec(text.slice(0, 200))?.[0].trim() ?? ''}`;
  return (
    <details class="fold" dir="ltr">
      <summary aria-label={title}>
        <Icon name="chevron" />
        <span class="clipped paste-title" data-title={title} />
      </summary>
      {block}
    </details>
  );
}

export function inPieces(text: string): ComponentChildren {
  if (text.length <= LONG_TEXT) return text;
  const pieces: VNode[] = [];
  for (let start = 0; start < text.length;) {
    const end = pieceEnd(text, start);
    pieces.push(<span class="piece">{text.slice(start, end)}</span>);
    start = end;
  }
  return pieces;
}

function pieceEnd(text: string, start: number): number {
  const limit = start + PIECE_LENGTH;
  if (limit >= text.length) return text.length;
  const lastBreak = text.slice(start, limit).lastIndexOf('\n');
  return lastBreak >= 0 ? start + lastBreak + 1 : characterBoundary(text, limit);
}
