/**
 * Reads JSON and JSON Lines alike, as a run of values. `JSON.parse` will not do for a whole file: it cannot
 * pause, limit depth, name a line in every runtime, or notice a repeated key, which would lose text.
 */
import { formatCount } from '../../../core/text';
import { describePlace } from './decode';
import { InvalidJson, Scanner } from './json-scanner';
import { isList, isObject, type JsonObject, MAX_DEPTH, objectOf, type TopValue } from '../json-values';
import { quoted, Report, type Steps, Unreadable } from '../report';

interface Rules {
  maxDepth: number;
  allowsRepeatedKeys: boolean;
  /** Each record has a line of its own, so one that is cut short ends where the next begins. */
  isLog?: boolean;
  /** Fields that are checked and not kept. */
  unused?: readonly string[];
  /** A record's long list, whose members are visited as they are read, and not kept. */
  streamed?: { field: string; visit: (member: JsonObject) => Steps };
}

export type RecordOptions = Pick<Rules, 'isLog' | 'unused' | 'streamed'>;

const STRICT: Rules = { maxDepth: MAX_DEPTH, allowsRepeatedKeys: false };
/** Other tools store whole syntax trees beside their messages. */
const TOLERANT: Rules = { maxDepth: 1000, allowsRepeatedKeys: true };
/** Tiny values take many times their size in memory. Real histories of 200 MB have fewer. */
const MAX_VALUES = 12_000_000;
const CHARACTERS_PER_STEP = 1 << 15;
const SAMPLE_RECORDS = 200;

export function* parseValues(text: Iterator<string, void>, report: Report): Steps<TopValue[]> {
  const scanner = new Scanner(text, report);
  const parser = new Parser(scanner, STRICT);
  const values: TopValue[] = [];
  while (scanner.peek() !== '') {
    const start = scanner.place();
    values.push({ value: yield* parser.value(), place: () => describePlace(start) });
  }
  return values;
}

/** Visits each value of the file, or each member if it is a list, and keeps none. A log may have damaged lines. */
export function* forEachRecord(
  text: Iterator<string, void>,
  report: Report,
  options: RecordOptions,
  visit: (record: JsonObject) => Steps | void,
): Steps {
  const scanner = new Scanner(text, report);
  const parser = new Parser(scanner, { ...TOLERANT, ...options });
  for (const line of parser.recordLines()) {
    let record: unknown;
    try {
      record = yield* parser.value();
    } catch (error) {
      if (!options.isLog || !(error instanceof InvalidJson)) throw error;
      report.skip('damaged', `line ${line}`);
      yield* scanner.skipToRecord();
      continue;
    }
    if (isObject(record)) yield* visit(record) ?? [];
    else report.skipUnknown();
  }
}

/** The first records of a text that may end anywhere. One that is cut or damaged comes as far as it goes. */
export function* sampleRecords(text: string): Steps<JsonObject[]> {
  const scanner = new Scanner([text].values(), new Report());
  const parser = new Parser(scanner, TOLERANT);
  const records: JsonObject[] = [];
  if (!/^\s*[[{]/.test(text)) return records;
  // A list of lists is sampled by its innermost records.
  for (let depth = 0; depth < 2; depth++) scanner.take('[');
  for (let count = 0; count < SAMPLE_RECORDS && scanner.peek() !== ''; count++) {
    try {
      yield* parser.value();
      scanner.take(',');
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      yield* scanner.skipToRecord();
    }
    if (isObject(parser.latest)) records.push(parser.latest);
  }
  return records;
}

class Parser {
  /** The value that is being read, filled as far as the reading has come. */
  latest: unknown;
  private count = 0;
  private pausedAt = 0;

  constructor(
    private readonly scanner: Scanner,
    private readonly rules: Rules,
  ) {}

  /** Stops before each record, and gives its line. */
  *recordLines(): Iterable<number> {
    const { scanner } = this;
    while (scanner.peek() !== '') {
      this.count = 0;
      if (this.rules.isLog || !scanner.take('[')) {
        yield scanner.place().line;
        continue;
      }
      while (!scanner.take(']')) {
        this.count = 0;
        yield scanner.place().line;
        if (!scanner.take(',') && scanner.peek() !== ']') throw scanner.expected('a comma or ]');
      }
    }
  }

  *value(): Steps<unknown> {
    const { scanner, rules } = this;
    const open: (JsonObject | unknown[])[] = [];
    let isFirstMember = false;
    this.latest = undefined;
    do {
      if (scanner.charactersRead - this.pausedAt > CHARACTERS_PER_STEP) {
        this.pausedAt = scanner.charactersRead;
        yield;
      }
      const parent = open.at(-1);
      if (parent) {
        const closing = isList(parent) ? ']' : '}';
        const isSeparated = isFirstMember || scanner.take(',');
        if (scanner.take(closing)) {
          open.pop();
          if (open.length === 2 && rules.streamed) yield* handOver(open, rules.streamed);
          isFirstMember = false;
          continue;
        }
        if (!isSeparated) throw scanner.expected(`a comma or ${closing}`);
      }
      let key = '';
      if (isObject(parent)) {
        if (scanner.peek() !== '"') throw scanner.expected('a name in double quotes');
        key = scanner.quickString() ?? (yield* scanner.stringInSteps());
        if (!rules.allowsRepeatedKeys && Object.hasOwn(parent, key)) {
          throw scanner.invalid(`${quoted(key)} is in this object twice`);
        }
        if (!scanner.take(':')) throw scanner.expected('a colon');
      }
      if (parent && rules.isLog && scanner.isAtRecord()) throw scanner.expected('the rest of the line');
      const next = scanner.peek();
      isFirstMember = next === '{' || next === '[';
      this.checkLimits(open.length + Number(isFirstMember));
      const value =
        next === '"'
          ? (scanner.quickString() ?? (yield* scanner.stringInSteps()))
          : scanner.scalarOrOpening();
      if (!parent) this.latest = value;
      else if (isList(parent)) parent.push(value);
      else if (!rules.unused?.includes(key)) setMember(parent, key, value);
      if (isObject(value) || isList(value)) open.push(value);
    } while (open.length > 0);
    return this.latest;
  }

  private checkLimits(depth: number): void {
    if (depth > this.rules.maxDepth) {
      const place = describePlace(this.scanner.place());
      throw new Unreadable(`The JSON is nested more than ${this.rules.maxDepth} levels deep at ${place}.`);
    }
    if (++this.count > MAX_VALUES) {
      throw new Unreadable(`The file holds more than ${formatCount(MAX_VALUES)} values. Split it.`);
    }
  }
}

function handOver(
  [record, list]: unknown[],
  { field, visit }: NonNullable<Rules['streamed']>,
): Iterable<void> {
  return isObject(record) && isList(list) && record[field] === list ? visit(objectOf(list.pop())) : [];
}

function setMember(object: JsonObject, key: string, value: unknown): void {
  if (key !== '__proto__') object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}
