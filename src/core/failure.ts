/** The ways in which a request can fail, as values. */
import * as v from 'valibot';

export const failureSchema = v.object({
  kind: v.picklist([
    // Passing faults: the same request may work later.
    'rate-limit',
    'overloaded',
    'server',
    'cut',
    'silent',
    // The user has to change something.
    'not-connected',
    'auth',
    'billing',
    'permission',
    'not-found',
    'spend-limit',
    'network',
    'certificate',
    'redirect',
    'not-messages-api',
    'invalid',
    'over-budget',
    'endless',
    // Cairn can mend the request and send it again.
    'too-long',
    'signature',
    'image',
    'cache-refused',
    'tools-refused',
    'effort-refused',
  ]),
  /** The server's or the system's own words. Shown to the user, never logged: it may quote a message. */
  detail: v.string(),
  status: v.optional(v.number()),
  retryAfterMs: v.optional(v.number()),
  /** When the server names it: the most tokens (`too-long`) or images (`image`) that it takes. */
  limit: v.optional(v.number()),
  /** For `too-long`: the request asked for too long a reply, and one of this many tokens should be taken. */
  maxOutput: v.optional(v.number()),
  /** For `image`: the request holds more images than the server takes. */
  tooMany: v.optional(v.boolean()),
  /** For `image`: this model takes no images at all. */
  unsupported: v.optional(v.boolean()),
  /** For `auth` and `permission`: the request carried no key. */
  keyless: v.optional(v.boolean()),
  /** The refusal is not the API's: it came from a proxy, a firewall or a sign-in page on the way. */
  intercepted: v.optional(v.boolean()),
  /** The key works only with a workspace's id, and the request had none or a wrong one. */
  needsWorkspace: v.optional(v.boolean()),
  /** Absent for a Messages server. */
  provider: v.optional(v.string()),
});

export type Failure = v.InferOutput<typeof failureSchema>;

export function isTransient(failure: Failure): boolean {
  return ['rate-limit', 'overloaded', 'server', 'cut', 'silent'].includes(failure.kind);
}
