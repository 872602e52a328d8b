/** Reading a file of conversations, whose format is known by its content. */
import type { TransferRecord } from '../../core/export/record';
import type { Note } from '../../core/recall/notes';
import { maskSecrets } from '../../core/secrets/secrets';
import { transcriptRecord } from './entries/transcript-entries';
import { parseRecord, parseValues, sampleRecords } from './files/json';
import { type FileContent, contentOf, forEachLine, startOf } from './files/text';
import type { ZipMember } from './files/zip';
import { isObject, type JsonObject } from './json-values';
import type { Skipped } from './omissions';
import { type ImportOptions, quoted, RepairLog, Unreadable } from './report';
import type { ImportSource, Sample } from './source';
import { exportValues, isExport, isMarkdownExport, readExport, readNotes } from './sources/cairn-export';
import { SOURCES } from './sources/list';
import { isPlainList, readPlainLists } from './sources/plain-lists';
import { adviceFor } from './sources/unread-files';
import { type ImportSummary, summarise } from './summary';
import { withPlainNames } from './turns';

/** `repairs`, `changes` and `problem` are whole sentences for the user. `conversations` describes `records`, in order. */
export type ImportResult =
  | {
      ok: true;
      records: TransferRecord[];
      conversations: ImportSummary[];
      notes: Note[];
      isFromOtherTool: boolean;
      skipped: Skipped;
      repairs: string[];
      /** All that was skipped or repaired, with places. */
      changes: string[];
    }
  | { ok: false; problem: string; isEmpty?: true };

const MAX_TEXT_MEGABYTES = 200;
export const MAX_TEXT = MAX_TEXT_MEGABYTES * 1024 * 1024;
const TOO_LARGE = `more than ${MAX_TEXT_MEGABYTES} MB of text, the most that Cairn imports at once`;
/** Images in Base64 do not count as text. */
const ENCODED_DATA = /[\w+/]{200}[\w+/]*/g;

export function readImport(content: FileContent, options: ImportOptions): ImportResult {
  const reading = new ImportReading(options, content.size);
  try {
    return reading.result(reading.readFile(content));
  } catch (error) {
    return reading.refusal(error);
  }
}

export async function readArchive(members: ZipMember[], options: ImportOptions): Promise<ImportResult> {
  const size = members.reduce((sum, member) => sum + member.size, 0);
  if (size > MAX_TEXT) return { ok: false, problem: `Unpacked, the archive holds ${TOO_LARGE}.` };
  const reading = new ImportReading({ ...options, path: undefined }, size);
  try {
    let isKnown = false;
    for (const member of members)
      isKnown = reading.readMember(member.name, contentOf(await member.read())) || isKnown;
    if (isKnown) return reading.result();
    const advice = 'Unpack it, and import a file from it.';
    return {
      ok: false,
      problem: `The compressed archive holds no chats of a tool that Cairn knows. ${advice}`,
    };
  } catch (error) {
    return reading.refusal(error);
  }
}

class ImportReading {
  private readonly report = new RepairLog();
  private readonly records = new Map<string, TransferRecord>();
  private notes: Note[] = [];
  /** Says what is being read, ahead of any problem. */
  private subject = '';
  private charactersRead = 0;
  private textRead = 0;

  constructor(
    private readonly options: ImportOptions,
    private readonly size: number,
  ) {}

  /** Returns the records of Cairn's export or of plain lists. Those of another tool are added to `records`. */
  readFile(content: FileContent): TransferRecord[] | undefined {
    const { options, report } = this;
    const sample = sampleOf(content);
    const source = sourceOf(sample);
    if (source) {
      this.subject = `This seems to be from ${source.name}.`;
      return void this.readSource(source, sample, content);
    }
    refuseOtherText(sample.text);
    // Whatever Cairn has exported comes back, at any size.
    const values = isExport(sample.records[0])
      ? exportValues((visit) => this.forEachLine(content, visit, Infinity), report)
      : parseValues(this.textOf(content), report);
    if (!values.some(({ value }) => isExport(value)))
      return readPlainLists(values, options, report).map(withMaskedTitle);
    this.notes = readNotes(values);
    return readExport(values, options, report);
  }

  /** Gives whether it is from a tool that Cairn knows. */
  readMember(name: string, content: FileContent): boolean {
    const sample = sampleOf(content);
    const source = sourceOf(sample);
    if (source) {
      this.subject = `${quoted(name)} in the archive seems to be from ${source.name}.`;
      this.readSource(source, sample, content);
    } else if (/(?:^|\/)conversations/.test(name)) {
      // A part of a split export must not go missing unnoticed.
      this.report.skip('file', quoted(name));
    }
    return source !== undefined;
  }

  result(own?: TransferRecord[]): ImportResult {
    const { report, notes } = this;
    const rows = (own ?? [...this.records.values()]).map((record) => ({
      record,
      summary: summarise(record),
    }));
    if (rows.length + notes.length === 0) {
      const problem = [this.subject, 'The file holds no messages.', ...report.sentences()].join(' ').trim();
      return { ok: false, problem, isEmpty: true };
    }
    // The last one is opened, and some tools export the newest first.
    if (!own) rows.sort((a, b) => a.summary.at - b.summary.at);
    return {
      ok: true,
      records: rows.map(({ record }) => record),
      conversations: rows.map(({ summary }) => summary),
      notes,
      isFromOtherTool: !own,
      skipped: report.skipped(),
      repairs: report.repairSentences(),
      changes: report.sentences(),
    };
  }

  /** The runtime's own limits, on the length of a string and the depth of the stack, throw a RangeError. */
  refusal(error: unknown): ImportResult {
    if (!(error instanceof Unreadable || error instanceof RangeError)) throw error;
    const cause =
      error instanceof Unreadable
        ? error.message
        : 'Its JSON is nested too deeply, or has one value of more than 500 MB.';
    return { ok: false, problem: `${this.subject} ${cause}`.trim() };
  }

  private readSource(source: ImportSource, sample: Sample, content: FileContent): void {
    const { report, options, records } = this;
    source.read({
      path: options.path ?? '',
      sample,
      report,
      text: () => this.textOf(content),
      forEachLine: (visit) => this.forEachLine(content, visit),
      forEachLogRecord: (visit, otherLog) =>
        this.forEachLogRecord(otherLog ? contentOf(otherLog) : content, visit),
      records: () => {
        const text = this.textOf(content);
        const values = parseRecord(text, report) ?? parseValues(text, report).flatMap(({ value }) => value);
        return [values]
          .flat()
          .filter((value) => isObject(value) || (report.skipUnknown(), false)) as JsonObject[];
      },
      add(key, transcript) {
        if (!transcript.items.some(({ type }) => type === 'exchange')) return report.skip('empty');
        const record = withMaskedTitle(transcriptRecord(source.name, key, transcript, options));
        const copy = records.get(record.id);
        if (!copy || copy.entries.length <= record.entries.length) records.set(record.id, record);
      },
    });
  }

  private forEachLogRecord(content: FileContent, visit: (record: JsonObject) => void): void {
    let number = 0;
    this.forEachLine(content, (line) => {
      number++;
      if (line.trim() === '') return;
      const record = parseRecord(line, this.report);
      if (isObject(record)) visit(record);
      else if (record === undefined) this.report.skip('damaged', `line ${number}`);
      else this.report.skipUnknown();
    });
  }

  private textOf(content: FileContent): string {
    const lines: string[] = [];
    this.forEachLine(content, (line) => lines.push(line));
    return lines.join('\n');
  }

  private forEachLine(content: FileContent, visit: (line: string) => void, limit = MAX_TEXT): void {
    forEachLine(content.chunks(), (line) => {
      if (this.size > limit) this.textRead += line.replace(ENCODED_DATA, '').length;
      if (this.textRead > limit) throw new Unreadable(`The file holds ${TOO_LARGE}.`);
      this.charactersRead += line.length + 1;
      this.options.advance?.(Math.min(1, this.charactersRead / this.size));
      visit(line);
    });
  }
}

/** A title names its conversation in every list and look-up, so it is masked for good. */
function withMaskedTitle(record: TransferRecord): TransferRecord {
  for (const entry of record.entries) if (entry.type === 'title') entry.text = maskSecrets(entry.text);
  return record;
}

function sampleOf(content: FileContent): Sample {
  const [first = new Uint8Array()] = content.chunks();
  const text = startOf(first);
  return { text, records: sampleRecords(text) };
}

function sourceOf(sample: Sample): ImportSource | undefined {
  const [first] = sample.records;
  if (isExport(first) || isMarkdownExport(sample.text)) return undefined;
  if (isPlainList(first)) return SOURCES.find((source) => source.wrapsMessages && source.recognises(sample));
  const isMessage = first !== undefined && 'role' in withPlainNames(first);
  return SOURCES.find((source) => !!source.storesPlainMessages === isMessage && source.recognises(sample));
}

function refuseOtherText(text: string): void {
  if (isMarkdownExport(text)) {
    throw new Unreadable(
      "This is Cairn's Markdown export, which is for reading and cannot be imported. " +
        'Run Export History, choose JSON, and import that file.',
    );
  }
  const advice = adviceFor(text);
  if (advice) throw new Unreadable(advice);
  if (text.slice(0, 100).includes('\0')) {
    throw new Unreadable(
      'The file is binary, compressed, or in an encoding that it does not name. Unpack it or save it as UTF-8, and import it again.',
    );
  }
  if (!/^\s*(?:[[{/`"\d]|$)/.test(text)) {
    const names = [...new Set(SOURCES.map(({ name }) => name))].join(', ');
    throw new Unreadable(
      `The file is not JSON, and no chat history that Cairn knows. Cairn imports its own JSON, lists of messages, and the files of ${names}.`,
    );
  }
}
