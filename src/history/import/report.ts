/** What the stages of an import share: how they tell of repairs, and of what stops them. */
import { excerpt, formatCount } from '../../core/text';
import { describeOmission, type Omission, type Skipped } from './omissions';

export interface ImportOptions {
  /** The time given to messages that have none. */
  now: number;
  /** When the file was last written. It dates another tool's chat that has no times. */
  modifiedAt?: number;
  /** Where the file is, if it is on this machine's disk. */
  path?: string;
  /** SHA-256, in hex. */
  digest: (text: string) => string;
  /** Is told the share of the file that has been read. */
  advance?: (share: number) => void;
}

/** Ends an import from any depth. `readImport` turns it into a value. */
export class Unreadable extends Error {}

const REPAIRS = {
  surrogate: 'Half of a character was replaced by �',
  comment: 'A comment in the JSON was left out',
  system: 'A system message became a note, which is shown and never sent',
  blank: 'An empty message was left out',
  emptyEntry: 'An empty message was given a line that says so',
  date: "A message's date that is no date was left out",
  leadingReply: 'A short message was put before a reply that had none',
  joinedReplies: 'A reply was joined to the one before it',
  unknownBlock: 'Content that Cairn cannot send in its form was kept as text',
  document: 'A document became an attachment',
  encodedData:
    'Encoded data, such as a PDF or an image that cannot be sent, was replaced by a line that says so',
  imageType: "An image's type or size was corrected",
  toolImage: "An image or document in a tool's result was moved to a message after it",
  orphanResult: 'A tool result without its call was kept as text',
  unansweredCall: 'A tool call without a result was given an error as its result',
  textAfterResults: 'Text beside tool results became a message of its own',
  toolId: 'A missing, repeated or invalid tool call id was replaced',
  toolName: 'An invalid tool name was replaced',
  toolInput: 'A tool input that cannot be sent in its form was wrapped in an object',
  keptField: 'Text in a field that Cairn does not use was kept in a note',
  droppedField: 'A field that Cairn does not use was left out',
  conversationId: 'A conversation id that cannot name a file was replaced',
  repeatedEntry: 'An exact copy of an entry was left out',
};

export type Repair = keyof typeof REPAIRS;

const PLACES_SHOWN = 3;

/** One sentence for each kind of repair, however often it was made. */
export class RepairLog {
  private readonly repairs = new Map<Repair, { places: string[]; count: number }>();
  private readonly omissions = new Map<Omission, { examples: Set<string>; count: number }>();

  add(repair: Repair, place: string): void {
    const made = this.repairs.get(repair) ?? { places: [], count: 0 };
    this.repairs.set(repair, made);
    if (made.places.includes(place)) return;
    if (made.count++ < PLACES_SHOWN) made.places.push(place);
  }

  skip(omission: Omission, example?: string): void {
    const made = this.omissions.get(omission) ?? { examples: new Set(), count: 0 };
    this.omissions.set(omission, made);
    made.count++;
    if (example && made.examples.size < PLACES_SHOWN) made.examples.add(example);
  }

  /** `kind` is what the record calls itself. */
  skipUnknown(kind?: unknown): void {
    this.skip('unknown', typeof kind === 'string' ? quoted(kind) : undefined);
  }

  skipped(): Skipped {
    return new Map([...this.omissions].map(([omission, { count }]) => [omission, count]));
  }

  sentences(): string[] {
    const omissions = [...this.omissions].map(([omission, { examples, count }]) => {
      const shown = examples.size > 0 ? ` (${[...examples].join('; ')})` : '';
      return `Skipped ${describeOmission(omission, count)}${shown}.`;
    });
    return [...omissions, ...this.repairSentences()];
  }

  repairSentences(): string[] {
    return [...this.repairs].map(([repair, { places, count }]) => {
      const more = count > places.length ? ` and ${formatCount(count - places.length)} more` : '';
      return `${REPAIRS[repair]} (${places.join('; ')}${more}).`;
    });
  }
}

/** A value from the file, short enough for a message. Without brackets, so that it cannot become a link. */
export function quoted(text: string): string {
  return `"${excerpt(text, 40).replace(/[[\]]/g, ' ')}"`;
}
