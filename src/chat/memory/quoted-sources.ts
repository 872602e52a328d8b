/**
 * Keeps `conversation.sources` true. A quote of another conversation is a reference, and its text is read from
 * there before every request. So what is deleted, cleared or left out at the source is gone from here as well.
 */
import type { Conversation } from '../../core/conversation/conversation';
import type { QuotedSource } from '../../core/conversation/reach';
import { sourceOf } from '../../core/recall/sources';
import { serial } from '../../core/serial';
import type { Settings } from '../../core/settings';
import type { Store } from '../ports/store';

interface Known {
  /** Its id in the store, which an Undo changes. */
  located: string;
  version: string | undefined;
  /** Which of its messages were kept, and since when it is quoted. */
  wanted: string;
  source: QuotedSource;
}

export class QuotedSources {
  private readonly inOrder = serial();
  /** A refresh that has not begun serves everyone who asks meanwhile. */
  private waiting: Promise<boolean> | undefined;
  private known = new Map<string, Known>();
  private sources: ReadonlyMap<string, QuotedSource> = new Map();

  constructor(
    private readonly store: Pick<Store, 'reader' | 'locate'>,
    private readonly conversation: () => Conversation,
    private readonly scope: () => Settings['memory.scope'],
  ) {}

  /** Gives whether anything has changed. It never rejects: a source that cannot be read is as one that is gone. */
  refresh(): Promise<boolean> {
    return (this.waiting ??= this.inOrder(async () => {
      this.waiting = undefined;
      const now = await this.readAll();
      if (now.size !== this.known.size || [...now].some(([id, read]) => this.known.get(id) !== read))
        this.sources = new Map([...now].map(([id, { source }]) => [id, source]));
      this.known = now;
      const conversation = this.conversation();
      const hasChanged =
        conversation.sources !== this.sources && conversation.sources.size + this.sources.size > 0;
      if (hasChanged) conversation.sources = this.sources;
      return hasChanged;
    }));
  }

  /** Unchanged sources cost one stat each, all at once. The others are read one by one, to bound the memory. */
  private async readAll(): Promise<Map<string, Known>> {
    const { reach } = this.conversation();
    const scope = this.scope();
    const open = [...reach.quoted].filter(([id]) => reach.includes(id, scope));
    const unchanged = await Promise.all(open.map(([id]) => this.ifUnchanged(id).catch(() => undefined)));
    const now = new Map<string, Known>();
    for (const [place, [id, { since, messages }]] of open.entries()) {
      const known = unchanged[place];
      const read =
        known?.wanted === wantedOf(since, messages)
          ? known
          : await this.read(id, since, messages).catch(() => undefined);
      if (read) now.set(id, read);
    }
    return now;
  }

  private async ifUnchanged(id: string): Promise<Known | undefined> {
    const known = this.known.get(id);
    return known && (await this.store.reader.versionOf(known.located)) === known.version ? known : undefined;
  }

  private async read(id: string, since: number, messages: Set<string>): Promise<Known | undefined> {
    const { store } = this;
    const located = await store.locate(id);
    if (located === undefined) return undefined;
    const version = await store.reader.versionOf(located);
    const read = await store.reader.read(located);
    const wanted = wantedOf(since, messages);
    return read && { located, version, wanted, source: sourceOf(read.conversation, since, messages) };
  }
}

function wantedOf(since: number, messages: Set<string>): string {
  return [since, ...messages].join(' ');
}
