/** claude.ai: the conversations.json of an account's data export. */
import type { Attachment } from '../../../core/conversation/entries';
import { branchTo } from '../branch';
import { isList, type JsonObject, objectsOf, stringOf } from '../json-values';
import { addReplyPart, partsOf, textsOf } from '../message-parts';
import type { ImportSource, SourceFile } from '../source';
import { Transcript } from '../transcript';

export const claudeAi: ImportSource = {
  name: 'claude.ai',
  recognises: ({ records }) => records.some((record) => 'chat_messages' in record),
  read: (file) => file.records().forEach((chat) => readChat(chat, file)),
};

function readChat(chat: JsonObject, file: SourceFile): void {
  if (!isList(chat.chat_messages)) return file.report.skipUnknown();
  const messages = objectsOf(chat.chat_messages);
  const shown = new Set(shownMessages(messages, chat.current_leaf_message_uuid));
  const transcript = new Transcript(file.report);
  transcript.title = stringOf(chat.name);
  transcript.model = stringOf(chat.model);
  transcript.setTime(chat.created_at);
  for (const message of messages) if (!shown.has(message)) file.report.skip('branch');
  for (const message of shown) {
    transcript.setTime(message.created_at);
    // `text` repeats `content`, which older exports lack.
    const parts = partsOf(message.content).filter(({ type, text }) => type !== 'token_budget' && text !== '');
    const content = parts.length > 0 ? parts : partsOf(message.text);
    if (message.sender === 'human') {
      const attachments = attachmentsOf(message);
      const typed = textsOf(content).join('\n\n') || (attachments.length > 0 ? '' : uploadsOf(message));
      transcript.ask(typed, attachments, message.uuid);
    } else if (message.sender === 'assistant') {
      for (const [index, part] of content.entries()) {
        transcript.setReplyKey(`${stringOf(message.uuid)} ${index}`);
        addReplyPart(transcript, part);
      }
    } else {
      file.report.skipUnknown(message.sender);
    }
  }
  file.add(stringOf(chat.uuid) || `${stringOf(chat.created_at)} ${transcript.items[0]?.text}`, transcript);
}

function shownMessages(messages: JsonObject[], leafId: unknown): JsonObject[] {
  const byId = new Map(messages.flatMap((message) => (message.uuid ? [[message.uuid, message]] : [])));
  const parentOf = (message: JsonObject): JsonObject | undefined =>
    byId.get(message.parent_message_uuid ?? '');
  if (!messages.some(parentOf)) return messages;
  const newest = messages.reduce((a, b) => (stringOf(a.created_at) > stringOf(b.created_at) ? a : b));
  const previous = new Map(messages.map((message, index) => [message, messages[index - 1]]));
  const branch = branchTo(byId.get(leafId ?? '') ?? newest, (message) =>
    'parent_message_uuid' in message ? parentOf(message) : previous.get(message),
  );
  return [...branch].reverse();
}

/** The export names an image or a PDF, and lacks it. Without this, its reply would join the one before. */
function uploadsOf(message: JsonObject): string {
  return objectsOf(message.files)
    .flatMap(({ file_name: name }) => (stringOf(name) ? `[File: ${stringOf(name)}]` : []))
    .join('\n');
}

function attachmentsOf(message: JsonObject): Attachment[] {
  return objectsOf(message.attachments).flatMap(({ file_name: name, extracted_content: text }) =>
    typeof text === 'string' && text ? [{ kind: 'text', name: stringOf(name) || 'Pasted text', text }] : [],
  );
}
