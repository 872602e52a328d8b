/** The tags with which a model ends a reply: how it is asked for them, and how they are taken out of its text. */
import { openFenceAfter } from '../fence-line';
import { excerpt, isBlank } from '../text';

export const TAG_INSTRUCTION = [
  "End your reply with each tag that applies, on its own line, with a few words in the user's language. Most replies need none. The user never sees them.",
  '<cairn>title: the subject</cairn> in your first reply',
  '<cairn>done: what works</cairn> if the user has just said that it works, and names nothing that still fails',
  '<cairn>stuck: what fails</cairn> once for a problem, when the user reports the same failure a third time',
  '<cairn>topic: the new task</cairn> if the user moves on to a separate task in this project or another, not a follow-up',
  "<cairn>note: the rule, in the user's words</cairn> if the user states or reverses something that should hold beyond this task",
].join('\n');

const KINDS = ['title', 'done', 'stuck', 'topic', 'note'] as const;

export interface Tag {
  kind: (typeof KINDS)[number];
  /** Plain text, on one line. */
  words: string;
}

const WORDS_LENGTH = 100;
const NOTE_LENGTH = 400;
const OPENER = '<cairn>';
const CLOSER = '</cairn>';
const INDENTED = /^(?: {4}|\t)/;
const CODE_SPAN = '(?<!`)(`+)(?!`).*?(?<!`)\\1';
/** In a sentence, an opener is prose unless a kind or a closer follows: "Use the <cairn>element here." */
const OPENS_TAG = String.raw`\s*(?:\p{L}+\s*[:：]|$)|<|(?<=^\s*${OPENER})[\p{L}\p{N}]|[\p{L}\p{N}][^<]*${CLOSER}`;
/** A tag that is never closed ends with its line. */
const TAG = String.raw`${OPENER}(?=${OPENS_TAG})(.*?)(${CLOSER}|$)|^\s*${CLOSER}`;
const REST_OF_TAG = new RegExp(`^[^<\`]*${CLOSER}`, 'i');
const CODE_OR_TAG = new RegExp(`${CODE_SPAN}(?!\`)|${TAG}`, 'gisu');
/** In a growing line, a span has ended only when another character follows it. */
const CODE_OR_ANGLE = new RegExp(`${CODE_SPAN}(?=[^\`])|<`, 'gs');

/** Takes a reply in pieces, and gives the text that is sure to be no part of a tag. What it has given stands. */
export class TagFilter {
  /** The well-formed tags that no text has followed. */
  tags: Tag[] = [];
  /** Something has been hidden since the last text. */
  endsHidden = false;

  private line = '';
  /** How much of `line` has been given. */
  private given = 0;
  private fence: string | undefined;
  /** The line before left a tag open, which this one may close. */
  private followsOpenTag = false;

  push(text: string): string {
    const [first = '', ...others] = text.split('\n');
    let shown = this.extend(first);
    for (const piece of others) {
      // A tag that is spread over lines is read as one line.
      const goesOn = this.given < this.line.length && this.line.trim().toLowerCase() === OPENER;
      shown += goesOn ? this.extend(` ${piece}`) : `${this.endLine()}\n${this.extend(piece)}`;
    }
    return shown;
  }

  /** Gives what was held back of the last line. If the reply was cut off, that may be half a tag. */
  end(isWhole: boolean): string {
    const lastAngle = this.line.lastIndexOf('<');
    const tail = this.line.slice(lastAngle);
    // From its second word on, a tag can be told from prose.
    if (!isWhole && lastAngle >= this.given && mayBeginTag(tail) && !/>\s*\S+\s+\S/.test(tail)) {
      this.line = this.line.slice(0, lastAngle);
      this.endsHidden = true;
    }
    return this.endLine();
  }

  private get isInCode(): boolean {
    return this.fence !== undefined || INDENTED.test(this.line);
  }

  private extend(piece: string): string {
    const isPlain = this.given === this.line.length && !piece.includes('<');
    this.line += piece;
    if (this.followsOpenTag) return '';
    if (isPlain) {
      this.given = this.line.length;
      return this.show(piece);
    }
    const from = this.given;
    this.given = Math.max(from, this.isInCode ? this.line.length : doubtfulFrom(this.line, from));
    return this.show(this.line.slice(from, this.given));
  }

  private endLine(): string {
    const { line } = this;
    let shown = '';
    let from = this.followsOpenTag ? (REST_OF_TAG.exec(line)?.[0].length ?? 0) : this.given;
    this.followsOpenTag = false;
    for (const match of from < line.length && !this.isInCode ? line.matchAll(CODE_OR_TAG) : []) {
      const [whole, backticks, content = '', closer] = match;
      const end = match.index + whole.length;
      if (backticks || end <= from) continue;
      shown += this.show(line.slice(from, match.index));
      from = end;
      this.endsHidden = true;
      this.followsOpenTag = closer === '';
      if (closer) this.tags.push(...readTag(content));
    }
    shown += this.show(line.slice(from));
    this.fence = openFenceAfter(line, this.fence);
    this.line = '';
    this.given = 0;
    return shown;
  }

  private show(text: string): string {
    if (this.endsHidden && !isBlank(text)) {
      this.tags = [];
      this.endsHidden = false;
    }
    return text;
  }
}

/** A quick look, since most code has a "<". The text may end in the middle of a tag. */
export function mayHoldTag(text: string): boolean {
  for (let at = text.indexOf('<'); at >= 0; at = text.indexOf('<', at + 1))
    if (mayBeginTag(text.slice(at, at + CLOSER.length))) return true;
  return false;
}

/** `tags` are those at the very end. Any other is hidden all the same, unless it is in code. */
export function splitTags(text: string, isWhole = true): { shown: string; tags: Tag[] } {
  const filter = new TagFilter();
  const shown = filter.push(text) + filter.end(isWhole);
  if (shown === text) return { shown, tags: [] };
  const fromFirstLine = shown.replace(/^\s*\n/, '');
  return { shown: filter.endsHidden ? fromFirstLine.trimEnd() : fromFirstLine, tags: filter.tags };
}

function mayBeginTag(text: string): boolean {
  const start = text.slice(0, CLOSER.length).toLowerCase();
  return OPENER.startsWith(start.slice(0, OPENER.length)) || CLOSER.startsWith(start);
}

/** Where the first thing begins that may turn out to be a tag. */
function doubtfulFrom(line: string, from: number): number {
  if (mayBeginTag(line.slice(from)) && !line.includes('`')) return from;
  for (const { 0: found, index } of line.matchAll(CODE_OR_ANGLE))
    if (found === '<' && index >= from && mayBeginTag(line.slice(index))) return index;
  return line.length;
}

function readTag(content: string): Tag[] {
  const [, name = '', rest = ''] = /^\s*(\w+)\s*[:：](.*)/s.exec(content) ?? [];
  const kind = KINDS.find((each) => each === name.toLowerCase());
  const words = excerpt(
    rest.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, ' '),
    kind === 'note' ? NOTE_LENGTH : WORDS_LENGTH,
  );
  return kind && words && !words.toLowerCase().includes(OPENER) ? [{ kind, words }] : [];
}
