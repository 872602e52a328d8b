/** Finds the exchange that wrote some lines of a file, by their text. So it follows lines that moved or were indented anew. */
import type { Conversation } from '../core/conversation/conversation';
import type { Exchange } from '../core/conversation/exchange';
import { diffLines } from '../core/edits/line-diff';
import { splitLines } from '../core/edits/lines';
import { isSameFile, writesOf } from '../core/edits/writes';

/** In characters: less matching code than this may be the same by chance. */
const LEAST_EVIDENCE = 15;

export interface Author {
  /** The name of the conversation. */
  name: string;
  exchange: Exchange;
  isSure: boolean;
}

/** One edit's new text, and which of its lines it added. */
interface Written {
  name: string;
  exchange: Exchange;
  lines: string[];
  at: number;
}

export class Authors {
  private readonly byLine = new Map<string, Written[]>();

  /** `paths` are the names that the file has and had. */
  constructor(private readonly paths: string[]) {}

  add(name: string, { exchanges, forkedFrom }: Conversation): void {
    for (const exchange of exchanges.slice(forkedFrom?.exchanges ?? 0)) {
      for (const { path, oldText, newText } of writesOf(exchange)) {
        if (!this.paths.some((each) => isSameFile(path, each))) continue;
        const lines = plainLines(newText);
        for (const { newStart, newEnd } of diffLines(plainLines(oldText), lines)) {
          for (let at = newStart; at < newEnd; at++) {
            const line = lines[at] ?? '';
            if (!this.byLine.get(line)?.push({ name, exchange, lines, at }))
              this.byLine.set(line, [{ name, exchange, lines, at }]);
          }
        }
      }
    }
  }

  /** The one that wrote the most of the lines from `first` to `last`, which count from 0. */
  of(file: string[], first: number, last: number): Author | undefined {
    const votes = new Map<Exchange, Author & { weight: number }>();
    for (let line = first; line <= last; line++) {
      const author = this.ofLine(file, line);
      if (!author) continue;
      const known = votes.get(author.exchange);
      const weight = (known?.weight ?? 0) + (author.isSure ? 1 + (file[line]?.length ?? 0) : 0);
      votes.set(author.exchange, { ...author, weight, isSure: weight > 0 });
    }
    return [...votes.values()].sort((one, other) => other.weight - one.weight)[0];
  }

  private ofLine(file: string[], line: number): Author | undefined {
    const text = file[line] ?? '';
    const isUnique = file.indexOf(text) === file.lastIndexOf(text);
    const ranked = (this.byLine.get(text) ?? [])
      .map((written) => ({ ...written, around: matchAround(file, line, written) }))
      .sort((one, other) => other.around - one.around || other.exchange.message.at - one.exchange.message.at);
    const [best] = ranked;
    if (!best) return undefined;
    const isSure = best.around + (isUnique ? text.length : 0) >= LEAST_EVIDENCE;
    return { name: best.name, exchange: best.exchange, isSure };
  }
}

export function plainLines(text: string): string[] {
  return splitLines(text).map((line) => line.replace(/\s+/g, ''));
}

/** How many characters of the lines next to it are as the edit had them. */
function matchAround(file: string[], line: number, { lines, at }: Written): number {
  let characters = 0;
  for (const step of [-1, 1]) {
    for (
      let offset = step;
      lines[at + offset] !== undefined && lines[at + offset] === file[line + offset];
      offset += step
    )
      characters += lines[at + offset]?.length ?? 0;
  }
  return characters;
}
