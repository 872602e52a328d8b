/** A read-only view of one workspace's history folder. It runs in a worker, and takes and gives plain data. */
import type { Conversation } from '../core/conversation/conversation';
import type { Exchange } from '../core/conversation/exchange';
import { planRequest } from '../core/trim/plan';
import type { RequestInputs } from '../core/prompt/request-inputs';
import type { TrimDecision, TrimDemand } from '../core/trim/trim';
import type { Entry } from '../core/conversation/entries';
import { isSameFile } from '../core/recall/writes';
import { entryIdOf } from '../core/recall/opening';
import { commitOf } from '../core/recall/days';
import { nameOf } from '../disk/layout';
import { Authors, plainLines } from './authors';
import { findKeepers, type Keeper } from './copies/keepers';
import { type CopiesQuestion, findCopies, type MessageCopies } from './copies/message-copies';
import { type IndexingProgress, Indexes, type NamedIndex } from './index/indexes';
import { Audience, Voice } from './items';
import { Journals } from './journals';
import { withLaterWords } from './recall/later-words';
import { splitPhrasings } from './recall/query';
import { prefixesOf, rank, type RankedPassage, type SearchedIndex } from './recall/rank';
import { find, type Hit, type ReadItem } from './search/find';

type ReportProgress = (progress: IndexingProgress) => Promise<void>;

/** Which conversations are searched, by their names. */
export interface Searched {
  /** The one that asks. Its turns after `cut` are in its request already. */
  own?: { name: string; cut: number };
  others: { only: string[] } | { allBut: string[] };
}

/** As YYYY-MM-DD, both included. */
export interface DateRange {
  from?: string;
  to?: string;
}

export interface CodeQuestion {
  /** The file's name in the workspace, and any that it had before. */
  paths: string[];
  text: string;
  /** From 0, both included. */
  first: number;
  last: number;
  /** The commits that last changed those lines, the likeliest first. */
  commits: string[];
}

export interface CodeOrigin {
  name: string;
  title: string;
  /** The exchange, or the commit's milestone. */
  item: string;
  at: number;
  by: 'edit' | 'commit' | 'likeness';
}

export interface TrimQuestion {
  name: string;
  exchange: Exchange;
  inputs: RequestInputs;
  demand?: TrimDemand;
  sources: Conversation['sources'];
}

const UPDATE_SLICE_MS = 50;

export class History {
  private readonly journals: Journals;
  private readonly indexes: Indexes;

  constructor(folder: string, { isGuest = false } = {}) {
    this.journals = new Journals(folder);
    this.indexes = new Indexes(folder, this.journals, isGuest);
  }

  /** By name, the entries that the asking window has and the disk has not. */
  includeUnsaved(unsaved: ReadonlyMap<string, Entry[]>): void {
    this.journals.unsaved = unsaved;
  }

  /** Does a slice of the work of keeping the indexes up to date. Gives whether none is left. */
  update(): Promise<boolean> {
    return this.indexes.update(UPDATE_SLICE_MS);
  }

  /** The best passages for a model. `unread` conversations could not be read in full. */
  async rank(
    { query, from, to, ...searched }: Searched & DateRange & { query: string },
    report: ReportProgress,
  ): Promise<{ passages: RankedPassage[]; titles: Map<string, string>; unread: number }> {
    const phrasings = splitPhrasings(query);
    const { indexes, unread } = await this.indexesOf(searched, report, prefixesOf(phrasings));
    const sources = forModel(indexes, searched, { from, to });
    const textOf = async ({ conversation, item, part, start, end }: RankedPassage): Promise<string> => {
      const source = indexes.find(({ name }) => name === conversation);
      return (source && (await this.readItem(source, item)))?.parts[part]?.text.slice(start, end) ?? '';
    };
    const passages = await withLaterWords(rank(sources, phrasings), sources, textOf);
    const found = indexes.filter(({ name }) => passages.some(({ conversation }) => conversation === name));
    return { passages, titles: new Map(found.map(({ name, index }) => [name, index.outline.title])), unread };
  }

  /** What is left out or erased in any of them. */
  async hidden(searched: Searched, report: ReportProgress): Promise<string[]> {
    return (await this.indexesOf(searched, report, [])).indexes.flatMap(({ index }) => index.hidden);
  }

  /** The user's own search, which also finds what is left out. */
  async find(
    { query, shown, among }: { query: string; shown: number; among?: string[] },
    report: ReportProgress,
  ): Promise<Hit[]> {
    const { indexes } = await this.indexesOf({ others: { allBut: [] } }, report);
    const names = among && new Set(among);
    return find(
      indexes.filter(({ name }) => names?.has(name) ?? true),
      query,
      shown,
      this.readItem,
    );
  }

  /** The days on which each conversation was active, newest first. With `path`, those on which it changed that file or folder. */
  async days(
    { from = '', to = '9', path, ...searched }: Searched & DateRange & { path?: string },
    report: ReportProgress,
  ): Promise<{ name: string; date: string }[]> {
    const concerns = (file: string): boolean =>
      !path || isSameFile(file, path) || `/${file}`.includes(`/${path}/`);
    const { indexes } = await this.indexesOf(searched, report, []);
    return indexes
      .flatMap(({ name, index: { outline } }) =>
        outline.days
          .filter(({ date, files }) => date >= from && date <= to && (!path || files.some(concerns)))
          .map(({ date }) => ({ name, date, at: outline.activeAt })),
      )
      .sort((one, other) => other.date.localeCompare(one.date) || other.at - one.at);
  }

  /** The exchange that wrote the lines, else the conversation in which their commit was made, else a likely exchange. */
  async originOfCode(
    { paths, text, first, last, commits }: CodeQuestion,
    report: ReportProgress,
  ): Promise<CodeOrigin | undefined> {
    const { indexes } = await this.indexesOf({ others: { allBut: [] } }, report);
    const authors = new Authors(paths);
    for (const { name, index } of indexes) {
      const hasChangedIt = index.outline.files.some((file) => paths.some((path) => isSameFile(file, path)));
      const read = hasChangedIt ? await this.journals.read(name) : undefined;
      if (read) authors.add(name, read.conversation);
    }
    const author = authors.of(plainLines(text), first, last);
    const titleOf = (name: string): string =>
      indexes.find((each) => each.name === name)?.index.outline.title ?? '';
    const written: CodeOrigin | undefined = author && {
      name: author.name,
      title: titleOf(author.name),
      item: author.exchange.id,
      at: author.exchange.message.at,
      by: author.isSure ? 'edit' : 'likeness',
    };
    if (author?.isSure) return written;
    for (const commit of commits) {
      const { name, index } = indexes.find((each) => each.index.outline.commits.includes(commit)) ?? {};
      const item = index?.ids.findIndex((id) => commitOf({ id }) === commit) ?? -1;
      if (name === undefined || !index) continue;
      if (written?.name === name) return { ...written, by: 'edit' };
      return {
        name,
        title: titleOf(name),
        item: index.ids[item] ?? '',
        at: index.times[item] ?? 0,
        by: 'commit',
      };
    }
    return written;
  }

  async copies(question: CopiesQuestion): Promise<MessageCopies> {
    const names = new Set([...(await this.indexes.names()), ...question.drafts.map(({ name }) => name)]);
    return findCopies(this.journals, [...names], question);
  }

  /** Undefined if the journal is not as the asker has it. */
  async trim({ name, exchange, inputs, demand, sources }: TrimQuestion): Promise<TrimDecision | undefined> {
    const conversation = (await this.journals.read(name))?.conversation;
    if (!conversation || conversation.exchanges.length < exchange.turn - 1) return undefined;
    conversation.sources = sources;
    return planRequest(conversation, exchange, inputs, demand).decision;
  }

  async keepers(cleared: string[]): Promise<Keeper[]> {
    return findKeepers(this.journals, await this.indexes.names(), cleared);
  }

  private async indexesOf(
    { own, others }: Searched,
    report: ReportProgress,
    prefixes?: string[],
  ): ReturnType<Indexes['of']> {
    const names =
      'only' in others
        ? others.only
        : (await this.indexes.names()).filter((name) => !others.allBut.includes(name));
    return this.indexes.of([...new Set([...names, ...(own ? [own.name] : [])])], report, prefixes);
  }

  private readonly readItem: ReadItem = ({ name, index: { ids, lines } }, item, signs) =>
    this.journals
      .readItem(name, ids[item] ?? '', { start: lines[2 * item] ?? 0, end: lines[2 * item + 1] ?? 0 }, signs)
      .catch(() => undefined);
}

/** A fork holds copies under the same ids. What either side hides stays hidden, and the asker's own copy stands. */
function forModel(
  indexes: NamedIndex[],
  { own, others }: Searched,
  { from, to }: DateRange,
): SearchedIndex[] {
  const ownIndex = indexes.find(({ name }) => name === own?.name)?.index;
  const notFromOthers = new Set([...indexes.flatMap(({ index }) => index.hidden), ...(ownIndex?.ids ?? [])]);
  const [first = 0, last = Infinity] = [from, to].map((date) =>
    date ? Number(date.replaceAll('-', '')) : undefined,
  );
  const isOpen = (name: string): boolean =>
    name === own?.name || ('only' in others ? others.only.includes(name) : !others.allBut.includes(name));
  return indexes.map((source) => {
    const { name, index } = source;
    const { origin } = index.outline;
    const withCopies = origin !== undefined && !isOpen(nameOf(origin));
    const isAllowed = (id: string, item: number): boolean => {
      const [audience, turn = 0, date = 0] = [index.audiences[item], index.turns[item], index.dates[item]];
      if (date < first || date > last || audience === Audience.user) return false;
      if (name === own?.name) return turn > 0 && turn <= own.cut;
      return (audience === Audience.all || withCopies) && !notFromOthers.has(turn > 0 ? id : entryIdOf(id));
    };
    const allowed = index.ids.map(isAllowed);
    const isSearched = (item: number, voice: number): boolean =>
      allowed[item] === true && voice !== Voice.denial;
    return { ...source, isSearched };
  });
}
