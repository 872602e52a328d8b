/** The list of a workspace's conversations. Its index is a cache: a row counts while its file is unchanged. */
import { join } from 'node:path';
import * as v from 'valibot';
import type { Summary } from '../../chat/ports/store';
import { CLOCK_SLACK_MS, Conversation } from '../../core/conversation/conversation';
import {
  readJson,
  remove,
  statOf,
  removeOrReport,
  TEMPORARY,
  writeAtomically,
} from '../../disk/file-operations';
import { Journal } from '../journal/journal';
import { TOMBSTONE } from '../../disk/journal-format';
import { type JournalFile, journalFile, journalFiles, nameOf } from '../../disk/layout';
import { Lock } from '../journal/lock';
import { excerpt } from '../../core/text';
import { serial } from '../../core/serial';

const VERSION = 1;
const LABEL_LENGTH = 60;

export const rowSchema = v.object({
  id: v.string(),
  title: v.string(),
  activeAt: v.number(),
  exchanges: v.number(),
  bytes: v.number(),
  modifiedAt: v.number(),
  /** A row without it is from before this and the fields below, and is made again. */
  milestones: v.optional(v.number(), -1),
  lastMilestone: v.optional(v.string()),
  source: v.optional(v.string()),
  origin: v.optional(v.object({ id: v.string(), by: v.picklist(['handoff', 'fork']) })),
  starred: v.optional(v.boolean()),
  arrivedAt: v.optional(v.number()),
  unlisted: v.optional(v.literal('empty')),
});
const indexSchema = v.object({ version: v.literal(VERSION), rows: v.array(rowSchema) });

export type CatalogueRow = v.InferOutput<typeof rowSchema>;

export function summarise(id: string, conversation: Conversation, bytes: number): Summary {
  const { title, activeAt, exchanges, milestones, imported, handoff, forkedFrom, isStarred, arrivedAt } =
    conversation;
  const lastMilestone = excerpt(milestones.at(-1)?.entry.label ?? '', LABEL_LENGTH);
  // A fork has a copy of its original's handoff.
  const origin: Summary['origin'] = forkedFrom
    ? { id: forkedFrom.entry.from, by: 'fork' }
    : handoff && { id: handoff.from, by: 'handoff' };
  return {
    id,
    title,
    activeAt,
    exchanges: exchanges.length,
    bytes,
    milestones: milestones.length,
    ...(lastMilestone && { lastMilestone }),
    ...(imported && { source: excerpt(imported.source, LABEL_LENGTH) }),
    ...(origin && { origin }),
    ...(isStarred && { starred: true }),
    ...(arrivedAt > 0 && { arrivedAt }),
  };
}

/** The journals that are not tombstones. None is opened. */
export async function unclearedJournals(folder: string): Promise<JournalFile[]> {
  return (await journalFiles(folder)).filter(({ size }) => size > TOMBSTONE.length);
}

/** Reads a conversation once, taking no lock and writing nothing. */
export async function readOnce(journal: Journal): Promise<Conversation> {
  const conversation = new Conversation();
  await journal.read({
    isWritingOver: true,
    onRestart: () => {},
    onEntry: (entry) => conversation.add(entry),
  });
  return conversation;
}

export class Catalogue {
  private readonly known: Map<string, CatalogueRow>;
  private readonly path: string;
  private readonly lock: Lock;
  private readonly exclusively = serial();
  private isIndexBehind = false;

  constructor(
    private readonly folder: string,
    fromState: readonly CatalogueRow[] = [],
  ) {
    this.known = new Map(fromState.map((row) => [nameOf(row.id), row]));
    this.path = join(folder, 'index.json');
    this.lock = new Lock(folder, 'index', 'describe');
  }

  /** A row for each journal, newest first. Only journals that have changed are read. */
  async rows(): Promise<CatalogueRow[]> {
    const indexed = await this.readIndex();
    const files = await unclearedJournals(this.folder);
    const rows: CatalogueRow[] = [];
    this.isIndexBehind = indexed.size !== files.length;
    for (const file of files) {
      const fromIndex = indexed.get(file.name);
      const cached = [fromIndex, this.known.get(file.name)].find((row) => row && describes(row, file));
      // One file that cannot be read must not hide the others.
      const row = cached ?? (await this.readRow(file).catch(() => undefined));
      if (!row) continue;
      this.isIndexBehind ||= row !== fromIndex;
      this.known.set(file.name, row);
      rows.push(row);
    }
    return rows.sort(newestFirst);
  }

  /** Makes the row of a conversation that is in memory, if that is all that its file holds. */
  async updateRow(journal: Journal, conversation: Conversation): Promise<void> {
    const file = await journalFile(this.folder, journal.name);
    if (file?.size === journal.size) this.known.set(file.name, rowOf(journal, conversation, file));
  }

  /** Whether it had messages when its row was last made. */
  wasListed(id: string): boolean {
    const row = this.known.get(nameOf(id));
    return row !== undefined && !row.unlisted;
  }

  /** The newest rows that are known and still true, without reading any journal. */
  newest(count: number): Promise<CatalogueRow[]> {
    const listed = [...this.known.values()].filter((row) => !row.unlisted);
    return this.stillTrue(listed.sort(newestFirst).slice(0, count));
  }

  async saveIfBehind(): Promise<void> {
    // The index can be rebuilt, so a disk that cannot be written is no failure here.
    if (this.isIndexBehind) await this.save().catch(() => undefined);
  }

  /** Drops the titles of erased text, and gives what `removeOrReport` says. */
  removeErasedText(): Promise<string[]> {
    return removeOrReport(this.path, async () => {
      if (!(await statOf(this.folder))) return;
      await this.save().catch(() => Promise.all([remove(this.path), remove(this.path + TEMPORARY)]));
    });
  }

  /** Rows are checked under the lock, so that a slow window cannot put an erased title back. */
  private save(): Promise<void> {
    return this.exclusively(() =>
      this.lock.during(async () => {
        const candidates = [...(await this.readIndex()).values(), ...this.known.values()];
        const byId = new Map((await this.stillTrue(candidates)).map((row) => [row.id, row]));
        await writeAtomically(this.path, [JSON.stringify({ version: VERSION, rows: [...byId.values()] })]);
      }),
    );
  }

  private async stillTrue(rows: CatalogueRow[]): Promise<CatalogueRow[]> {
    const files = await Promise.all(rows.map((row) => journalFile(this.folder, nameOf(row.id))));
    return rows.filter((row, at) => {
      if (describes(row, files[at])) return true;
      if (this.known.get(nameOf(row.id)) === row) this.known.delete(nameOf(row.id));
      return false;
    });
  }

  private async readIndex(): Promise<Map<string, CatalogueRow>> {
    const index = v.safeParse(indexSchema, await readJson(this.path));
    return new Map(index.success ? index.output.rows.map((row) => [nameOf(row.id), row]) : []);
  }

  private async readRow(file: JournalFile): Promise<CatalogueRow> {
    const journal = new Journal(this.folder, file.name);
    return rowOf(journal, await readOnce(journal), file);
  }
}

function rowOf(
  journal: Journal,
  conversation: Conversation,
  { size, modifiedAt }: JournalFile,
): CatalogueRow {
  const row = { ...summarise(journal.id, conversation, size), modifiedAt };
  return journal.status === 'cleared' || conversation.isEmpty
    ? { ...row, title: '', unlisted: 'empty' }
    : row;
}

function describes(row: CatalogueRow, file: JournalFile | undefined): boolean {
  if (row.milestones < 0) return false;
  return row.bytes === file?.size && row.modifiedAt === file.modifiedAt;
}

type Dated = Pick<CatalogueRow, 'activeAt'> & Partial<Pick<CatalogueRow, 'modifiedAt'>>;

/** A time in the future came from a wrong clock. The file's time serves then, or else it comes last. */
export function newestFirst(a: Dated, b: Dated): number {
  const latest = Date.now() + CLOCK_SLACK_MS;
  const timeOf = ({ activeAt, modifiedAt = 0 }: Dated): number =>
    [activeAt, modifiedAt].find((time) => time <= latest) ?? 0;
  return timeOf(b) - timeOf(a) || b.activeAt - a.activeAt;
}
