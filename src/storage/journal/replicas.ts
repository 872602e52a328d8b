/** The conversations that this window has in memory: those in use, and those that are nowhere else. */
import type { Entry } from '../../core/conversation/entries';
import { nameOf, namesWithFiles } from '../../disk/layout';
import { type Change, type CachedConversation, Replica } from './replica';

export interface ReplicaEvents {
  onChange: (replica: Replica, change: Change) => void;
  onWritten: (created: boolean) => Promise<void>;
}

export class Replicas {
  private readonly byName = new Map<string, { replica: Replica; users: number }>();

  /** Each item of `fromState` is taken out when its conversation is first used. */
  constructor(
    readonly folder: string,
    private readonly fromState: Map<string, CachedConversation>,
    private readonly events: ReplicaEvents,
  ) {}

  all(): Replica[] {
    return [...this.byName.values()].map(({ replica }) => replica);
  }

  /** Every conversation that is in memory or has a file, cleared ones included. */
  async names(): Promise<string[]> {
    const inMemory = this.all().flatMap(({ isNew, journal }) => (isNew ? [] : journal.name));
    return [
      ...new Set([
        ...inMemory,
        ...[...this.fromState.keys()].map(nameOf),
        ...(await namesWithFiles(this.folder)),
      ]),
    ];
  }

  /** By name, the entries that no journal has. */
  notOnDisk(): Map<string, Entry[]> {
    const all = this.all().map((each): [string, Entry[]] => [
      each.journal.name,
      [...each.unsaved, ...each.memoryOnlyEntries],
    ]);
    return new Map(all.filter(([, entries]) => entries.length > 0));
  }

  find(id: string): Replica | undefined {
    return this.byName.get(nameOf(id))?.replica;
  }

  /** Keeps the conversation in memory until `release` is called, once. */
  retain(id: string): { replica: Replica; release: () => void } {
    const name = nameOf(id);
    const kept = this.byName.get(name) ?? { replica: this.create(id), users: 0 };
    const { replica } = kept;
    this.byName.set(name, kept);
    kept.users++;
    const release = (): void => {
      const isOnlyHere = replica.memoryOnly || replica.unsaved.length > 0;
      if (--kept.users === 0 && !isOnlyHere) this.byName.delete(name);
    };
    return { replica, release };
  }

  async use<T>(id: string, task: (replica: Replica) => Promise<T>): Promise<T> {
    const { replica, release } = this.retain(id);
    try {
      return await task(replica);
    } finally {
      release();
    }
  }

  /** Brings all in step with their journals, those that only workspaceState knows included. */
  async syncAll(): Promise<void> {
    const ids = [...this.all().map(({ journal }) => journal.id), ...this.fromState.keys()];
    for (const id of ids) await this.use(id, (replica) => replica.sync());
  }

  private create(id: string): Replica {
    const replica: Replica = new Replica(this.folder, id, this.fromState.get(id), {
      onChange: (change) => this.events.onChange(replica, change),
      onWritten: this.events.onWritten,
    });
    this.fromState.delete(id);
    return replica;
  }
}
