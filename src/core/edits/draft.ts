/** A file while edits are placed in it, and the replacements that lead from the file to that draft. */
import { maskSecrets } from '../secrets/secrets';
import { BYTE_ORDER_MARK, LINE_END, splitLines } from './lines';

export interface DraftLine {
  text: string;
  /** As the model reads it, with secrets masked. */
  shown: string;
  /** Its index in the file. A line that an edit wrote has none. */
  origin?: number;
}

export type PlainLine = Omit<DraftLine, 'shown'>;

/** From 0, as in the editor, which does not count a byte order mark. */
export interface Position {
  line: number;
  character: number;
}

export interface Replacement {
  start: Position;
  end: Position;
  text: string;
}

export interface Finished {
  /** The whole file. */
  text: string;
  /** For one `WorkspaceEdit`. */
  replacements: Replacement[];
}

export function draftOf(text: string): DraftLine[] {
  const lines = splitLines(text);
  const shown = maskSecrets(lines.join('\n')).split('\n');
  return lines.map((line, origin) => ({ text: line, shown: shown[origin] ?? '', origin }));
}

/** The replacements are in order, do not touch each other, and all refer to `original`. */
export function finishDraft(original: string, draft: PlainLine[]): Finished {
  const ends = original.match(LINE_END) ?? [];
  const replacements: Replacement[] = [];
  let text = original.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  let nextOrigin = 0;
  let written: string[] = [];
  const replaceUpTo = (end: Position): void => {
    const start = { line: nextOrigin, character: 0 };
    const isEmpty = end.line === start.line && end.character === 0 && !written.some(Boolean);
    if (!isEmpty) replacements.push({ start, end, text: written.join('') });
    written = [];
  };

  for (const [index, { text: content, origin }] of draft.entries()) {
    const isLast = index === draft.length - 1;
    // A written line ends like the line at whose place it stands.
    const end = isLast ? '' : (ends[origin ?? nextOrigin] ?? ends.at(-1) ?? '\n');
    text += content + end;
    if (origin === undefined || isLast !== (origin === ends.length)) {
      written.push(content + end);
    } else {
      replaceUpTo({ line: origin, character: 0 });
      nextOrigin = origin + 1;
    }
  }
  if (nextOrigin <= ends.length) {
    replaceUpTo({ line: ends.length, character: splitLines(original).at(-1)?.length ?? 0 });
  }
  return { text, replacements };
}

/** A new file has no line ends of its own, so it takes those of the text that was proposed. */
export function withLineEndsOf(proposed: string, finished: Finished): Finished {
  if (!proposed.includes('\r\n')) return finished;
  const convert = <Of extends { text: string }>(each: Of): Of => ({
    ...each,
    text: each.text.replaceAll('\n', '\r\n'),
  });
  return { ...convert(finished), replacements: finished.replacements.map(convert) };
}
