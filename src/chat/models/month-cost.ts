/** What the workspace's conversations have cost this month. That takes reading them, so it is counted on request. */
import { Conversation } from '../../core/conversation/conversation';
import { type Cost, costOf, totalCost } from '../../core/model/tokens/cost';
import type { Settings } from '../../core/settings';
import type { Store } from '../ports/store';

/** A reply may end, or be tried again, some time after its conversation's last message. */
const SLACK_MS = 7 * 24 * 60 * 60 * 1000;

export class MonthCost {
  /** As last counted. */
  total: Cost | undefined;

  /** By conversation; its costs by the ids of their entries. */
  private readonly counted = new Map<string, { version: string; costs: [string, Cost][] }>();

  constructor(private readonly store: Pick<Store, 'list' | 'read'>) {}

  /** `today` is the user's date, as YYYY-MM-DD. */
  async count(
    open: { id: string; conversation: Conversation },
    today: string,
    cache: Settings['cache'],
  ): Promise<void> {
    const since = new Date(`${today.slice(0, 'YYYY-MM'.length)}-01T00:00`).getTime();
    const costsIn = ({ billed }: Conversation): [string, Cost][] =>
      billed
        .filter(({ start }) => start.at >= since)
        .map((round) => [round.start.id, costOf([round], cache)]);

    const others: [string, Cost][][] = [];
    for (const { id, activeAt, bytes } of await this.store.list()) {
      if (id === open.id || activeAt < since - SLACK_MS) continue;
      const version = [since, cache, activeAt, bytes].join();
      if (this.counted.get(id)?.version !== version) {
        const entries = await this.store.read(id).catch(() => undefined);
        this.counted.set(id, { version, costs: costsIn(new Conversation(entries ?? [])) });
      }
      others.push(this.counted.get(id)?.costs ?? []);
    }
    // A fork holds copies of entries under their ids, and they were billed once.
    this.total = totalCost(new Map([...others.flat(), ...costsIn(open.conversation)]).values());
  }
}
