/** Lets a test hold a reply at a known place, and go on when it has seen what it waits for. */

/** `at` and `after` name a place as in reply.mjs. */
export function createGate(at = 'text', after = undefined) {
  const gate = { at, after };
  gate.reached = new Promise((resolve) => (gate.reach = resolve));
  gate.released = new Promise((resolve) => (gate.release = resolve));
  return gate;
}
