/** Codex: a log in which each message is both an item, as the model got it, and an event, as the user saw it. */
import type { Attachment } from '../../../core/conversation/entries';
import { USAGE_LIMIT_NOTE } from '../../../core/recall/shared';
import { drained } from '../drained';
import {
  firstField,
  isObject,
  type JsonObject,
  listOf,
  objectOf,
  parsed,
  stringAt,
  stringOf,
} from '../json-values';
import { attachmentsIn, imageFrom, partsOf, resultTextOf, textsOf } from '../message-parts';
import type { ImportSource } from '../source';
import { Transcript } from '../transcript';
import { forEachThreadRecord, indexedTitle } from './codex-threads';

interface CodexItem {
  time: unknown;
  model: string;
  payload: JsonObject;
}

const INJECTED =
  /^\s*(?:# AGENTS\.md instructions|<\/?(?:environment_context|user_instructions|turn_aborted|user_shell_command|user_action|skill|subagent_notification|recommended_plugins|image)\b)/;
const IDE_CONTEXT =
  /^\s*# (?:Context from my IDE setup|Files mentioned by the user):[^]*?## My request(?: for Codex)?:/;
const BOOKKEEPING: unknown[] = ['session_meta', 'turn_context', 'event_msg', 'compacted', 'world_state'];
const UNSHOWN_ITEMS: unknown[] = ['ghost_snapshot', 'compaction'];

export const codex: ImportSource = {
  name: 'Codex',

  // The first versions wrote a header and bare items.
  recognises: ({ records }) =>
    records.some(
      (record) =>
        ('payload' in record && ['session_meta', 'response_item'].includes(stringOf(record.type))) ||
        record.record_type === 'state',
    ),

  read(file) {
    const transcript = new Transcript(file.report);
    const items: CodexItem[] = [];
    let [key, model] = ['', ''];
    let isSubagent = false;
    forEachThreadRecord(file, (record) => {
      const { type, timestamp: time } = record;
      const payload = isObject(record.payload) ? record.payload : record;
      if (!key && (type === 'session_meta' || type === undefined)) {
        key = stringOf(payload.id);
        isSubagent = 'subagent' in objectOf(payload.source);
        transcript.setTime(time);
      }
      if (type === 'turn_context') model = stringOf(payload.model);
      transcript.title = stringOf(payload.thread_name) || transcript.title;
      if (isSubagent) file.report.skip('subagent');
      else if (payload.type === 'thread_rolled_back') rollBack(items, Number(stringOf(payload.num_turns)));
      else if (stringAt(payload, 'item', 'type') === 'UserMessage') {
        if (payload.type === 'item_completed')
          items.push({ time, model, payload: asEvent(objectOf(payload.item)) });
      } else if (type === 'response_item' || payload.type === 'user_message' || isUsageLimit(payload))
        items.push({ time, model, payload });
      else if (payload === record && type !== undefined) items.push({ time, model, payload });
      else if (type !== undefined && !BOOKKEEPING.includes(type)) file.report.skipUnknown(type);
    });
    const hasEvents = items.some(({ payload }) => payload.type === 'user_message');
    for (const item of drained(items)) {
      transcript.setTime(item.time);
      transcript.model = item.model;
      if (!hasEvents || item.payload.role !== 'user') addItem(transcript, item.payload);
    }
    transcript.title = indexedTitle(file.path, key) || transcript.title;
    file.add(key || (transcript.items[0]?.text ?? ''), transcript);
  },

  places: ({ home, variables }) =>
    [['sessions', /^\d+$/, /^\d+$/, /^\d+$/], ['archived_sessions']].map((folders) => ({
      root: variables.CODEX_HOME || `${home}/.codex`,
      steps: [...folders, /^rollout-.*\.jsonl$/],
      ties: [{ fromStart: (text) => firstField(text, 'cwd') }],
      chatId: /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/,
    })),
};

function isUsageLimit({ type, message }: JsonObject): boolean {
  return type === 'error' && /usage limit/i.test(stringOf(message));
}

/** From version 0.147 typed text is a completed item, in place of a `user_message` event. */
function asEvent({ content }: JsonObject): JsonObject {
  const images = partsOf(content).flatMap((part) => part.image_url ?? []);
  return { type: 'user_message', message: textsOf(content).join('\n\n'), images };
}

/** The user went back by that many messages. */
function rollBack(items: CodexItem[], count: number): void {
  for (let left = count; left > 0; left--) {
    const start = items.findLastIndex(({ payload }) => payload.type === 'user_message');
    if (start < 0) return;
    items.length = start;
  }
}

function addItem(transcript: Transcript, item: JsonObject): void {
  const { report } = transcript;
  const ask = (texts: string[], attachments: Attachment[]): void =>
    transcript.ask(
      texts
        .filter((text) => !INJECTED.test(text))
        .join('\n\n')
        .replace(IDE_CONTEXT, ''),
      attachments,
    );
  if (isUsageLimit(item)) return transcript.note(USAGE_LIMIT_NOTE);
  switch (item.type) {
    case 'user_message':
      return ask(
        [stringOf(item.message)],
        listOf(item.images).flatMap((url) => imageFrom(stringOf(url), report)),
      );
    case 'message':
      if (item.role === 'user') ask(textsOf(item.content), attachmentsIn(item.content, report));
      if (item.role === 'assistant') transcript.say(textsOf(item.content).join('\n\n'));
      return;
    case 'reasoning':
      return transcript.think(textsOf(item.summary).join('\n\n'));
    case 'function_call':
    case 'custom_tool_call':
    case 'local_shell_call':
      return transcript.call(item.call_id, item.name ?? 'shell', item.arguments ?? item.input ?? item.action);
    case 'function_call_output':
    case 'custom_tool_call_output': {
      const text = resultTextOf(objectOf(item.output).content ?? item.output);
      const wrapped = text.startsWith('{"output"') ? parsed(text) : undefined;
      const isError = Number(stringAt(wrapped, 'metadata', 'exit_code')) !== 0;
      return transcript.result(item.call_id, wrapped ? stringAt(wrapped, 'output') : text, { isError });
    }
    case 'web_search_call':
      return transcript.call('', 'web_search', item.action, { mayLackResult: true });
    default:
      if (!UNSHOWN_ITEMS.includes(item.type)) report.skipUnknown(item.type);
  }
}
