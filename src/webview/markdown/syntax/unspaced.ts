/**
 * Emphasis in scripts that put no space after punctuation. CommonMark wants one there, so it leaves
 * `**注意：**先备份` as asterisks. Beside such a script, only a space stops a mark from opening or closing.
 */
import type { MarkdownIt, StateInline } from 'markdown-it';

const UNSPACED = '[\\p{scx=Han}\\p{scx=Hira}\\p{scx=Kana}\\p{scx=Hang}\\p{sc=Thai}\\uff00-\\uffef]';
const ENDS_UNSPACED = new RegExp(`${UNSPACED}$`, 'u');
const STARTS_UNSPACED = new RegExp(`^${UNSPACED}`, 'u');

export function allowUnspacedEmphasis({ inline }: MarkdownIt): void {
  inline.State = class extends inline.State {
    override scanDelims(start: number, canSplitWord: boolean): ReturnType<StateInline['scanDelims']> {
      const run = super.scanDelims(start, canSplitWord);
      const end = start + run.length;
      const before = this.src.slice(Math.max(0, start - 2), start);
      const after = this.src.slice(end, Math.min(this.posMax, end + 2));
      if (!canSplitWord || !(ENDS_UNSPACED.test(before) || STARTS_UNSPACED.test(after))) return run;
      return { ...run, can_open: /^\S/.test(after), can_close: /\S$/.test(before) };
    }
  };
}
