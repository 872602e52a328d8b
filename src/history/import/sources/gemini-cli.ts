/** Gemini CLI: a session as one object, or as a log that writes a message again whenever it changes. */
import { createHash } from 'node:crypto';
import { isList, type JsonObject, objectOf, objectsOf, stringAt, stringOf } from '../json-values';
import { imageFrom, partsOf, textsOf } from '../message-parts';
import type { ImportSource, SourceFile } from '../source';
import { Transcript } from '../transcript';

const INJECTED = /^\s*(?:<(?:session_context|state_snapshot|hook_context)>|System: Please continue\.$)/;
const ACKNOWLEDGEMENT = /^Got it\. Thanks for the (?:additional )?context!$/;
const REFERENCED_FILES = '--- Content from referenced files ---';
const NOTICES: unknown[] = ['info', 'warning', 'error'];
const SESSION_FILE = /^session-.*\.jsonl?$/;

export const geminiCli: ImportSource = {
  name: 'Gemini CLI',
  wrapsMessages: true,

  recognises: ({ records: [first = {}] }) =>
    'sessionId' in first && ('projectHash' in first || ('startTime' in first && 'lastUpdated' in first)),

  read(file) {
    const { records } = file.sample;
    const isLog = records.length > 1 || !isList(records[0]?.messages);
    for (const session of isLog ? [replay(file)] : file.records()) {
      const transcript = new Transcript(file.report);
      for (const message of objectsOf(session.messages)) {
        if (session.kind === 'subagent') file.report.skip('subagent');
        else addMessage(transcript, message);
      }
      transcript.title = stringOf(session.summary);
      file.add(stringOf(session.sessionId), transcript);
    }
  },

  places({ home, variables, folders }) {
    const root = `${variables.GEMINI_CLI_HOME || home}/.gemini/tmp`;
    const fromIndex = (folder: unknown): string => stringOf(folder).trim();
    // Older versions name a project's folder by the hash of its path.
    const hashes = folders.map((folder) => createHash('sha256').update(folder).digest('hex'));
    return [
      { root, steps: [/./, 'chats', SESSION_FILE], ties: [{ index: '../.project_root', fromIndex }] },
      ...hashes.map((hash) => ({ root, steps: [hash, 'chats', SESSION_FILE] })),
    ];
  },
};

/** `$patch`, and the messages of a `$set`, shorten what the model is sent. They take nothing from what was shown. */
function replay(file: SourceFile): JsonObject {
  let session: JsonObject = {};
  const messages = new Map<unknown, JsonObject>();
  file.forEachLogRecord((record) => {
    if ('$rewindTo' in record) {
      const ids = [...messages.keys()];
      for (const id of messages.has(record.$rewindTo) ? ids.slice(ids.indexOf(record.$rewindTo)) : []) {
        messages.delete(id);
        file.report.skip('branch');
      }
    } else if ('id' in record) {
      messages.set(record.id, record);
    } else if ('$set' in record || 'sessionId' in record) {
      const fields = objectOf(record.$set ?? record);
      // A resumed session may be given a new id.
      session = { ...session, ...fields, sessionId: session.sessionId ?? fields.sessionId };
      const added = objectsOf(fields.messages).filter(({ id }) => !messages.has(id));
      // Messages that outlive a summary may be given new ids.
      const known = new Set(added.length > 0 ? [...messages.values()].map(textOf) : []);
      for (const message of added) if (!known.has(textOf(message))) messages.set(message.id, message);
    } else if (!('$patch' in record)) {
      file.report.skipUnknown(record.type);
    }
  });
  return { ...session, messages: [...messages.values()] };
}

function textOf({ content }: JsonObject): string {
  return textsOf(partsOf(content).filter(({ thought }) => !thought)).join('');
}

function addMessage(transcript: Transcript, message: JsonObject): void {
  const { report } = transcript;
  transcript.setTime(message.timestamp);
  if (message.type === 'user') {
    const parts = partsOf(message.content);
    if (parts.some((part) => 'functionResponse' in part)) return;
    const texts = textsOf(message.displayContent ?? parts).filter((text) => !INJECTED.test(text));
    const images = parts.flatMap(({ inlineData }) =>
      inlineData ? imageFrom(stringAt(inlineData, 'data'), report) : [],
    );
    transcript.ask(texts.join('\n').split(REFERENCED_FILES, 1).join(''), images, message.id);
  } else if (message.type === 'gemini' || message.type === 'model') {
    addReply(transcript, message);
  } else if (!NOTICES.includes(message.type)) {
    report.skipUnknown(message.type);
  }
}

function addReply(transcript: Transcript, message: JsonObject): void {
  const text = textOf(message);
  if (ACKNOWLEDGEMENT.test(text)) return;
  transcript.model = stringOf(message.model) || transcript.model;
  transcript.setReplyKey(message.id);
  const thoughts = objectsOf(message.thoughts).flatMap(({ subject, description }) =>
    textsOf([subject, description]),
  );
  transcript.think(thoughts.join('\n\n'));
  transcript.say(text);
  for (const { name, args, result, resultDisplay, status } of objectsOf(message.toolCalls)) {
    const outputs = partsOf(result).map(({ text: given, functionResponse }) => {
      const { output, error } = objectOf(objectOf(functionResponse).response);
      return given ?? output ?? error;
    });
    const isError = status === 'error' || status === 'cancelled';
    transcript.ranTool(name, args, textsOf(outputs).join('\n') || stringOf(resultDisplay), isError);
  }
}
