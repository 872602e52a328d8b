/** Continue: one JSON file for each session. Its messages have no times. */
import type { Attachment } from '../../../core/conversation/entries';
import { firstField, isList, type JsonObject, objectOf, objectsOf, stringAt, stringOf } from '../json-values';
import { attachmentsIn, resultTextOf, textsOf } from '../message-parts';
import { Unreadable } from '../report';
import type { ImportSource, SourceFile } from '../source';
import { Transcript } from '../transcript';

export const continueDev: ImportSource = {
  name: 'Continue',

  recognises: ({ records: [first = {}] }) =>
    ('sessionId' in first && ('history' in first || 'workspaceDirectory' in first)) ||
    objectsOf(first.history).some((item) => 'message' in item && 'contextItems' in item),

  read: (file) => file.records().forEach((session) => readSession(session, file)),

  places: ({ home, variables }) => [
    {
      root: variables.CONTINUE_GLOBAL_DIR || `${home}/.continue`,
      steps: ['sessions', /^(?!sessions\.json$).*\.json$/],
      ties: [
        {
          index: 'sessions.json',
          fromIndex: (index, [name]) =>
            stringOf(
              objectsOf(index).find(({ sessionId }) => `${stringOf(sessionId)}.json` === name)
                ?.workspaceDirectory,
            ),
        },
        { fromStart: (text) => firstField(text, 'workspaceDirectory') },
      ],
    },
  ],
};

function readSession(session: JsonObject, file: SourceFile): void {
  if (!isList(session.history)) {
    throw new Unreadable(
      'It has no list of messages in "history". If it is the index, sessions.json, import a file beside it.',
    );
  }
  const transcript = new Transcript(file.report);
  transcript.title = session.title === 'New Session' ? '' : stringOf(session.title);
  transcript.model = stringOf(session.chatModelTitle);
  transcript.setTime(session.dateCreated);
  const items = objectsOf(session.history);
  const answered = new Set(items.map((item) => stringAt(item, 'message', 'toolCallId')));
  for (const item of items) {
    addItem(transcript, item, answered);
  }
  file.add(stringOf(session.sessionId) || (transcript.items[0]?.text ?? ''), transcript);
}

function addItem(transcript: Transcript, item: JsonObject, answered: Set<string>): void {
  const { role, content, id, toolCalls, toolCallId } = objectOf(item.message);
  const text = textsOf(content).join('\n\n');
  transcript.setReplyKey(id);
  transcript.model =
    stringAt(objectsOf(item.promptLogs)[0], 'completionOptions', 'model') || transcript.model;
  if (role === 'user') {
    transcript.ask(text, [...contextOf(item), ...attachmentsIn(content, transcript.report)], id);
  } else if (role === 'thinking') {
    transcript.think(text);
  } else if (role === 'tool') {
    transcript.result(toolCallId, resultTextOf(content));
  } else if (role === 'assistant') {
    transcript.think(stringAt(item, 'reasoning', 'text'));
    transcript.say(text);
    const states = objectsOf(item.toolCallStates ?? [item.toolCallState]);
    for (const call of objectsOf(toolCalls ?? states.map(({ toolCall }) => toolCall))) {
      const { name, arguments: input } = objectOf(call.function);
      transcript.call(call.id, name, input);
    }
    for (const { toolCallId: call, output, status } of states) {
      if (!isList(output) || answered.has(stringOf(call))) continue;
      const result = objectsOf(output).map((each) => stringOf(each.content));
      transcript.result(call, result.join('\n\n'), { isError: status === 'errored' });
    }
  } else if (role !== 'system') {
    transcript.report.skipUnknown(role);
  }
}

function contextOf(item: JsonObject): Attachment[] {
  return objectsOf(item.contextItems).flatMap(({ name, content: text }) =>
    typeof text === 'string' && text ? [{ kind: 'text', name: stringOf(name) || 'context', text }] : [],
  );
}
