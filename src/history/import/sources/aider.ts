/** aider: one Markdown file for all sessions. Typed lines begin "#### ", and aider's own lines begin "> ". */
import type { ImportSource, SourceFile } from '../source';
import { Transcript } from '../transcript';

const HEADING = /^# aider chat started at (\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d)/m;
/** These commands carry a message, which aider then logs a second time. */
const MESSAGE_COMMAND = /^\/(?:ask|code|architect|context|help)\s+(?=\S)/;
const COMMAND = /^(?:\/[a-z-]*(?:\s|$)|!)/;

export const aider: ImportSource = {
  name: 'aider',
  recognises: ({ text, records }) => records.length === 0 && HEADING.test(text),

  read(file) {
    // aider ends its lines in two spaces, unlike a reply's headings and quotations, unless an editor trimmed them.
    const ending = /^(?:####|>) .* {2}\r?$/m.test(file.sample.text) ? '  ' : '';
    let session = new AiderSession(file, '');
    file.forEachLine((line) => {
      const [, day, time] = (line.startsWith('# aider') && HEADING.exec(line)) || [];
      if (!day) return session.addLine(line, line.endsWith(ending));
      const ended = session;
      session = new AiderSession(file, `${day}T${time}`);
      return ended.finish();
    });
    session.finish();
  },

  places: ({ folders }) => folders.map((root) => ({ root, steps: ['.aider.chat.history.md'] })),
};

class AiderSession {
  private readonly transcript: Transcript;
  private typed: string[] = [];
  private reply: string[] = [];
  /** What aider may log as input although nobody typed it: a command's message, or an architect's plan. */
  private echo = '';

  constructor(
    private readonly file: SourceFile,
    private readonly startedAt: string,
  ) {
    this.transcript = new Transcript(file.report);
    this.transcript.setTime(startedAt);
  }

  addLine(line: string, mayBeAiders: boolean): void {
    if (mayBeAiders && /^####(?: |$)/.test(line)) {
      this.endReply();
      this.typed.push(line.slice('#### '.length).replace(/ {2}$/, ''));
      return;
    }
    this.endTyped();
    if (!mayBeAiders || !/^>(?: |$)/.test(line)) return void this.reply.push(line);
    this.endReply();
    this.transcript.model = /^> (?:Main model|Models?): ([^\s,]+)/.exec(line)?.[1] ?? this.transcript.model;
    if (/^> (?:Applied edit to|Commit [\da-f]{7}) /.test(line)) this.transcript.note(line.slice(2));
  }

  finish(): void {
    this.endTyped();
    this.endReply();
    const first = this.transcript.items.find(({ type }) => type === 'exchange');
    if (first || this.startedAt) this.file.add(`${this.startedAt} ${first?.text}`, this.transcript);
  }

  private endTyped(): void {
    if (this.typed.length === 0) return;
    const text = this.typed.join('\n').trim();
    const isEcho = withoutSpace(text) === withoutSpace(this.echo);
    const message = text.replace(MESSAGE_COMMAND, '');
    this.typed = [];
    this.echo = message === text ? '' : message;
    if (isEcho || text === '<blank>') return;
    if (message === text && COMMAND.test(text)) this.transcript.note(text);
    else this.transcript.ask(message);
  }

  private endReply(): void {
    const text = this.reply.join('\n').trim();
    this.reply = [];
    // Before the first message, such lines are the rest of a warning.
    if (!text || this.transcript.items.every(({ type }) => type === 'note')) return;
    this.transcript.say(text);
    this.echo = text;
  }
}

function withoutSpace(text: string): string {
  return text.replace(/\s+/g, '');
}
