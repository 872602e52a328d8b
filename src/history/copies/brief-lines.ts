/** The lines of a brief, as choices of what to erase. */
import { fingerprint } from '../../core/fingerprint';
import type { Likeness } from './likeness';

export interface ErasureChoice {
  name: string;
  title: string;
  kind: 'brief' | 'drafted-brief' | 'draft' | 'title' | 'pin' | 'cancelled' | 'replaced' | 'note';
  text: string;
  /** The entries or the note that hold it. Without them it is a line. */
  ids?: string[];
  isLikely: boolean;
}

export type OfferedText = Omit<ErasureChoice, 'name' | 'title'>;

/**
 * Every line of a brief that was written from the conversation. Of any other, only those that restate the text.
 * A heading and the user's own lines are not ticked for a single word.
 */
export function briefLines(
  kind: ErasureChoice['kind'],
  text: string | undefined,
  likeness: Likeness,
  isLinked: boolean,
  typed: string[] = [],
): OfferedText[] {
  return [...new Set(text?.split('\n'))].flatMap((line) => {
    const isDrafted = isLinked && !line.startsWith('#') && !typed.includes(fingerprint(line.trim()));
    const isLikely = isDrafted ? likeness.drawsOn(line) : likeness.restates(line);
    const isShown = isLikely || (isLinked && line.trim() !== '' && !line.startsWith('#'));
    return isShown ? { kind, text: line, isLikely } : [];
  });
}
