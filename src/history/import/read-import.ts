/** Reading a file of conversations, whose format is known by its content. */
import type { TransferRecord } from '../../core/export/record';
import type { Note } from '../../core/notes';
import { type Bytes, chunksOf, decode, decodeStart, forEachLine, refuseBinary } from './files/decode';
import { forEachRecord, parseValues, sampleRecords } from './files/json-parser';
import { MAX_IMPORT_BYTES, TOO_LARGE } from './limits';
import type { Skipped } from './omissions';
import { markSecrets } from './entries/mark-secrets';
import { type ImportOptions, quoted, Report, type Steps, Unreadable, type Work } from './report';
import type { Sample, Source } from './source';
import { isExport, isMarkdownExport, readExport, readNotes } from './sources/cairn-export';
import { SOURCES } from './sources/list';
import { isPlainList, readPlainLists } from './sources/plain-lists';
import { type ImportSummary, summarise } from './summary';
import { transcriptRecord } from './entries/transcript-entries';
import { withPlainNames } from './turns';
import { isZip, type ZipMember, zipMembers } from './files/zip';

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

type Chunks = () => Iterable<Uint8Array>;

const SAMPLE_BYTES = 1 << 20;
/** The share of the work that is done when every byte has been read. */
const READING = 0.4;
/** And when every conversation has its entries. The rest is the search for secrets. */
const WRITING = 0.5;
const TEXT_MEMBER = /(?:^|\/)(?!\._)[^/]*\.(?:jsonl?|md)$/i;

/** Yields its progress, from 0 to 1, often enough for the caller to stay responsive and to cancel. */
export function* readImport(bytes: Bytes, options: ImportOptions): Generator<number, ImportResult> {
  if (bytes.length > MAX_IMPORT_BYTES) return { ok: false, problem: `The file is ${TOO_LARGE}.` };
  const reading = new Reading(options);
  const steps = reading.read(bytes);
  try {
    let step = steps.next();
    for (; !step.done; step = steps.next()) yield reading.progress;
    return step.value;
  } catch (error) {
    if (error instanceof Unreadable) return { ok: false, problem: reading.explain(error.message) };
    throw error;
  }
}

class Reading {
  progress = 0;
  private readonly report = new Report();
  private readonly records = new Map<string, TransferRecord>();
  /** Cairn's own export was checked for secrets as it was written. */
  private isChecked = false;
  private notes: Note[] = [];
  /** Says what is being read, ahead of any problem. */
  private subject = '';

  constructor(private readonly options: ImportOptions) {}

  explain(problem: string): string {
    return `${this.subject} ${problem}`.trim();
  }

  *read(bytes: Bytes): Steps<ImportResult> {
    const start = bytes.subarray(0, 4);
    refuseBinary(start);
    const own = yield* isZip(start) ? this.readZip(bytes) : this.readFile(bytes);
    const rows: { record: TransferRecord; summary: ImportSummary }[] = [];
    const records = own ?? [...this.records.values()];
    for (const record of records) {
      const from = WRITING + ((1 - WRITING) * rows.length) / records.length;
      if (!this.isChecked)
        yield* this.advancing(markSecrets(record.entries), from, (1 - WRITING) / records.length);
      rows.push({ record, summary: yield* summarise(record) });
    }
    if (rows.length + this.notes.length === 0) {
      const problem = this.explain(['The file holds no messages.', ...this.report.sentences()].join(' '));
      return { ok: false, problem, isEmpty: true };
    }
    // The last one is opened, and some tools export the newest first.
    if (!own) rows.sort((a, b) => a.summary.at - b.summary.at);
    return {
      ok: true,
      records: rows.map(({ record }) => record),
      conversations: rows.map(({ summary }) => summary),
      notes: this.notes,
      isFromOtherTool: !own,
      skipped: this.report.skipped(),
      repairs: this.report.repairSentences(),
      changes: this.report.sentences(),
    };
  }

  /** Returns the records of Cairn's export or of plain lists. Those of another tool are added to `records`. */
  private *readFile(bytes: Bytes): Steps<TransferRecord[] | undefined> {
    const chunks = this.counted(() => chunksOf(bytes), bytes.length);
    const sample = yield* sampleOf(chunksOf(bytes));
    const source = sourceOf(sample);
    if (source) {
      this.subject = `This seems to be from ${source.name}.`;
      yield* this.readSource(source, sample, chunks);
      return undefined;
    }
    refuseOtherText(sample.text);
    const values = yield* parseValues(decode(chunks()), this.report);
    this.isChecked = values.some(({ value }) => isExport(value));
    if (this.isChecked) this.notes = readNotes(values);
    const reader = this.isChecked ? readExport : readPlainLists;
    return yield* this.advancing(reader(values, this.options, this.report), READING, WRITING - READING);
  }

  private *readZip(bytes: Bytes): Steps<undefined> {
    const members = (yield* zipMembers(bytes)).filter(({ name }) => TEXT_MEMBER.test(name));
    const size = members.reduce((sum, member) => sum + member.size, 0);
    if (size > MAX_IMPORT_BYTES) throw new Unreadable(`Unpacked, the archive's text is ${TOO_LARGE}.`);
    let isKnown = false;
    for (const member of members) isKnown = (yield* this.readMember(member, size)) || isKnown;
    if (isKnown) return;
    throw new Unreadable(
      'The compressed archive holds no chats of a tool that Cairn knows. Unpack it, and import a file from it.',
    );
  }

  private *readMember({ name, chunks }: ZipMember, totalSize: number): Steps<boolean> {
    const before = this.subject;
    this.subject = '';
    const sample = yield* sampleOf(chunks());
    const source = sourceOf(sample);
    yield;
    this.subject = source ? `${quoted(name)} in the archive seems to be from ${source.name}.` : before;
    if (source) yield* this.readSource(source, sample, this.counted(chunks, totalSize));
    // A part of a split export must not go missing unnoticed.
    else if (/(?:^|\/)conversations/.test(name)) this.report.skip('file', quoted(name));
    return source !== undefined;
  }

  private readSource(source: Source, sample: Sample, chunks: Chunks): Steps {
    const { report, options, records } = this;
    const text = (): Generator<string, void> => decode(chunks(), { mayBeCut: true });
    return source.read({
      sample,
      report,
      forEachRecord: (rules, visit) => forEachRecord(text(), report, rules, visit),
      forEachLine: (visit) => forEachLine(text(), visit),
      *add(key, transcript) {
        if (!transcript.items.some(({ type }) => type === 'exchange')) return report.skip('empty');
        const record = yield* transcriptRecord(source.name, key, transcript, options);
        const copy = records.get(record.id);
        if (!copy || copy.entries.length <= record.entries.length) records.set(record.id, record);
      },
    });
  }

  /** Reading these chunks advances the progress. */
  private counted(chunks: Chunks, totalSize: number): Chunks {
    const advance = (bytes: number): void => void (this.progress += (READING * bytes) / totalSize);
    return function* () {
      for (const chunk of chunks()) {
        advance(chunk.length);
        yield chunk;
      }
    };
  }

  private *advancing<Result>(work: Work<Result>, from: number, share: number): Steps<Result> {
    let step = work.next();
    for (; !step.done; step = work.next()) {
      this.progress = Math.max(this.progress, from + share * step.value);
      yield;
    }
    return step.value;
  }
}

function* sampleOf(chunks: Iterable<Uint8Array>): Steps<Sample> {
  const text = yield* decodeStart(chunks, SAMPLE_BYTES);
  return { text, records: yield* sampleRecords(text) };
}

function sourceOf(sample: Sample): Source | undefined {
  const [first] = sample.records;
  if (isExport(first) || isPlainList(first) || isMarkdownExport(sample.text)) return undefined;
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
  if (!/^\s*(?:[[{/`"\d]|$)/.test(text)) {
    const names = SOURCES.map(({ name }) => name).join(', ');
    throw new Unreadable(
      `The file is not JSON, and no chat history that Cairn knows. Cairn imports its own JSON, lists of messages, and the files of ${names}.`,
    );
  }
}
