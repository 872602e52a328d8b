/** The search index of each conversation that has been looked up. In memory only, and without any text. */
import { buildIndex } from '../../core/recall/indexing';
import { hiddenIn, type Searchable } from '../../core/recall/recall';
import type { ConversationReader } from '../ports/memory';
import { runYielding } from '../run-yielding';

export interface Indexed extends Searchable {
  isDamaged: boolean;
}

export class Indexes {
  private readonly byKey = new Map<string, { version: string; indexed: Indexed | undefined }>();

  constructor(private readonly reader: ConversationReader) {}

  /** Whether `of` has nothing to read. */
  has(key: string, version: string): boolean {
    return this.byKey.get(key)?.version === version;
  }

  /** Undefined if the conversation is gone, or the signal stopped the work. Rejects if it cannot be read. */
  async of(key: string, version: string, signal: AbortSignal): Promise<Indexed | undefined> {
    const known = this.byKey.get(key);
    if (known?.version === version) return known.indexed;
    this.byKey.delete(key);
    const read = await this.reader.read(key);
    const index = read && (await runYielding(buildIndex(read.conversation.exchanges), signal));
    const indexed = read &&
      index && { index, hidden: hiddenIn(read.conversation), isDamaged: read.isDamaged };
    if (!signal.aborted) this.byKey.set(key, { version, indexed });
    return indexed;
  }

  /** Frees the indexes of erased text. The next look-up would not use them anyway. */
  forget(ids: readonly string[]): void {
    for (const id of ids) this.byKey.delete(this.reader.keyOf(id));
  }
}
