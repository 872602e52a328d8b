/** A command's output as the terminal showed it, without escape codes, and within a bound. */
/* eslint-disable no-control-regex */
import { characterBoundary } from '../text';

/** A control sequence with its parameters and final letter; a string such as OSC; another escape; a control; text. */
const TOKEN =
  /(?:\x1b\[|\x9b)([0-?]*)[ -/]*([@-~])|(?:\x1b[\]PX^_]|\x9d)[^\x07\x1b\x9c\n]*(?:\x07|\x1b\\|\x9c)?|\x1b[ -/]*[0-~]|([\0-\x08\n-\x1f\x7f-\x9f])|([^\0-\x08\n-\x1f\x7f-\x9f]+)/g;
/** A sequence that the next chunk may go on with. */
const UNFINISHED = /(?:(?:\x1b\[|\x9b)[0-?]*[ -/]*|(?:\x1b[\]PX^_]|\x9d)[^\x07\x1b\x9c\n]*\x1b?|\x1b[ -/]*)$/;
const MAX_UNFINISHED_LENGTH = 256;
/** How far right of a line's end the cursor may go, so that a few bytes cannot ask for a huge line. */
const MAX_GAP = 500;

export function cleanOutput(raw: string): string {
  const output = new OutputTail(Infinity);
  output.write(raw);
  return output.read().text;
}

/** Cleans as it goes, so that a progress bar which is drawn again and again does not push out what matters. */
export class OutputTail {
  private lines = [''];
  private row = 0;
  private column = 0;
  private unfinished = '';
  private growth = 0;
  private isCut = false;

  /** It holds about twice `maxLength` characters at most. */
  constructor(private readonly maxLength: number) {}

  /** A chunk may end anywhere, even inside an escape code. */
  write(chunk: string): void {
    const text = this.unfinished + chunk;
    const end = UNFINISHED.exec(text)?.index ?? text.length;
    const rest = text.slice(end);
    // Only the start and the end of a long string, such as an image, tell what it is and when it is over.
    this.unfinished = rest.length > MAX_UNFINISHED_LENGTH ? rest.slice(0, 2) + rest.slice(-1) : rest;
    for (const [, parameters = '', command, control, printed] of text.slice(0, end).matchAll(TOKEN)) {
      if (printed) this.print(printed);
      else if (command) this.obey(command, Number.parseInt(parameters) || 0);
      else if (control === '\n') this.moveTo(this.row + 1, 0);
      else if (control === '\r') this.column = 0;
      else if (control === '\b') this.column = Math.max(this.column - 1, 0);
      if (this.growth > this.maxLength) this.dropStart();
    }
  }

  /** The last `maxLength` characters at most, from the start of a line unless one line is longer than that. */
  read(): { text: string; isCut: boolean } {
    const whole = this.lines.map((line) => line.trimEnd()).join('\n');
    const text = whole.trimEnd().replace(/^\n+/, '');
    const start = this.startOfTail(text);
    return { text: text.slice(start), isCut: this.isCut || start > 0 };
  }

  private print(text: string): void {
    const line = this.lines[this.row] ?? '';
    this.column = Math.min(this.column, line.length + MAX_GAP);
    const end = this.column + text.length;
    this.lines[this.row] =
      this.column === line.length
        ? line + text
        : line.slice(0, this.column).padEnd(this.column) + text + line.slice(end);
    this.growth += Math.max(end - line.length, 0);
    this.column = end;
  }

  private obey(command: string, parameter: number): void {
    const count = parameter || 1;
    const line = this.lines[this.row] ?? '';
    switch (command) {
      case 'A':
      case 'F':
        return this.moveTo(this.row - count, command === 'A' ? this.column : 0);
      case 'B':
      case 'E':
        return this.moveTo(this.row + count, command === 'B' ? this.column : 0);
      case 'C':
        return this.moveTo(this.row, this.column + count);
      case 'D':
        return this.moveTo(this.row, this.column - count);
      case 'G':
        return this.moveTo(this.row, count - 1);
      case 'H':
      case 'f':
        // Where the screen began is not known, so nothing is overwritten.
        return this.moveTo(this.lines.length - (this.lines.at(-1) ? 0 : 1), 0);
      case 'J':
        if (parameter === 0) this.lines.splice(this.row, Infinity, line.slice(0, this.column));
        return;
      case 'K':
        if (parameter === 1) this.lines[this.row] = line.slice(this.column + 1).padStart(line.length);
        else this.lines[this.row] = parameter === 0 ? line.slice(0, this.column) : '';
    }
  }

  private moveTo(row: number, column: number): void {
    this.row = Math.min(Math.max(row, 0), this.lines.length);
    this.column = Math.max(column, 0);
    if (this.row < this.lines.length) return;
    this.lines.push('');
    this.growth++;
  }

  private dropStart(): void {
    this.growth = 0;
    const text = this.lines.join('\n');
    // Blank lines at the end are not read, so the tail is measured without as many of them as fit.
    const start = this.startOfTail(
      text.slice(0, Math.max(text.trimEnd().length, text.length - this.maxLength)),
    );
    if (start === 0) return;
    const kept = text.slice(start).split('\n');
    const row = this.row - (this.lines.length - kept.length);
    if (row === 0)
      this.column = Math.max(this.column - (this.lines[this.row]?.length ?? 0) + (kept[0]?.length ?? 0), 0);
    [this.lines, this.row, this.isCut] = [kept, Math.max(row, 0), true];
  }

  private startOfTail(text: string): number {
    const cut = text.length - this.maxLength;
    if (cut <= 0) return 0;
    return text.indexOf('\n', cut - 1) + 1 || cut + (cut - characterBoundary(text, cut));
  }
}
