/** Reads conversations, and single items of them. The few that were read last are then read only at their ends. */
import { closeSync, openSync, readSync } from 'node:fs';
import { Conversation } from '../core/conversation/conversation';
import type { Entry } from '../core/conversation/entries';
import { entryIdOf } from '../core/recall/opening';
import type { TextRange } from '../core/text';
import { fillFromFiles, mayNameFiles } from '../disk/attachment-files';
import { parseLine } from '../disk/journal-format';
import { JournalReader } from '../disk/journal-reader';
import { type HistoryItem, itemsOf } from './items';

const MOST_KEPT = 3;
/** What comes of an exchange after these, such as a pin, may be far down the journal and holds none of its text. */
const TEXT_ENTRIES: Entry['type'][] = ['sent', 'reply', 'fragment', 'reply-end', 'tool-results', 'again'];
const NOWHERE = { start: 0, end: 0 };

export interface ReadJournal {
  conversation: Conversation;
  isDamaged: boolean;
  /** The bytes of the journal that hold an item. Empty if some of it is only in a window's memory. */
  linesOf: (item: string) => TextRange;
}

interface Followed {
  reader: JournalReader;
  conversation: Conversation;
  lines: Map<string, TextRange>;
}

export class Journals {
  /** By name, the entries that the asking window has and the disk has not. */
  unsaved: ReadonlyMap<string, Entry[]> = new Map();
  private readonly followed = new Map<string, Followed>();

  constructor(readonly folder: string) {}

  /** Without its images. Undefined if it is unknown or cleared; rejects if it cannot be read. */
  async read(name: string): Promise<ReadJournal | undefined> {
    const { reader, conversation, lines } = await this.follow(name);
    const unsaved = this.unsaved.get(name);
    if (reader.status === 'cleared' || (reader.size === 0 && !unsaved)) return undefined;
    const { isDamaged } = reader;
    if (unsaved)
      return {
        conversation: new Conversation([...conversation.entries, ...unsaved]),
        isDamaged,
        linesOf: () => NOWHERE,
      };
    const opening = lines.get(conversation.handoff?.id ?? '');
    return {
      conversation,
      isDamaged,
      linesOf(item) {
        const own = lines.get(entryIdOf(item)) ?? NOWHERE;
        return opening && conversation.entry(item)?.type === 'carried'
          ? { start: opening.start, end: own.end }
          : own;
      },
    };
  }

  /** Undefined if it is gone, or its lines lack `needle`, which spares parsing them. */
  async readItem(
    name: string,
    id: string,
    { start, end }: TextRange,
    needle = '',
  ): Promise<HistoryItem | undefined> {
    const find = (conversation?: Conversation): HistoryItem | undefined =>
      conversation && itemsOf(conversation).find((item) => item.id === id);
    if (end === 0) return find((await this.read(name))?.conversation);
    const { path, filesFolder } = new JournalReader(this.folder, name);
    const bytes = readBytes(path, start, end);
    if (!bytes.includes(needle) && !bytes.includes('"file":')) return undefined;
    const conversation = new Conversation();
    for (const line of bytes
      .toString()
      .split('\n')
      .map((text) => parseLine(Buffer.from(text)))) {
      for (const entry of line.kind === 'entries' ? line.entries : [])
        conversation.add(mayNameFiles(entry) ? await fillFromFiles(filesFolder, entry, [], true) : entry);
    }
    return find(conversation);
  }

  forget(name: string): void {
    this.followed.delete(name);
  }

  private async follow(name: string): Promise<Followed> {
    const reader = this.followed.get(name)?.reader ?? new JournalReader(this.folder, name);
    const followed = this.followed.get(name) ?? {
      reader,
      conversation: new Conversation(),
      lines: new Map<string, TextRange>(),
    };
    this.forget(name);
    await reader.read({
      isWritingOver: false,
      textOnly: true,
      onRestart: () => Object.assign(followed, { conversation: new Conversation(), lines: new Map() }),
      onEntry: (entry, line) => {
        followed.conversation.add(entry);
        if (!('message' in entry)) return void followed.lines.set(entry.id, line);
        const start = followed.lines.get(entry.message)?.start ?? line.start;
        if (TEXT_ENTRIES.includes(entry.type)) followed.lines.set(entry.message, { start, end: line.end });
      },
    });
    this.followed.set(name, followed);
    for (const oldest of [...this.followed.keys()].slice(0, -MOST_KEPT)) this.forget(oldest);
    return followed;
  }
}

/** Without waiting, which for thousands of small reads is several times faster. */
function readBytes(path: string, start: number, end: number): Buffer {
  const bytes = Buffer.allocUnsafe(end - start);
  const file = openSync(path, 'r');
  try {
    return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, start));
  } finally {
    closeSync(file);
  }
}
