/** The keys that Connect has saved, each for one address. */
import type { Endpoint } from '../../core/endpoint';
import type { ServerAccess } from '../ports/model-server';
import type { Keys } from '../ports/system';
import type { Remembered } from './remembered';

export class SavedKeys {
  constructor(
    private readonly keys: Keys,
    private readonly remembered: Remembered,
  ) {}

  /** Undefined if nothing is saved for this address. */
  async get(endpoint: Endpoint): Promise<ServerAccess | undefined> {
    if (!takesKey(endpoint)) return undefined;
    const saved = (await this.keys.get(nameOf(endpoint))) ?? (await this.moveEarlierKey(endpoint));
    if (saved === undefined) return undefined;
    const [key, workspaceId] = saved.split('\n');
    return { ...endpoint, key, workspaceId };
  }

  async set(access: ServerAccess): Promise<void> {
    const { key = '', workspaceId } = access;
    if (takesKey(access)) await this.keys.set(nameOf(access), workspaceId ? `${key}\n${workspaceId}` : key);
  }

  async forget(endpoint: Endpoint): Promise<void> {
    if (!takesKey(endpoint)) return;
    await this.moveEarlierKey(endpoint);
    await this.keys.forget(nameOf(endpoint));
  }

  /**
   * Earlier releases saved a key under its origin. It goes to the addresses there that were in use with it, or if
   * none is known, to the first that is used. Gives what `endpoint` has then.
   */
  private async moveEarlierKey(endpoint: Endpoint): Promise<string | undefined> {
    const origin = originOf(endpoint);
    const saved = await this.keys.get(origin);
    if (saved !== undefined) {
      const users = this.remembered
        .earlierEndpoints()
        .filter((each) => takesKey(each) && originOf(each) === origin);
      for (const name of (users.length > 0 ? users : [endpoint]).map(nameOf))
        if ((await this.keys.get(name)) === undefined) await this.keys.set(name, saved);
      await this.keys.forget(origin);
    }
    return this.keys.get(nameOf(endpoint));
  }
}

/** An AWS profile shares its address with the region's API key, and must not take or replace that. */
function takesKey({ baseUrl, profile }: Endpoint): boolean {
  return baseUrl !== '' && !profile;
}

function nameOf({ baseUrl }: Endpoint): string {
  return `address ${baseUrl}`;
}

function originOf({ baseUrl }: Endpoint): string {
  return new URL(baseUrl).origin;
}
