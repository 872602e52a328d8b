/** Names a block within its reply, alike in the host and in the panel. */
import { fingerprint } from '../../fingerprint';

/** White space does not count, since a margin can be read in two ways. */
export function blockKey(code: string): string {
  return fingerprint(code.replace(/\s+/g, ' ').trim());
}
