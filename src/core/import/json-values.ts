/**
 * Reads JSON and JSON Lines alike, as a run of values. `JSON.parse` will not do for a whole file: it cannot
 * pause, limit depth, name a line in every runtime, or notice a repeated key, which would lose text.
 */
import { formatCount } from '../text';
import { placeIn, quoted, type Repair, type Report, Unreadable, type Work } from './report';

export type JsonObject = Record<string, unknown>;

/** A value at the top of the file. Finding its place takes a scan, so that is left until it is needed. */
export interface TopValue {
  value: unknown;
  place: () => string;
}

export const MAX_DEPTH = 64;
/** Tiny values take many times their size in memory. Real histories of 200 MB have fewer. */
const MAX_VALUES = 12_000_000;
const CHARACTERS_PER_STEP = 1 << 17;

/** Files that were joined end to end can have a byte order mark between their values. */
const SPACE = /[ \t\r\n\ufeff]+/y;
/** Hand-edited files have comments, and JSON copied from a chat has a code fence around it. */
const COMMENT_OR_FENCE = /\/\/.*|\/\*[^]*?\*\/|```\w*/y;
const SCALAR = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y;
const ORDINARY_CHARACTERS = /[ !#-[\]-\uffff]*/y;
const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isList(value: unknown): value is unknown[] {
  return Array.isArray(value);
}

export function* parseJsonValues(text: string, report: Report): Work<TopValue[]> {
  const scanner = new Scanner(text, report);
  const values: TopValue[] = [];
  const open: (JsonObject | unknown[])[] = [];
  let isFirstMember = false;
  let count = 0;
  let reportedAt = 0;
  while (scanner.peek() !== '' || open.length > 0) {
    if (scanner.offset - reportedAt > CHARACTERS_PER_STEP) {
      reportedAt = scanner.offset;
      yield reportedAt / text.length;
    }
    const parent = open.at(-1);
    if (parent) {
      const closing = isList(parent) ? ']' : '}';
      const isSeparated = isFirstMember || scanner.take(',');
      if (scanner.take(closing)) {
        open.pop();
        isFirstMember = false;
        continue;
      }
      if (!isSeparated) throw scanner.expected(`a comma or ${closing}`);
    }
    const key = isObject(parent) ? scanner.key(parent) : '';
    const start = scanner.offset;
    const value = scanner.valueOrOpening();
    if (!parent) values.push({ value, place: () => placeIn(text, start) });
    else if (isList(parent)) parent.push(value);
    else setMember(parent, key, value);
    isFirstMember = isObject(value) || isList(value);
    if (isObject(value) || isList(value)) open.push(value);
    if (open.length > MAX_DEPTH) {
      throw new Unreadable(
        `The JSON is nested more than ${MAX_DEPTH} levels deep at ${placeIn(text, start)}.`,
      );
    }
    if (++count > MAX_VALUES) {
      throw new Unreadable(`The file holds more than ${formatCount(MAX_VALUES)} values. Split it.`);
    }
  }
  return values;
}

function setMember(object: JsonObject, key: string, value: unknown): void {
  if (key !== '__proto__') object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

class Scanner {
  offset = 0;
  private readonly reported = new Set<Repair>();

  constructor(
    private readonly text: string,
    private readonly report: Report,
  ) {}

  /** The next character after any space. Empty at the end. */
  peek(): string {
    for (;;) {
      const next = this.text.charAt(this.offset);
      if ((next <= ' ' || next === '\ufeff') && this.skip(SPACE)) continue;
      const start = this.offset;
      if ((next !== '/' && next !== '`') || !this.skip(COMMENT_OR_FENCE)) return next;
      if (next === '/') this.reportFirst('comment', start);
    }
  }

  take(character: string): boolean {
    const isNext = this.peek() === character;
    if (isNext) this.offset++;
    return isNext;
  }

  key(parent: JsonObject): string {
    if (this.peek() !== '"') throw this.expected('a name in double quotes');
    const start = this.offset;
    const key = this.string();
    if (Object.hasOwn(parent, key)) throw this.invalid(`${quoted(key)} is in this object twice`, start);
    if (!this.take(':')) throw this.expected('a colon');
    return key;
  }

  /** An object or a list comes back empty, for the caller to fill. */
  valueOrOpening(): unknown {
    if (this.peek() === '"') return this.string();
    if (this.take('{')) return {};
    if (this.take('[')) return [];
    const start = this.offset;
    if (!this.skip(SCALAR)) throw this.expected('a value');
    const value: unknown = JSON.parse(this.text.slice(start, this.offset));
    if (value === Infinity || value === -Infinity) throw this.invalid('the number is too large', start);
    return value;
  }

  expected(what: string): Unreadable {
    const found = this.text.codePointAt(this.offset);
    if (found === undefined) {
      return new Unreadable(
        `The file is cut short: its JSON ends unfinished at ${placeIn(this.text, this.offset)}.`,
      );
    }
    return this.invalid(`expected ${what}, but found ${describeCharacter(found)}`, this.offset);
  }

  private invalid(cause: string, offset: number): Unreadable {
    return new Unreadable(`The file is not valid JSON at ${placeIn(this.text, offset)}: ${cause}.`);
  }

  private string(): string {
    const start = this.offset++;
    for (this.skip(ORDINARY_CHARACTERS); this.text[this.offset] === '\\'; this.skip(ORDINARY_CHARACTERS)) {
      if (this.skip(ESCAPE)) continue;
      this.offset++;
      throw this.expected('an escape such as \\n or \\\\ after the backslash');
    }
    if (this.text[this.offset] !== '"') throw this.expected('a closing quote');
    const value = JSON.parse(this.text.slice(start, ++this.offset)) as string;
    if (value.isWellFormed()) return value;
    this.reportFirst('surrogate', start);
    return value.toWellFormed();
  }

  /** Only the first, since finding a place takes a scan. */
  private reportFirst(repair: Repair, offset: number): void {
    if (!this.reported.has(repair)) this.report.add(repair, `first at ${placeIn(this.text, offset)}`);
    this.reported.add(repair);
  }

  private skip(pattern: RegExp): boolean {
    pattern.lastIndex = this.offset;
    const isMatch = pattern.test(this.text);
    if (isMatch) this.offset = pattern.lastIndex;
    return isMatch;
  }
}

function describeCharacter(codePoint: number): string {
  const character = String.fromCodePoint(codePoint);
  if (character === '\n' || character === '\r') return 'a line break';
  if (/[\p{C}\p{Z}]/u.test(character)) return `U+${codePoint.toString(16).toUpperCase().padStart(4, '0')}`;
  return `"${character}"`;
}
