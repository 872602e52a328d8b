/** A conversation's tool calls may come from any provider, and each has rules of its own for their ids. */
import { fingerprint } from '../../core/fingerprint';

/** OpenAI's limit, which also holds for its models in the editor. */
const LONGEST_ID = 40;

export function shortCallId(id: string): string {
  return id.length <= LONGEST_ID ? id : `call_${fingerprint(id)}`;
}

export function nineCharacterCallId(id: string): string {
  return /^[a-z\d]{9}$/i.test(id) ? id : fingerprint(id).padStart(9, '0').slice(-9);
}
