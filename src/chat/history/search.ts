/** Searches the history for the user. What it has read stays in memory for a while, and is never stored. */
import { markedExcerpt, type Marked } from '../../core/search/marks';
import { type Match, matchOf } from '../../core/search/match';
import type { QueryPart } from '../../core/search/query';
import { buildWordList, type WordList } from '../../core/search/word-list';
import type { ConversationReader } from '../ports/memory';
import type { Summary } from '../ports/store';
import { runYielding } from '../run-yielding';

export interface Hit extends Match {
  summary: Summary;
}

export interface Found {
  /** Best first, and of equals the newest. */
  hits: Hit[];
  /** How many conversations have yet to be searched. */
  left: number;
}

/** Where a hit is. `text` is its first match, as it is written there. */
export interface Place {
  item: string;
  text: string;
}

interface Cached {
  version: string;
  building: Promise<WordList | undefined>;
  list?: WordList;
}

const KEEP_MS = 300_000;
const BUSY_MS = 30;
const REPORT_INTERVAL_MS = 200;
/** The next keystroke needs what the last one began to read, so that is never stopped. */
const NEVER = new AbortController().signal;

export class HistorySearch {
  private readonly byId = new Map<string, Cached>();
  private release: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly reader: Pick<ConversationReader, 'read'>) {}

  /** Gives the hits so far, now and then, and at last all of them. It ends early when `signal` aborts. */
  async *search(
    summaries: readonly Summary[],
    query: readonly QueryPart[],
    signal: AbortSignal,
  ): AsyncGenerator<Found> {
    this.keepOnly(summaries);
    this.keepForAWhile();
    const hits = new Map<Summary, Hit>();
    const consider = (summary: Summary, list?: WordList): void => {
      const match = matchOf(query, summary.title, list);
      if (match) hits.set(summary, { ...match, summary });
    };
    const found = (left: number): Found => ({
      hits: summaries.flatMap((summary) => hits.get(summary) ?? []).sort((a, b) => b.score - a.score),
      left,
    });

    const unread: Summary[] = [];
    let pauseAt = performance.now() + BUSY_MS;
    for (const summary of summaries) {
      const list = this.cached(summary)?.list;
      if (!list) unread.push(summary);
      consider(summary, list);
      if (performance.now() < pauseAt) continue;
      await new Promise(setImmediate);
      if (signal.aborted) return;
      pauseAt = performance.now() + BUSY_MS;
    }
    let reportAt = 0;
    for (const [index, summary] of unread.entries()) {
      if (performance.now() >= reportAt) {
        yield found(unread.length - index);
        reportAt = performance.now() + REPORT_INTERVAL_MS;
      }
      const list = await this.read(summary);
      if (signal.aborted) return;
      consider(summary, list);
    }
    if (!signal.aborted) yield found(0);
  }

  /** Frees the text of conversations that have changed or gone. */
  private keepOnly(summaries: readonly Summary[]): void {
    const current = new Set(summaries.map((summary) => this.cached(summary)));
    for (const [id, cached] of this.byId) if (!current.has(cached)) this.byId.delete(id);
  }

  private cached(summary: Summary): Cached | undefined {
    const cached = this.byId.get(summary.id);
    return cached?.version === versionOf(summary) ? cached : undefined;
  }

  /** One that cannot be read can still be found by its title, and says why when it is opened. */
  private read(summary: Summary): Promise<WordList | undefined> {
    const known = this.cached(summary);
    if (known) return known.building;
    const cached: Cached = {
      version: versionOf(summary),
      building: this.reader.read(summary.id).then(
        async (read) => (cached.list = read && (await runYielding(buildWordList(read.conversation), NEVER))),
        () => void this.byId.delete(summary.id),
      ),
    };
    this.byId.set(summary.id, cached);
    return cached.building;
  }

  private keepForAWhile(): void {
    clearTimeout(this.release);
    this.release = setTimeout(() => this.byId.clear(), KEEP_MS).unref();
  }
}

/** Undefined when only the title matches. */
export function excerptOf(
  { passage }: Hit,
  query: readonly QueryPart[],
): { excerpt: Marked; place: Place } | undefined {
  if (!passage) return undefined;
  const excerpt = markedExcerpt(passage.text, query);
  const place = { item: passage.item, text: excerpt[1] ?? '' };
  if (passage.attachment && excerpt[0]?.startsWith('…')) excerpt[0] = `${passage.attachment}: ${excerpt[0]}`;
  return { excerpt, place };
}

function versionOf({ bytes, exchanges, activeAt }: Summary): string {
  return `${bytes} ${exchanges} ${activeAt}`;
}
