/** Text exactly as it is. Long text is drawn in pieces, and only the pieces on screen are laid out. */
import type { ComponentChildren, VNode } from 'preact';
import { characterBoundary } from '../../core/text';

export const LONG_TEXT = 40_000;
const PIECE_LENGTH = 8_000;

export function PlainText(props: { text: string; class?: string }): VNode {
  return <div class={`plain ${props.class ?? ''}`}>{inPieces(props.text)}</div>;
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
