/** The lines of one tool result, under a cap on their number and on their bytes. */
import { cutToBytes, utf8Length } from '../../core/text';

/** Kept free for the line that says how to go on. */
const NOTICE_BYTES = 120;
export const CUT_MARK = ' [line cut; search finds text in the rest]';

export class ResultPage {
  private readonly lines: string[] = [];
  private bytesLeft: number;
  private warning: string | undefined;

  constructor(
    private readonly maxLines: number,
    maxBytes: number,
  ) {
    this.bytesLeft = maxBytes - NOTICE_BYTES;
  }

  get length(): number {
    return this.lines.length;
  }

  /** False when the line belongs on a later page. A first line that is too long is cut, so paging ends. */
  add(line: string): boolean {
    const bytes = utf8Length(line) + 1;
    const fits = bytes <= this.bytesLeft;
    if (this.length === this.maxLines || (!fits && this.length > 0)) return false;
    this.lines.push(fits ? line : cutToBytes(line, this.bytesLeft - CUT_MARK.length - 1) + CUT_MARK);
    this.bytesLeft -= bytes;
    return true;
  }

  /** A page has one warning, below its lines. It is left out if it would leave no room for another line. */
  warn(warning: string | undefined): void {
    const bytes = utf8Length(`\n[${warning}]`);
    if (!warning || this.warning || bytes + 2 * CUT_MARK.length > this.bytesLeft) return;
    this.warning = warning;
    this.bytesLeft -= bytes;
  }

  text(notice?: string): string {
    return [...this.lines, ...[this.warning, notice].flatMap((each) => (each ? `[${each}]` : []))].join('\n');
  }
}
