/** Cline from version 4: a session's messages in the form of the Messages API, with its title in a second file. */
import { neighbourText } from '../files/neighbours';
import { type JsonObject, objectOf, objectsOf, parsed, stringAt, stringOf } from '../json-values';
import { addReplyPart, attachmentsIn, partsOf, resultTextOf, textsOf } from '../message-parts';
import type { ImportSource } from '../source';
import { Transcript } from '../transcript';
import { segmentsOf } from './tagged-text';

const MESSAGES_FILE = /\.messages\.json$/;
const ENVELOPE = /<(user_input|user_command|mode_notice)( [^>\n]{0,200})?>/g;

export const clineSession: ImportSource = {
  name: 'Cline',
  wrapsMessages: true,

  recognises: ({ records: [first = {}] }) =>
    ['version', 'updated_at', 'messages'].every((field) => field in first) &&
    ('agent' in first || 'sessionId' in first),

  read(file) {
    for (const session of file.records()) {
      const transcript = new Transcript(file.report);
      for (const message of objectsOf(session.messages)) {
        if ((session.agent ?? 'lead') === 'lead') addMessage(transcript, message);
        else file.report.skip('subagent');
      }
      const manifest = parsed(neighbourText(file.path.replace(MESSAGES_FILE, '.json')));
      transcript.title = typedText(stringAt(manifest, 'metadata', 'title'));
      file.add(stringOf(session.sessionId) || stringAt(objectsOf(session.messages)[0], 'id'), transcript);
    }
  },

  places: ({ home }) => [
    {
      root: `${home}/.cline/data/sessions`,
      steps: [/./, MESSAGES_FILE],
      ties: [
        {
          index: (name) => name.replace(MESSAGES_FILE, '.json'),
          fromIndex: (index) => stringAt(index, 'cwd'),
        },
      ],
    },
  ],
};

function addMessage(transcript: Transcript, message: JsonObject): void {
  const { kind, displayOnly, displayRole } = objectOf(message.metadata);
  const parts = partsOf(message.content);
  if (displayOnly || displayRole === 'system') return;
  transcript.setTime(message.ts);
  if (message.role === 'assistant') {
    transcript.model = stringAt(message, 'modelInfo', 'id') || transcript.model;
    return parts.forEach((part) => addReplyPart(transcript, part));
  }
  if (message.role !== 'user') return transcript.report.skipUnknown(message.role);
  for (const { tool_use_id: id, content, is_error } of parts.filter(({ type }) => type === 'tool_result')) {
    // One call runs several commands or reads several files.
    const outputs = partsOf(content).map((each) => ({
      ...each,
      text: each.text ?? (each.result || each.error),
    }));
    const isError = is_error === true || partsOf(content).some(({ success }) => success === false);
    transcript.result(id, resultTextOf(outputs), { isError });
  }
  // Reminders and summaries have a kind.
  if (kind !== undefined) return;
  const text = typedText(textsOf(parts).join('\n\n'));
  if (!text.startsWith('[TASK RESUMPTION]'))
    transcript.ask(text, attachmentsIn(parts, transcript.report), message.id);
}

function typedText(text: string): string {
  const pieces = [...segmentsOf(text, ENVELOPE)].map((segment) => {
    if (!('tag' in segment)) return segment.text;
    if (segment.tag === 'user_input') return typedText(segment.text);
    const command = /slash="(.*?)"/.exec(segment.attributes)?.[1];
    return command ? `/${command} ${segment.text}` : '';
  });
  return pieces.join('').trim();
}
