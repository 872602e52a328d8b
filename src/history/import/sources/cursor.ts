/** Cursor: an agent's transcript as JSON Lines or as text, and the Markdown export. None has ids or tool results. */
import { stringAt, objectOf } from '../json-values';
import { addReplyPart, partsOf, textsOf } from '../message-parts';
import type { ImportSource, SourceFile } from '../source';
import { Transcript } from '../transcript';
import { sectionsOf, thinkingAndAnswer } from './headed-text';
import { segmentsOf } from './tagged-text';

const name = 'Cursor';
const TRANSCRIPT_FILE = /\.(?:jsonl|txt)$/;

export const cursorLog: ImportSource = {
  name,
  storesPlainMessages: true,

  recognises: ({ records: [first = {}] }) =>
    !('content' in first) && 'content' in objectOf(first.message) && !('uuid' in first),

  read(file) {
    const transcript = new Transcript(file.report);
    let replies = 0;
    file.forEachLogRecord(({ role, type, message }) => {
      const parts = partsOf(objectOf(message).content);
      if (role === 'user') return ask(transcript, textsOf(parts).join('\n'));
      if (role !== 'assistant') return void (type === 'turn_ended' || file.report.skipUnknown(role ?? type));
      transcript.setReplyKey(replies++);
      for (const part of parts) {
        if (part.type === 'tool_use') transcript.call('', part.name, part.input, { mayLackResult: true });
        else if (part.type === 'text')
          transcript.say(
            stringAt(part, 'text')
              .replace(/^\[REDACTED\]$/gm, '')
              .trim(),
          );
        else addReplyPart(transcript, part);
      }
    });
    addTranscript(file, transcript);
  },

  places: ({ home, folders }) =>
    folders.flatMap((folder) => {
      const words = folder.match(/[a-z\d]+/gi) ?? [];
      const project = [new RegExp(`^-*${words.join('-+')}-*$`, 'i'), 'agent-transcripts'];
      const root = `${home}/.cursor/projects`;
      return [[TRANSCRIPT_FILE], [/./, TRANSCRIPT_FILE]].map((steps) => ({
        root,
        steps: [...project, ...steps],
      }));
    }),
};

export const cursorText: ImportSource = {
  name,

  recognises: ({ text }) => /^user:\r?\n/.test(text) && /^<user_query>/m.test(text),

  read(file) {
    const transcript = new Transcript(file.report);
    let replies = 0;
    for (const { heading, body } of sectionsOf(file.text(), /(?:^|\n\n)(user|assistant):(?=\n|$)/)) {
      transcript.setReplyKey(replies++);
      if (heading === 'user') ask(transcript, body);
      else addTextReply(transcript, body);
    }
    addTranscript(file, transcript);
  },
};

export const cursorExport: ImportSource = {
  name,

  recognises: ({ text }) => /^# .*\s+_Exported on .* from Cursor \(/.test(text.slice(0, 2000)),

  read(file) {
    const transcript = new Transcript(file.report);
    for (const { heading, body } of sectionsOf(file.text(), /\n---\n\n\*\*(User|Cursor)\*\*(?=\n|$)/)) {
      if (heading === 'User') transcript.ask(body);
      else if (heading) transcript.say(body.replace(/(?:^|\n)---$/, '').trim());
      else transcript.title = /^# (.*)/.exec(body)?.[1] ?? '';
    }
    file.add(`${transcript.title}\n${transcript.items[0]?.text}`, transcript);
  },
};

/** Only the file's name tells two chats apart that begin alike. */
function addTranscript(file: SourceFile, transcript: Transcript): void {
  const id = /([\da-f]{8}-[\da-f-]{27})\.\w+$/.exec(file.path)?.[1];
  file.add(id ?? transcript.items[0]?.text ?? '', transcript);
}

/** Rules, open files and the time surround what was typed. */
function ask(transcript: Transcript, text: string): void {
  const [stamp = '', time = ''] = /^<timestamp>(.{0,100})<\/timestamp>/m.exec(text) ?? [];
  transcript.setTime(time.replace(/[()]/g, ''));
  const queries = [...segmentsOf(text, /<(user_query)>/g)].filter((segment) => 'tag' in segment);
  transcript.ask(queries.at(-1)?.text ?? text.replace(stamp, ''));
}

function addTextReply(transcript: Transcript, text: string): void {
  for (const { heading, body } of sectionsOf(text, /^\[(Thinking|Tool call|Tool result)\]/m)) {
    const [tool = ''] = body.split('\n', 1);
    if (heading === 'Tool call') {
      const fields = [...sectionsOf(body, /^ {2}(\w+): /m)]
        .slice(1)
        .map((field) => [field.heading, field.body]);
      transcript.call('', tool, Object.fromEntries(fields), { mayLackResult: true });
    } else if (heading === 'Thinking') {
      const [thinking, answer] = thinkingAndAnswer(body);
      transcript.think(thinking);
      transcript.say(answer);
    } else {
      for (const segment of segmentsOf(heading ? body.slice(tool.length) : body, /^<(think)>/gm)) {
        if ('tag' in segment) transcript.think(segment.text.trim());
        else transcript.say(segment.text.trim());
      }
    }
  }
}
