/** The tokens of JSON, read through a small window that moves over the text. */
import { describePlace, Position } from './decode';
import { type Repair, type Report, type Steps, Unreadable } from '../report';

/** No token but a string is longer. */
const LOOKAHEAD = 1 << 14;
const LONGEST_ESCAPE = 6;

/** Files that were joined end to end can have a byte order mark between their values. */
const SPACE = /[ \t\r\n\ufeff]+/y;
/** Hand-edited files have comments, and JSON copied from a chat has a code fence around it. */
const COMMENT_OR_FENCE = /\/\/.*|\/\*[^]*?\*\/|```\w*/y;
const SCALAR = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y;
const ORDINARY_CHARACTERS = /[ !#-[\]-\uffff]*/y;
const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;

export class InvalidJson extends Unreadable {}

export class Scanner {
  private text = '';
  private offset = 0;
  /** How many characters the window has left behind. */
  private dropped = 0;
  private isLastWindow = false;
  /** Lines are counted only when a place is needed, and have been up to this offset. */
  private counted = 0;
  private readonly position = new Position();
  private readonly reported = new Set<Repair>();

  constructor(
    private readonly chunks: Iterator<string, void>,
    private readonly report: Report,
  ) {}

  get charactersRead(): number {
    return this.dropped + this.offset;
  }

  place(): { line: number; column: number } {
    this.position.pass(this.text.slice(this.counted, this.offset));
    this.counted = this.offset;
    return { line: this.position.line, column: this.position.column };
  }

  /** The next character after any space. Empty at the end. */
  peek(): string {
    for (;;) {
      this.fill();
      const next = this.text.charAt(this.offset);
      if ((next <= ' ' || next === '\ufeff') && this.skip(SPACE)) continue;
      if (next !== '/' && next !== '`') return next;
      const place = this.place();
      if (!this.skip(COMMENT_OR_FENCE)) return next;
      if (next === '/') this.reportFirst('comment', place);
    }
  }

  take(character: string): boolean {
    const isNext = this.peek() === character;
    if (isNext) this.offset++;
    return isNext;
  }

  /** In a log, only a record opens at the start of a line. */
  isAtRecord(): boolean {
    return this.peek() === '{' && this.place().column === 1;
  }

  *skipToRecord(): Steps {
    while (this.peek() !== '' && !this.isAtRecord()) {
      const lineEnd = this.text.indexOf('\n', this.offset);
      this.offset = lineEnd < 0 ? this.text.length : lineEnd;
      yield;
    }
  }

  /** An object or a list comes back empty, for the caller to fill. */
  scalarOrOpening(): unknown {
    if (this.take('{')) return {};
    if (this.take('[')) return [];
    const start = this.offset;
    if (!this.skip(SCALAR)) throw this.expected('a value');
    const value: unknown = JSON.parse(this.text.slice(start, this.offset));
    if (value !== Infinity && value !== -Infinity) return value;
    this.offset = start;
    throw this.invalid('the number is too large');
  }

  /** The usual string: sound, and within the window. Any other is left for `stringInSteps`. */
  quickString(): string | undefined {
    let end = this.offset;
    do end = this.text.indexOf('"', end + 1);
    while (end >= 0 && this.isEscaped(end));
    if (end < 0) return undefined;
    try {
      const value = JSON.parse(this.text.slice(this.offset, end + 1)) as string;
      if (!value.isWellFormed()) return undefined;
      this.offset = end + 1;
      return value;
    } catch {
      return undefined;
    }
  }

  *stringInSteps(): Steps<string> {
    const place = this.place();
    let value = '';
    for (this.offset++; !this.skip(/"/y); this.fill()) {
      const start = this.offset;
      do this.skip(ORDINARY_CHARACTERS);
      while (this.skip(ESCAPE));
      value += JSON.parse(`"${this.text.slice(start, this.offset)}"`) as string;
      if (!this.isLastWindow && this.text.length - this.offset < LONGEST_ESCAPE) yield;
      else if (this.skip(/\\/y)) throw this.expected('an escape such as \\n or \\\\ after the backslash');
      else if (this.text[this.offset] !== '"') throw this.expected('a closing quote');
    }
    if (value.isWellFormed()) return value;
    this.reportFirst('surrogate', place);
    return value.toWellFormed();
  }

  expected(what: string): InvalidJson {
    const found = this.text.codePointAt(this.offset);
    if (found !== undefined) return this.invalid(`expected ${what}, but found ${describeCharacter(found)}`);
    return new InvalidJson(
      `The file is cut short: its JSON ends unfinished at ${describePlace(this.place())}.`,
    );
  }

  invalid(cause: string): InvalidJson {
    return new InvalidJson(`The file is not valid JSON at ${describePlace(this.place())}: ${cause}.`);
  }

  private fill(): void {
    while (!this.isLastWindow && this.text.length - this.offset < LOOKAHEAD) {
      const chunk = this.chunks.next();
      this.isLastWindow = chunk.done === true;
      this.place();
      this.text = this.text.slice(this.offset) + (chunk.value ?? '');
      this.dropped += this.offset;
      this.offset = this.counted = 0;
    }
  }

  private isEscaped(quote: number): boolean {
    let start = quote;
    while (this.text[start - 1] === '\\') start--;
    return (quote - start) % 2 === 1;
  }

  private reportFirst(repair: Repair, place: { line: number; column: number }): void {
    if (!this.reported.has(repair)) this.report.add(repair, `first at ${describePlace(place)}`);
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
