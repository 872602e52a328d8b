/** The search index of each conversation that has been looked up. In memory only, and without any text. */
import { buildIndex } from '../../core/recall/indexing';
import { openingExchanges } from '../../core/recall/opening';
import { hiddenIn, type Searchable } from '../../core/recall/recall';
import type { ConversationReader } from '../ports/memory';
import { runYielding } from '../run-yielding';

export interface Indexed extends Searchable {
  isDamaged: boolean;
}

/** Whether the conversation that looks something up can reach the one with this id. */
export type IsOpen = (id: string) => boolean;

interface Known {
  version: string;
  indexed: Indexed | undefined;
  /** The conversation that it was handed off from, and whether its copies from there are in the index. */
  origin: string | undefined;
  withCopies: boolean;
}

export function needsCopies(origin: string | undefined, isOpen: IsOpen): boolean {
  return origin !== undefined && !isOpen(origin);
}

export class Indexes {
  private readonly byKey = new Map<string, Known>();

  constructor(private readonly reader: ConversationReader) {}

  /** Whether `of` has nothing to read. */
  has(key: string, version: string, isOpen: IsOpen): boolean {
    const known = this.byKey.get(key);
    return known?.version === version && known.withCopies === needsCopies(known.origin, isOpen);
  }

  /** Undefined if the conversation is gone, or the signal stopped the work. Rejects if it cannot be read. */
  async of(key: string, version: string, isOpen: IsOpen, signal: AbortSignal): Promise<Indexed | undefined> {
    if (this.has(key, version, isOpen)) return this.byKey.get(key)?.indexed;
    this.byKey.delete(key);
    const read = await this.reader.read(key);
    const origin = read?.conversation.handoff?.from;
    const withCopies = needsCopies(origin, isOpen);
    const exchanges = read && [
      ...openingExchanges(read.conversation, { withCopies }),
      ...read.conversation.exchanges,
    ];
    const index = exchanges && (await runYielding(buildIndex(exchanges), signal));
    const indexed = read &&
      index && { index, hidden: hiddenIn(read.conversation), isDamaged: read.isDamaged };
    if (!signal.aborted) this.byKey.set(key, { version, indexed, origin, withCopies });
    return indexed;
  }

  /** Frees the indexes of erased text. The next look-up would not use them anyway. */
  forget(ids: readonly string[]): void {
    for (const id of ids) this.byKey.delete(this.reader.keyOf(id));
  }
}
