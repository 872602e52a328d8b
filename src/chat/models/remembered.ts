/** What outlives a window: the servers that the user has connected to, and the window sizes that they gave. */
import * as v from 'valibot';
import { type Endpoint, PROVIDERS, serverId, type Target, targetId } from '../../core/endpoint';

/** The user's own state, which no workspace can write. */
export interface UserState {
  get(key: string): unknown;
  update(key: string, value: unknown): PromiseLike<void>;
}

const CONNECTIONS = 'connections';
const EARLIER = 'earlierServers';
const WINDOWS = 'contextWindows';

const text = v.optional(v.string());
const endpointSchema = v.object({
  provider: v.picklist(PROVIDERS),
  baseUrl: v.union([v.literal(''), v.pipe(v.string(), v.url())]),
  region: text,
  project: text,
  profile: text,
});
const connectionSchema = v.object({ endpoint: endpointSchema, model: v.string() });
const earlierSchema = v.object({ endpoints: v.array(endpointSchema), first: text });

export class Remembered {
  constructor(private readonly state: UserState) {}

  /** Each with the model last chosen there; the one last used first. */
  connections(): Target[] {
    return this.stored().filter((each) => v.is(connectionSchema, each));
  }

  async remember(target: Target): Promise<void> {
    await this.state.update(CONNECTIONS, [target, ...this.allBut(target.endpoint)]);
  }

  /** A conversation names its server by a fingerprint, so the address must be kept for it. */
  async keep(target: Target): Promise<void> {
    if (!this.connections().some(({ endpoint }) => serverId(endpoint) === serverId(target.endpoint)))
      await this.state.update(CONNECTIONS, [...this.stored(), target]);
  }

  async forget(endpoint: Endpoint): Promise<void> {
    await this.state.update(CONNECTIONS, this.allBut(endpoint));
    const endpoints = this.earlierEndpoints().filter((each) => serverId(each) !== serverId(endpoint));
    await this.state.update(EARLIER, { endpoints, first: this.firstServer() });
  }

  /** Every address that a conversation may be on, besides that of the settings. */
  endpoints(): Endpoint[] {
    return [...this.connections().map(({ endpoint }) => endpoint), ...this.earlierEndpoints()];
  }

  /**
   * Earlier releases kept keys by origin, and the first kept replies without their server. The servers that are
   * in use at the first start after them tell whose those are.
   */
  async noteEarlierServers(byDefault: Endpoint): Promise<void> {
    if (this.earlier()) return;
    const endpoints = [byDefault, ...this.endpoints()];
    const [first, second] = new Set(endpoints.filter((each) => each.provider === 'anthropic').map(serverId));
    await this.state.update(EARLIER, { endpoints, first: second ? undefined : first });
  }

  earlierEndpoints(): Endpoint[] {
    return this.earlier()?.endpoints ?? [];
  }

  /** The id of the server that gave the first release's replies, unless several could have. */
  firstServer(): string | undefined {
    return this.earlier()?.first;
  }

  windowOf(target: Target): number | undefined {
    const tokens = this.windows()[targetId(target)];
    return typeof tokens === 'number' ? tokens : undefined;
  }

  async setWindow(target: Target, tokens: number): Promise<void> {
    await this.state.update(WINDOWS, { ...this.windows(), [targetId(target)]: tokens });
  }

  /** What a newer Cairn stored is kept. */
  private allBut(endpoint: Endpoint): unknown[] {
    return this.stored().filter(
      (each) => !v.is(connectionSchema, each) || serverId(each.endpoint) !== serverId(endpoint),
    );
  }

  private earlier(): v.InferOutput<typeof earlierSchema> | undefined {
    const stored = this.state.get(EARLIER);
    return v.is(earlierSchema, stored) ? stored : undefined;
  }

  private stored(): unknown[] {
    const stored = this.state.get(CONNECTIONS);
    return Array.isArray(stored) ? stored : [];
  }

  private windows(): Record<string, unknown> {
    const stored = this.state.get(WINDOWS);
    return typeof stored === 'object' ? { ...stored } : {};
  }
}
