/** Finds out whether a server will chat, by sending it a tiny message. Only that route can tell. */
import type { ModelInfo } from '../../core/model/api';
import type { Failure } from '../../core/failure';
import type { ModelServer } from '../ports/model-server';

/** The least that gateways to other makers' models accept. */
const TEST_REPLY_TOKENS = 16;

/** A server may take a message and refuse the same with tools. */
const TEST_TOOL = {
  name: 'look_up',
  description: 'Not needed for this test.',
  input_schema: { type: 'object', properties: { query: { type: 'string' } } },
};

/** With these, a second request would only fail the same way. */
const UNREACHABLE: Failure['kind'][] = ['network', 'certificate'];

export interface ServerCheck {
  /** Empty if the server lists none. */
  models: ModelInfo[];
  /** Absent if the model answered. */
  failure?: Failure;
}

export async function checkServer(
  server: ModelServer,
  model: string,
  signal: AbortSignal,
): Promise<ServerCheck> {
  const listing = await server.listModels(signal);
  if (!listing.ok && UNREACHABLE.includes(listing.failure.kind))
    return { models: [], failure: listing.failure };
  const failure = await sendTestMessage(server, model, signal);
  if (listing.ok) return { models: listing.value, failure };
  // A server may look for the model before it looks at the key.
  const hidesKeyFault = failure && isAboutModel(failure, model) && listing.failure.kind === 'auth';
  return { models: [], failure: hidesKeyFault ? listing.failure : failure };
}

/** Gives the failure, if there is one. */
export async function sendTestMessage(
  server: ModelServer,
  model: string,
  signal: AbortSignal,
  tools = [TEST_TOOL],
): Promise<Failure | undefined> {
  const { outcome } = await server.stream(
    {
      model,
      maxOutput: TEST_REPLY_TOKENS,
      system: 'This is a connection test.',
      tools,
      messages: [{ role: 'user', content: [{ type: 'text', text: 'Say OK.' }] }],
    },
    () => undefined,
    signal,
  );
  if (outcome.kind !== 'failed') return undefined;
  const { failure } = outcome;
  // The chat does without them too.
  if (failure.kind === 'tools-refused' && tools.length > 0) return sendTestMessage(server, model, signal, []);
  const lacksRoute = failure.kind === 'not-found' && !failure.needsWorkspace && !isAboutModel(failure, model);
  return lacksRoute ? { ...failure, kind: 'not-messages-api' } : failure;
}

/** Whether another model might work. Gateways refuse an unknown model with almost any status. */
export function isAboutModel(failure: Failure, model: string): boolean {
  const { kind, detail } = failure;
  if (isAboutAccess(failure) || kind === 'not-messages-api' || UNREACHABLE.includes(kind)) return false;
  return detail.includes(model) || (kind !== 'auth' && /\b(model|deployment)/i.test(detail));
}

/** Whether every model would fail the same way. */
export function isAboutAccess({ needsWorkspace, intercepted, keyless }: Failure): boolean {
  return Boolean(needsWorkspace || intercepted || keyless);
}
