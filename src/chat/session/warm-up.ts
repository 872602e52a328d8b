/** Does a window's first loading while the user types, so that the first message leaves as fast as the second. */
import { findSecrets } from '../../core/secrets/secrets';
import type { Session } from './session';

let hasBegun = false;

/** Whatever fails here fails again when the message is sent, and is reported then. */
export async function warmUp({ inputs }: Session, typed: string): Promise<void> {
  if (hasBegun) return;
  hasBegun = true;
  // The engine compiles a pattern at its second use.
  for (const text of [typed, typed]) findSecrets(text);
  await (await inputs.server())?.warmUp?.().catch(() => undefined);
}
