/** The servers in use: their keys, what they say of their models, and what those have refused. */
import { type Endpoint, isCloud, isCloudsOwn, serverId, type Target, targetId } from '../../core/endpoint';
import type { ModelInfo } from '../../core/model/api';
import { isLoopback } from '../../core/server-address';
import type { ModelServer, ServerAccess } from '../ports/model-server';
import type { Keys } from '../ports/system';
import { Refusals } from './refusals';
import { Remembered, type UserState } from './remembered';
import { SavedKeys } from './saved-keys';

interface Needs {
  keys: Keys;
  state: UserState;
  createServer: (access: ServerAccess) => Promise<ModelServer>;
  now: () => number;
}

/** How long a server that failed to describe a model is left in peace. */
const FAILURE_MEMORY_MS = 60_000;
/** A server on this machine is often started again with another model or window, so its word holds only this long. */
const LOCAL_MEMORY_MS = 60_000;
const RECHECK_PATIENCE_MS = 2000;

export class Connections {
  readonly remembered: Remembered;

  private readonly keys: SavedKeys;
  private readonly servers = new Map<string, Promise<ModelServer | undefined>>();
  private readonly unconnected = new Set<string>();
  private readonly descriptions = new Map<string, ModelInfo>();
  private readonly describedAt = new Map<string, number>();
  private readonly failedAt = new Map<string, number>();
  private readonly refusals = new Map<string, Refusals>();
  private readonly connectedAt = new Map<string, number>();
  private readonly changes = new Set<Promise<unknown>>();

  constructor(private readonly needs: Needs) {
    this.remembered = new Remembered(needs.state);
    this.keys = new SavedKeys(needs.keys, this.remembered);
  }

  /** As of the last look. Assumed at first, so that the panel does not flash its welcome. */
  isConnected(endpoint: Endpoint): boolean {
    return !this.unconnected.has(serverId(endpoint));
  }

  /** Undefined until the user connects. */
  async server(endpoint: Endpoint): Promise<ModelServer | undefined> {
    const id = serverId(endpoint);
    const opening = this.servers.get(id) ?? this.openServer(endpoint);
    this.servers.set(id, opening);
    const server = await opening;
    if (server) {
      this.unconnected.delete(id);
    } else {
      this.servers.delete(id);
      this.unconnected.add(id);
    }
    return server;
  }

  /** Saving a choice of server and model takes several steps. Halfway, a request would go to the wrong one. */
  async changing<Result>(work: () => Promise<Result>): Promise<Result> {
    const change = work();
    this.changes.add(change);
    try {
      return await change;
    } finally {
      this.changes.delete(change);
    }
  }

  get isChanging(): boolean {
    return this.changes.size > 0;
  }

  async untilUnchanging(): Promise<void> {
    while (this.isChanging) await Promise.allSettled(this.changes);
  }

  /** A client for an address and a key that are not saved. */
  trial(access: ServerAccess): Promise<ModelServer> {
    return this.needs.createServer(access);
  }

  /** Undefined until the server has described this model. */
  descriptionOf(target: Target): ModelInfo | undefined {
    return this.descriptions.get(targetId(target));
  }

  async describe(target: Target): Promise<void> {
    const server = await this.server(target.endpoint);
    if (server && !this.descriptionOf(target)) await this.askAbout(target, server);
  }

  /** Before a request. A model that loads on demand is loaded now, and may have another window than last time. */
  async prepare(target: Target, signal: AbortSignal): Promise<void> {
    const server = await this.server(target.endpoint);
    const known = this.descriptionOf(target);
    const age = this.needs.now() - (this.describedAt.get(targetId(target)) ?? 0);
    const isStale = isLoopback(target.endpoint.baseUrl) && age > LOCAL_MEMORY_MS;
    if (!server || (known && !known.loadsOnDemand && !isStale)) return;
    const description = await this.askAbout(target, server, signal);
    if (!description?.loadsOnDemand || description.window) return;
    await server.loadModel?.(target.model, signal);
    await this.askAbout(target, server, signal);
  }

  /** Before a message is turned down for the model's limits: the user may have raised them since. */
  async recheck(target: Target): Promise<void> {
    const server = await this.server(target.endpoint);
    const now = server && (await this.askAbout(target, server, AbortSignal.timeout(RECHECK_PATIENCE_MS)));
    // A model that is not loaded has no window yet, and the last one is no ground for a refusal.
    if (now?.loadsOnDemand) this.descriptions.set(targetId(target), { ...now, id: target.model });
  }

  refusalsOf(target: Target): Refusals {
    const id = targetId(target);
    const refusals = this.refusals.get(id) ?? new Refusals();
    this.refusals.set(id, refusals);
    return refusals;
  }

  /** Undefined if Connect has saved nothing for this address. */
  savedAccess(endpoint: Endpoint): Promise<ServerAccess | undefined> {
    return this.keys.get(endpoint);
  }

  async saveAccess(access: ServerAccess): Promise<void> {
    await this.keys.set(access);
    this.connectedAt.set(serverId(access), this.needs.now());
    // The server may have been set up anew.
    for (const [id, refusals] of this.refusals) if (id.startsWith(`${serverId(access)} `)) refusals.forget();
    this.keysChanged();
  }

  wasConnectedSince(endpoint: Endpoint, time: number): boolean {
    return (this.connectedAt.get(serverId(endpoint)) ?? -Infinity) >= time;
  }

  async forgetAccess(endpoint: Endpoint): Promise<void> {
    await this.keys.forget(endpoint);
    this.keysChanged();
  }

  keysChanged(): void {
    this.servers.clear();
    this.descriptions.clear();
    this.failedAt.clear();
  }

  /** A failure is left for the request itself to meet and to report. */
  private async askAbout(
    target: Target,
    server: ModelServer,
    signal?: AbortSignal,
  ): Promise<ModelInfo | undefined> {
    const id = targetId(target);
    if (this.needs.now() - (this.failedAt.get(id) ?? -Infinity) < FAILURE_MEMORY_MS) return undefined;
    const answer = await server.describeModel(target.model, signal);
    if (answer.ok) {
      // A model that has been unloaded is likely to come back with the window that it had.
      const window = answer.value.window ?? this.descriptions.get(id)?.window;
      this.descriptions.set(id, { ...answer.value, id: target.model, ...(window && { window }) });
      this.describedAt.set(id, this.needs.now());
      return answer.value;
    }
    // A server that is down is often started right away, and the editor's models appear some time after it opens.
    const isPassing =
      signal?.aborted || answer.failure.kind === 'network' || target.endpoint.provider === 'vscode';
    if (!isPassing) this.failedAt.set(id, this.needs.now());
    return undefined;
  }

  private async openServer(endpoint: Endpoint): Promise<ModelServer | undefined> {
    // A locked or missing keyring must not stand in the way of a server that needs no key.
    const access = await this.savedAccess(endpoint).catch(() => undefined);
    // A cloud's login goes to that cloud alone.
    const isSaved = isCloud(endpoint.provider) ? !!access?.key : !!access;
    return isSaved || worksWithoutKey(endpoint) ? this.needs.createServer(access ?? endpoint) : undefined;
  }
}

export function worksWithoutKey(endpoint: Endpoint): boolean {
  return endpoint.provider === 'vscode' || isLoopback(endpoint.baseUrl) || isCloudsOwn(endpoint);
}
