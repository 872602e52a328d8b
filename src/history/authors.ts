/** Finds the exchange that wrote some lines of a file, by their text. So it follows lines that moved or were indented anew. */
import type { Conversation } from '../core/conversation/conversation';
import type { Exchange } from '../core/conversation/exchange';
import { diffLines } from '../core/edits/line-diff';
import { splitLines } from '../core/edits/lines';
import { isSameFile, writesOf } from '../core/recall/writes';

/** In characters: less matching code than this may be the same by chance. */
const LEAST_EVIDENCE = 15;
const LEAST_MOVED = 25;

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
      const changes = writesOf(exchange)
        .filter(({ path }) => this.paths.some((each) => isSameFile(path, each)))
        .map(({ oldText, newText }) => {
          const [before, lines] = [plainLines(oldText), plainLines(newText)];
          return { before, lines, differences: diffLines(before, lines) };
        });
      const removed = changes.flatMap(({ before, differences }) =>
        differences.map(({ oldStart, oldEnd }) => before.slice(oldStart, oldEnd)),
      );
      for (const { lines, differences } of changes) {
        for (const { newStart, newEnd } of differences) {
          const added = lines.slice(newStart, newEnd);
          added.forEach((line, offset) => {
            const written = { name, exchange, lines, at: newStart + offset };
            if (!wasMoved(added, offset, removed) && !this.byLine.get(line)?.push(written))
              this.byLine.set(line, [written]);
          });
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

  /** An edit wrote a line once. So of the file's equal lines, it counts only for the one whose neighbours fit best. */
  private ofLine(file: string[], line: number): Author | undefined {
    const text = file[line] ?? '';
    const twins = file.flatMap((other, at) => (other === text && at !== line ? at : []));
    const ranked = (this.byLine.get(text) ?? [])
      .map((written) => ({ written, around: matchAround(file, line, written) }))
      .sort(
        (one, other) =>
          other.around - one.around || other.written.exchange.message.at - one.written.exchange.message.at,
      );
    const sure = ranked.find(
      ({ written, around }) =>
        around + (twins.length === 0 ? text.length : 0) >= LEAST_EVIDENCE &&
        twins.every((twin) => matchAround(file, twin, written) < around),
    );
    const { name, exchange } = (sure ?? ranked[0])?.written ?? {};
    return name !== undefined && exchange ? { name, exchange, isSure: sure !== undefined } : undefined;
  }
}

/** The same exchange took it away elsewhere, so it was written earlier. */
function wasMoved(added: string[], line: number, removed: string[][]): boolean {
  const text = added[line] ?? '';
  return removed.some((lines) =>
    lines.some(
      (other, at) => other === text && text.length + matchAround(added, line, { lines, at }) >= LEAST_MOVED,
    ),
  );
}

export function plainLines(text: string): string[] {
  return splitLines(text).map((line) => line.replace(/\s+/g, ''));
}

/** How many characters of the lines next to it are as the edit had them. */
function matchAround(file: string[], line: number, { lines, at }: Pick<Written, 'lines' | 'at'>): number {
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
