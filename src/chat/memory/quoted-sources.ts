/**
 * Keeps `conversation.sources` true. A quote of another conversation is a reference, and its text is read from
 * there before every request. So what is deleted, cleared or left out at the source is gone from here as well.
 */
import type { Conversation } from '../../core/conversation/conversation';
import type { Source } from '../../core/conversation/reach';
import { sourceOf } from '../../core/recall/sources';
import { serial } from '../../core/serial';
import type { Settings } from '../../core/settings';
import type { Store } from '../ports/store';

export class QuotedSources {
  private readonly inOrder = serial();
  private known = new Map<string, { version: string; source: Source }>();
  private sources: ReadonlyMap<string, Source> = new Map();

  constructor(
    private readonly store: Pick<Store, 'reader' | 'locate'>,
    private readonly conversation: () => Conversation,
    private readonly scope: () => Settings['memory.scope'],
  ) {}

  /** Gives whether anything has changed. It never rejects: a source that cannot be read is as one that is gone. */
  refresh(): Promise<boolean> {
    return this.inOrder(async () => {
      const { reach } = this.conversation();
      const now = new Map<string, { version: string; source: Source }>();
      for (const [id, { since, messages }] of reach.quoted) {
        const read =
          reach.includes(id, this.scope()) && (await this.read(id, since, messages).catch(() => undefined));
        if (read) now.set(id, read);
      }
      if (now.size !== this.known.size || [...now].some(([id, read]) => this.known.get(id) !== read))
        this.sources = new Map([...now].map(([id, { source }]) => [id, source]));
      this.known = now;
      const conversation = this.conversation();
      const hasChanged =
        conversation.sources !== this.sources && conversation.sources.size + this.sources.size > 0;
      if (hasChanged) conversation.sources = this.sources;
      return hasChanged;
    });
  }

  private async read(
    id: string,
    since: number,
    messages: Set<string>,
  ): Promise<{ version: string; source: Source } | undefined> {
    const { store } = this;
    const located = await store.locate(id);
    if (located === undefined) return undefined;
    const version = [located, await store.reader.versionOf(located), since, ...messages].join(' ');
    const known = this.known.get(id);
    if (known?.version === version) return known;
    const read = await store.reader.read(located);
    return read && { version, source: sourceOf(read.conversation, since, messages) };
  }
}
