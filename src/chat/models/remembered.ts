/** What outlives a window: the servers that the user has connected to, and the window sizes that they gave. */
import * as v from 'valibot';
import { type Endpoint, PROVIDERS, serverId, type Target, targetId } from '../../core/endpoint';

/** The user's own state, which no workspace can write. */
export interface UserState {
  get(key: string): unknown;
  update(key: string, value: unknown): PromiseLike<void>;
}

const CONNECTIONS = 'connections';
const WINDOWS = 'contextWindows';

const text = v.optional(v.string());
const connectionSchema = v.object({
  endpoint: v.object({
    provider: v.picklist(PROVIDERS),
    baseUrl: v.union([v.literal(''), v.pipe(v.string(), v.url())]),
    region: text,
    project: text,
    profile: text,
  }),
  model: v.string(),
});

export class Remembered {
  constructor(private readonly state: UserState) {}

  /** Each with the model last chosen there; the one last used first. */
  connections(): Target[] {
    return this.stored().filter((each) => v.is(connectionSchema, each));
  }

  async remember(target: Target): Promise<void> {
    await this.state.update(CONNECTIONS, [target, ...this.allBut(target.endpoint)]);
  }

  async forget(endpoint: Endpoint): Promise<void> {
    await this.state.update(CONNECTIONS, this.allBut(endpoint));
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

  private stored(): unknown[] {
    const stored = this.state.get(CONNECTIONS);
    return Array.isArray(stored) ? stored : [];
  }

  private windows(): Record<string, unknown> {
    const stored = this.state.get(WINDOWS);
    return typeof stored === 'object' ? { ...stored } : {};
  }
}
