/** ChatGPT: the conversations.json of a data export, or one of its parts. A conversation is a tree of nodes. */
import { branchTo } from '../branch';
import {
  isObject,
  type JsonObject,
  listOf,
  objectOf,
  objectsOf,
  parsed,
  stringAt,
  stringOf,
} from '../json-values';
import type { ImportSource, SourceFile } from '../source';
import { Transcript } from '../transcript';

const CONTEXT_TYPES: unknown[] = ['user_editable_context', 'model_editable_context', 'reasoning_recap'];
/** Citations and other widgets, between characters of the private use area. */
const WIDGET = /\ue200(\w*)\ue202?([^\ue200\ue201]*)\ue201|[\ue203-\ue206]/g;

export const chatGpt: ImportSource = {
  name: 'ChatGPT',
  recognises: ({ records }) => records.some((record) => isObject(record.mapping)),
  read: (file) => file.records().forEach((chat) => readChat(chat, file)),
};

function readChat(chat: JsonObject, file: SourceFile): void {
  if (!isObject(chat.mapping)) return file.report.skipUnknown();
  const { mapping } = chat;
  const nodeAt = (id: unknown): JsonObject | undefined => {
    const node = mapping[stringOf(id)];
    return isObject(node) ? node : undefined;
  };
  const nodes = objectsOf(Object.values(mapping));
  const timeOf = (node?: JsonObject): number => Number(stringAt(node, 'message', 'create_time')) || 0;
  const leaf = nodeAt(chat.current_node) ?? nodes.reduce((a, b) => (timeOf(a) > timeOf(b) ? a : b), {});
  const branch = branchTo(leaf, (node) => nodeAt(node.parent));
  for (const node of nodes) {
    if (!branch.has(node) && stringAt(node, 'message', 'author', 'role') === 'user')
      file.report.skip('branch');
  }
  const transcript = new Transcript(file.report);
  transcript.title = stringOf(chat.title);
  transcript.model = stringOf(chat.default_model_slug);
  transcript.setTime(chat.create_time);
  for (const { message } of [...branch].reverse()) {
    if (isObject(message)) addMessage(transcript, message);
  }
  const id = stringOf(chat.conversation_id ?? chat.id);
  file.add(id || `${stringOf(chat.create_time)} ${transcript.items[0]?.text}`, transcript);
}

function addMessage(transcript: Transcript, message: JsonObject): void {
  const content = objectOf(message.content);
  const metadata = objectOf(message.metadata);
  const role = stringAt(message, 'author', 'role');
  const isHidden = metadata.is_visually_hidden_from_conversation || metadata.is_user_system_message;
  if (role === 'system' || CONTEXT_TYPES.includes(content.content_type) || (isHidden && role !== 'tool'))
    return;
  transcript.setTime(message.create_time);
  transcript.setReplyKey(message.id);
  transcript.model = stringOf(metadata.model_slug) || transcript.model;
  const text = textOf(content);
  const recipient = stringOf(message.recipient) || 'all';
  if (role === 'tool' || content.content_type === 'execution_output') {
    const isError = content.content_type === 'system_error';
    if (text) transcript.result('', text, { isError, name: stringAt(message, 'author', 'name') });
  } else if (content.content_type === 'thoughts') {
    transcript.think(
      objectsOf(content.thoughts)
        .map((thought) => stringOf(thought.content))
        .join('\n\n'),
    );
  } else if (text === undefined) {
    transcript.report.skipUnknown(content.content_type);
  } else if (role === 'user') {
    transcript.ask(text, [], message.id);
  } else if (role !== 'assistant') {
    transcript.report.skipUnknown(role);
  } else if (recipient !== 'all' || content.content_type === 'code') {
    // Exports omit the output of some tools. An answer follows all the same, so the call did not fail.
    transcript.call('', recipient === 'all' ? 'code' : recipient, text, { mayLackResult: true });
  } else {
    transcript.say(text.replace(WIDGET, widgetText));
  }
}

function textOf(content: JsonObject): string | undefined {
  if (!('parts' in content)) {
    const text = content.text ?? content.result;
    return typeof text === 'string' ? text : undefined;
  }
  const texts = listOf(content.parts).map((part) => {
    if (stringAt(part, 'content_type') === 'image_asset_pointer') return '[Image]';
    return isObject(part) ? stringOf(part.text) : stringOf(part);
  });
  return texts.filter(Boolean).join('\n\n');
}

/** An entity stands for a name in the sentence. */
function widgetText(_widget: string, kind?: string, data = ''): string {
  return kind === 'entity' ? stringOf(listOf(parsed(data))[1]) : '';
}
