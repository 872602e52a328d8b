/** Cutting a long text into pieces that can be masked one at a time, each with a short lead-in. */
import { characterBoundary } from '../text';

/** Masking this much takes about as long as the editor may be kept waiting. */
export const PIECE_LENGTH = 128 * 1024;
/** More characters than the largest private key has. */
const KEY_LENGTH = 32 * 1024;

/** Near the end of `text`, and not inside a private key. */
export function endOfPiece(text: string): number {
  const end = breakBefore(text, text.length - 1);
  const opening = text.lastIndexOf('-----BEGIN ', end);
  const isOpen = opening > end - KEY_LENGTH && !text.slice(opening, end).includes('-----END ');
  return isOpen ? breakBefore(text, opening) : end;
}

/** After a line if one ends nearby, else where no token or password is likely to be split. */
function breakBefore(text: string, limit: number): number {
  for (const separator of ['\n', ';', ',', ' ']) {
    const at = text.lastIndexOf(separator, limit - 1);
    if (at > limit - KEY_LENGTH) return at + 1;
  }
  return characterBoundary(text, limit);
}
