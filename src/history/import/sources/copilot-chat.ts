/** Copilot Chat in VS Code: an export, a stored session, or a session's patch log. */
import {
  isList,
  isObject,
  type JsonObject,
  listOf,
  objectOf,
  objectsOf,
  stringAt,
  stringOf,
} from '../json-values';
import type { ImportSource, SourceFile } from '../source';
import { millisecondsOf, Transcript } from '../transcript';
import { applyPatch } from './copilot-patches';

const UNSHOWN =
  /^(?:prepareToolInvocation|progress\w+|undoStop|codeblockUri|mcpServersStarting|confirmation|command|warning|elicitation\w*|notebookEditGroup|workspaceEdit|questionCarousel|hook)$/;
/** What the editor writes in place of the slash command that ran a prompt file. */
const PROMPT_FILE = /^Follow instructions in \[([^\]\n]+?)(?:\.prompt\.md)?\]\(\S*\.prompt\.md\)\.\s*/;
const FENCE = /^`{3,}.*$/gm;

export const copilotChat: ImportSource = {
  name: 'Copilot Chat',

  recognises: ({ records }) => records.some((record) => isSession(record.kind === 0 ? record.v : record)),

  read(file) {
    const isLog = file.sample.records.some(({ kind }) => kind === 0);
    for (const state of isLog ? [replay(file)] : file.records()) readSession(state, file);
  },

  places: ({ userFolder }) => [
    {
      root: userFolder,
      steps: ['workspaceStorage', /./, 'chatSessions', /\.jsonl?$/],
      ties: [
        {
          index: '../workspace.json',
          fromIndex: (index) => stringAt(index, 'folder') || stringAt(index, 'workspace'),
        },
      ],
    },
  ],
};

function isSession(value: unknown): boolean {
  if (!isObject(value)) return false;
  if ('responderUsername' in value) return true;
  return (
    isList(value.requests) &&
    ('sessionId' in value || objectsOf(value.requests).some((each) => 'message' in each))
  );
}

function replay(file: SourceFile): JsonObject {
  let state: JsonObject = {};
  file.forEachLogRecord((record) => {
    if (record.kind === 0) state = objectOf(record.v);
    else if (!applyPatch(state, record)) file.report.skipUnknown();
  });
  return state;
}

function readSession(state: JsonObject, file: SourceFile): void {
  const transcript = new Transcript(file.report);
  let key = '';
  for (const request of listOf(state.requests).map(objectOf)) {
    const { requestId, message, timestamp, response } = request;
    const text = stringAt(message, 'text') || stringOf(message);
    // An export has no session id, and has to be the same conversation as the session that it was made from.
    key ||= [stringOf(requestId), stringOf(timestamp), text].join();
    transcript.setTime(timestamp);
    transcript.model = stringOf(request.modelId).replace(/^copilot\//, '');
    if (!request.confirmation && !request.isSystemInitiated) transcript.ask(text, [], requestId);
    addResponse(transcript, typeof response === 'string' ? [response] : listOf(response));
  }
  const [first] = transcript.items;
  const command = first && PROMPT_FILE.test(first.text) ? first.text.replace(PROMPT_FILE, '/$1 ') : '';
  transcript.title = stringOf(state.customTitle ?? state.computedTitle) || command;
  if (first) first.at ??= millisecondsOf(state.creationDate);
  file.add(key, transcript);
}

function addResponse(transcript: Transcript, parts: unknown[]): void {
  let text = '';
  let isInEditFence = false;
  const flush = (): void => {
    transcript.say((isInEditFence ? text.replace(/^\s*`{3,}[ \t]*$/m, '') : text).trim());
    text = '';
    isInEditFence = false;
  };
  for (const given of parts) {
    const part = isObject(given) ? given : { value: given };
    if (part.kind === undefined || part.kind === 'markdownContent' || part.kind === 'markdownVuln') {
      text += markdownOf(part.content ?? part);
    } else if (part.kind === 'inlineReference') {
      text += `\`${stringOf(part.name) || nameOf(objectOf(part.inlineReference))}\``;
    } else if (part.kind === 'thinking') {
      const thinking = [part.value].flat().map(stringOf).join('');
      if (thinking) flush();
      transcript.think(thinking);
    } else if (part.kind === 'toolInvocationSerialized') {
      flush();
      addTool(transcript, part);
    } else if (part.kind === 'textEditGroup') {
      // The panel draws an edit inside a code fence, which would be left empty.
      const fences = [...text.matchAll(FENCE)];
      const opening: RegExpExecArray | undefined =
        fences.length % 2 === Number(isInEditFence) ? undefined : fences.at(-1);
      const isFenced: boolean =
        opening !== undefined && text.slice(opening.index).trim() === opening[0].trim();
      if (isFenced) text = text.slice(0, opening?.index);
      flush();
      isInEditFence = isFenced;
      const edits = objectsOf(listOf(part.edits).flat()).map((edit) => stringOf(edit.text));
      transcript.ranTool('edit_file', { path: stringAt(part, 'uri', 'path') }, edits.join(''));
    } else if (!UNSHOWN.test(stringOf(part.kind))) {
      transcript.report.skipUnknown(part.kind);
    }
  }
  flush();
}

function addTool(transcript: Transcript, part: JsonObject): void {
  const data = objectOf(part.toolSpecificData);
  const details = objectOf(part.resultDetails);
  const command = stringAt(data, 'commandLine', 'original') || stringOf(data.command);
  const description = markdownOf(part.invocationMessage);
  const input = command ? { command } : (details.input ?? data.rawInput ?? data.input ?? { description });
  const outputs = objectsOf(details.output).filter(({ isText }) => isText !== false);
  const output =
    stringAt(data, 'terminalCommandOutput', 'text') ||
    stringOf(data.output ?? details.output) ||
    outputs.map(({ value }) => stringOf(value)).join('\n');
  const result = output || markdownOf(part.pastTenseMessage) || description;
  transcript.ranTool(part.toolId, input, result, details.isError === true);
}

function markdownOf(value: unknown): string {
  return stringAt(value, 'value') || stringOf(value);
}

/** A reference is a symbol, a place in a file, or a file. */
function nameOf(reference: JsonObject): string {
  const path = stringAt(reference, 'uri', 'path') || stringOf(reference.path ?? reference.fsPath);
  return stringOf(reference.name) || (path.split(/[\\/]/).findLast(Boolean) ?? '');
}
