/** The chosen server: its key, what it says of its models, and what they have refused. */
import type { ModelInfo } from '../../core/prompt/api';
import { isLoopback } from '../../core/server-address';
import type { Settings } from '../../core/settings';
import type { ModelServer, ServerAccess } from '../ports/model-server';
import type { Keys } from '../ports/system';
import { Refusals } from './refusals';

interface Needs {
  keys: Keys;
  createServer: (access: ServerAccess) => Promise<ModelServer>;
  settings: () => Settings;
}

export class Connection {
  /** As of the last look. Assumed at first, so that the panel does not flash its welcome. */
  isConnected = true;

  private readonly servers = new Map<string, Promise<ModelServer | undefined>>();
  private readonly descriptions = new Map<string, ModelInfo>();
  private readonly refusals = new Map<string, Refusals>();

  constructor(private readonly needs: Needs) {}

  /** Undefined until the user connects. */
  async server(): Promise<ModelServer | undefined> {
    const { baseUrl } = this.needs.settings();
    const opening = this.servers.get(baseUrl) ?? this.openServer(baseUrl);
    this.servers.set(baseUrl, opening);
    const server = await opening;
    if (!server) this.servers.delete(baseUrl);
    this.isConnected = server !== undefined;
    return server;
  }

  /** A client for an address and a key that are not saved yet. */
  trial(access: ServerAccess): Promise<ModelServer> {
    return this.needs.createServer(access);
  }

  /** Undefined until `describeModel` has succeeded for this model on the current server. */
  descriptionOf(model: string): ModelInfo | undefined {
    return this.descriptions.get(this.targetOf(model));
  }

  /** A failure is left for the request itself to meet and to report. */
  async describeModel(model: string, signal?: AbortSignal): Promise<void> {
    const target = this.targetOf(model);
    const server = await this.server();
    if (!server || this.descriptions.has(target)) return;
    const answer = await server.describeModel(model, signal);
    if (answer.ok) this.descriptions.set(target, { ...answer.value, id: model });
  }

  refusalsOf(model: string): Refusals {
    const target = this.targetOf(model);
    const refusals = this.refusals.get(target) ?? new Refusals();
    this.refusals.set(target, refusals);
    return refusals;
  }

  /** Undefined if Connect has saved nothing for this address's origin. */
  async savedAccess(baseUrl: string): Promise<ServerAccess | undefined> {
    const saved = await this.needs.keys.get(new URL(baseUrl).origin);
    if (saved === undefined) return undefined;
    const [key, workspaceId] = saved.split('\n');
    return { baseUrl, key, workspaceId };
  }

  async saveAccess({ baseUrl, key = '', workspaceId }: ServerAccess): Promise<void> {
    await this.needs.keys.set(new URL(baseUrl).origin, workspaceId ? `${key}\n${workspaceId}` : key);
    this.keysChanged();
  }

  async forgetAccess(baseUrl: string): Promise<void> {
    await this.needs.keys.forget(new URL(baseUrl).origin);
    this.keysChanged();
  }

  keysChanged(): void {
    this.servers.clear();
    this.descriptions.clear();
  }

  /** The current server and this model together. */
  targetOf(model: string): string {
    return `${this.needs.settings().baseUrl} ${model}`;
  }

  private async openServer(baseUrl: string): Promise<ModelServer | undefined> {
    // A locked or missing keyring must not stand in the way of a server that needs no key.
    const access = await this.savedAccess(baseUrl).catch(() => undefined);
    if (!access && !isLoopback(baseUrl)) return undefined;
    return this.needs.createServer(access ?? { baseUrl });
  }
}
