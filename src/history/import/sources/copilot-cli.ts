/** Copilot CLI: a log of events, each with a dotted `type` and its `data`. */
import path from 'node:path';
import { neighbourText } from '../files/neighbours';
import { firstField, type JsonObject, objectOf, objectsOf, stringAt, stringOf } from '../json-values';
import type { ImportSource } from '../source';
import { Transcript } from '../transcript';

const BOOKKEEPING =
  /^(?:(?:session|assistant|tool|hook|system|subagent|skill|permission|external_tool)\.|abort$)/;
/** The session's name in its workspace.yaml, if that fits one line. */
const TITLE = /^(?:name|summary): (["']?)([^|>\n].*)\1\r?$/m;

export const copilotCli: ImportSource = {
  name: 'Copilot CLI',

  recognises: ({ records }) =>
    records.some(({ type, data }) => type === 'session.start' && 'sessionId' in objectOf(data)),

  read(file) {
    const transcript = new Transcript(file.report);
    let key = '';
    file.forEachLogRecord((event) => {
      const data = objectOf(event.data);
      key ||= stringOf(data.sessionId);
      if (event.agentId || data.parentToolCallId) return file.report.skip('subagent');
      transcript.setTime(event.timestamp);
      transcript.model = stringOf(data.newModel ?? data.selectedModel ?? data.model) || transcript.model;
      addEvent(transcript, event, data);
    });
    transcript.title = TITLE.exec(neighbourText(path.join(file.path, '../workspace.yaml')))?.[2] ?? '';
    file.add(key, transcript);
  },

  places: ({ home, variables }) =>
    [[/./, 'events.jsonl'], [/\.jsonl$/]].map((steps) => ({
      root: `${variables.COPILOT_HOME || `${home}/.copilot`}/session-state`,
      steps,
      ties: [{ fromStart: (text) => firstField(text, 'cwd') }],
    })),
};

function addEvent(transcript: Transcript, { type, id }: JsonObject, data: JsonObject): void {
  const text = stringOf(data.content);
  switch (type) {
    case 'user.message':
      // Skills and other agents write as the user too, and name themselves.
      if ((data.source ?? 'user') === 'user' && !text.startsWith('<skill-context'))
        transcript.ask(text, [], id);
      return;
    case 'assistant.message':
      transcript.think(stringOf(data.reasoningText));
      transcript.say(text);
      for (const call of objectsOf(data.toolRequests))
        transcript.call(call.toolCallId, call.name, call.arguments);
      return;
    case 'tool.user_requested':
      return transcript.note(`! ${stringAt(data, 'arguments', 'command')}`);
    case 'tool.execution_complete': {
      const output =
        stringAt(data, 'result', 'content') || stringOf(data.result) || stringAt(data, 'error', 'message');
      if (!data.isUserRequested)
        transcript.result(data.toolCallId, output, { isError: data.success === false });
      return;
    }
    default:
      if (!BOOKKEEPING.test(stringOf(type))) transcript.report.skipUnknown(type);
  }
}
