/**
 * Cline, and Roo Code, which began as a copy of it: a task's api_conversation_history.json. It is what the model
 * was sent, so a "user" message is mostly tool output, and what was typed is inside a tag.
 */
import type { Attachment } from '../../../core/conversation/entries';
import { type JsonObject, objectOf, objectsOf, parsed, stringAt, stringOf } from '../json-values';
import { addReplyPart, attachmentsIn, partsOf, resultTextOf, textsOf } from '../message-parts';
import type { ChatFolder, Sample, ImportSource, SourceFile } from '../source';
import { Transcript } from '../transcript';
import { segmentsOf } from './tagged-text';

/** These tools only speak to the user, in the field that is named here. */
const SPEAKING_TOOLS = new Map([
  ['attempt_completion', 'result'],
  ['ask_followup_question', 'question'],
  ['plan_mode_respond', 'response'],
  ['plan_mode_response', 'response'],
  ['act_mode_respond', 'response'],
]);
const TOOL_TAG = /(?:^[ \t]*|(?<=[.:>]))<(thinking|think|condense|[a-z]+(?:_[a-z]+)+)>/gm;
const RESULT_HEADER = /^\[([\w.-]+)(?: [^]{0,2000}?)?\] Result:\s*/;
/** The line with which the tool introduces typed text. A file that was read may hold the same tags. */
const INTRODUCTION =
  /(?:^|\n)(?:The user |New (?:instructions|message) |\[The user |.*the user provided).*[:.\]]\s*$/;
const NOT_RUN = /^(?=(?:Skipping tool|Tool) \[([\w.-]+))/;
const FAILURE = /^(?:The tool execution failed|The user denied this operation|(?:Skipping tool|Tool) \[)/;

export const cline: ImportSource = {
  name: 'Cline',
  storesPlainMessages: true,
  recognises: (sample) => /^<task>\n|^<environment_details>/m.test(markedText(sample)),
  read: readTask,
  places: ({ home, userFolder }) =>
    [`${userFolder}/globalStorage/saoudrizwan.claude-dev`, `${home}/.cline/data`].map(tasksIn),
};

export const rooCode: ImportSource = {
  name: 'Roo Code',
  storesPlainMessages: true,
  // Cline names the mode too, but in capitals.
  recognises: (sample) =>
    /^(?:# Current Workspace Directory \(|<slug>|# Current Mode\n[a-z])/m.test(markedText(sample)),
  read: readTask,
  places: ({ userFolder }) => [tasksIn(`${userFolder}/globalStorage/rooveterinaryinc.roo-cline`)],
};

/** The first message's text, if it is a task's. A plain list may use a task tag, but has no environment. */
function markedText({ records, text }: Sample): string {
  const first = records[0]?.role === 'user' ? textsOf(records[0].content).join('\n') : '';
  const isCut = records.length === 1 && !/\]\s*$/.test(text.slice(-100)) && /^\s*\[/.test(text);
  return isCut || first.includes('<environment_details>')
    ? first.replace('<environment_details>', '\n$&')
    : '';
}

function tasksIn(root: string): ChatFolder {
  const folderIn = (text: string): string =>
    stringOf(
      parsed(`"${/# Current Work(?:ing|space) Directory \((.{1,4096}?)\) Files/.exec(text)?.[1] ?? ''}"`),
    );
  return {
    root,
    steps: ['tasks', /./, 'api_conversation_history.json'],
    ties: [
      {
        index: '../../state/taskHistory.json',
        fromIndex: (index, [, task]) =>
          stringOf(objectsOf(index).find(({ id }) => id === task)?.cwdOnTaskInitialization),
      },
      { index: 'history_item.json', fromIndex: (item) => stringAt(item, 'workspace') },
      { fromStart: folderIn },
    ],
  };
}

function readTask(file: SourceFile): void {
  const task = new Task(new Transcript(file.report));
  let key = '';
  file.records().forEach((message) => {
    // The file names no task, but its first message holds the time and the state of the editor.
    key ||= stringOf(message.ts) + textsOf(message.content).join();
    if (!message.isSummary && !message.isTruncationMarker) task.add(message);
  });
  file.add(key, task.transcript);
}

class Task {
  /** The last reply's calls that have no result yet. A result in plain text knows only the name. */
  private calls: { id: string; name: string }[] = [];
  /** The buttons that the last question offered. */
  private options: string[] = [];

  constructor(readonly transcript: Transcript) {}

  add(message: JsonObject): void {
    const { transcript } = this;
    const environment = textsOf(message.content).join('\n').split('<environment_details>')[1] ?? '';
    transcript.setTime(message.ts ?? timeIn(environment));
    transcript.model =
      stringAt(message, 'modelInfo', 'modelId') ||
      (/^<model>(.*)<\/model>/m.exec(environment)?.[1] ?? transcript.model);
    if (message.role === 'user') this.addUserTurn(partsOf(message.content));
    else if (message.role === 'assistant') this.addReply(partsOf(message.content));
    else if (message.type !== 'reasoning') transcript.report.skipUnknown(message.role ?? message.type);
  }

  private addReply(parts: JsonObject[]): void {
    this.calls = [];
    this.options = [];
    for (const part of parts) {
      if (part.type === 'tool_use')
        this.addCall(stringOf(part.id), stringOf(part.name), objectOf(part.input));
      else if (part.type === 'text') this.addReplyText(stringOf(part.text));
      else addReplyPart(this.transcript, part);
    }
  }

  private addReplyText(text: string): void {
    for (const segment of segmentsOf(
      text.replace(/\[Response interrupted by [^\]]{0,300}\]\s*$/, ''),
      TOOL_TAG,
    )) {
      if (!('tag' in segment)) this.transcript.say(segment.text.trim());
      else if (segment.tag.startsWith('think')) this.transcript.think(segment.text.trim());
      else this.addCall(segment.tag, segment.tag, parametersIn(segment.text));
    }
  }

  private addCall(id: string, name: string, input: JsonObject): void {
    const field = SPEAKING_TOOLS.get(name);
    this.calls.push({ id, name });
    if (!field) return this.transcript.call(id, name, input);
    this.transcript.say(stringOf(input[field] ?? input.input));
    this.options = optionsIn(input.options ?? input.follow_up);
  }

  private addUserTurn(parts: JsonObject[]): void {
    const typed: string[] = [];
    const attachments: Attachment[] = [];
    const outputs = new Map<(typeof this.calls)[number], { texts: string[]; isError: boolean }>();
    let call: (typeof this.calls)[number] | undefined;
    for (const part of parts) {
      const isResult = part.type === 'tool_result';
      const whole = isResult ? resultTextOf(part.content) : stringOf(part.text);
      const [header = '', name] = RESULT_HEADER.exec(whole) ?? NOT_RUN.exec(whole) ?? [];
      const index = this.calls.findIndex((each) =>
        isResult ? each.id === part.tool_use_id : each.name === name,
      );
      // A header may name its tool differently from the call.
      if (isResult || name) [call] = this.calls.splice(Math.max(index, 0), 1);
      const output =
        call && !SPEAKING_TOOLS.has(call.name)
          ? (outputs.get(call) ?? { texts: [], isError: false })
          : undefined;
      const text = whole.slice(header.length).replace(/(?:^|\n)<environment_details>[^]*/, '');
      const mayBeOutput = output?.texts.length === 0;
      const found = typedIn(text, mayBeOutput);
      // A task that is resumed twice repeats the message.
      if (found && ![...this.options, ...typed].includes(found.typed)) typed.push(found.typed);
      if (found) attachments.push(...mentionedFiles(found.after));
      const rest = (found?.before ?? text).trim();
      if (!call || !output) continue;
      if (rest && !/^(?:# (?:TODO LIST|task_progress)|\[TASK RESUMPTION)/.test(rest)) output.texts.push(rest);
      output.isError ||= part.is_error === true || FAILURE.test(rest);
      outputs.set(call, output);
    }
    for (const [{ id }, { texts, isError }] of outputs)
      this.transcript.result(id, texts.join('\n\n'), { isError });
    if (typed.length === 0) return;
    this.transcript.ask(typed.join('\n\n'), [
      ...attachments,
      ...attachmentsIn(parts, this.transcript.report),
    ]);
  }
}

function typedIn(
  text: string,
  mayBeOutput: boolean,
): { before: string; typed: string; after: string } | undefined {
  const feedback = text.startsWith('{"status"') ? stringAt(parsed(text), 'feedback') : '';
  if (feedback) return { before: text, typed: feedback, after: '' };
  const opening = /<(task|feedback|answer|user_message)>/.exec(text);
  const end = opening ? text.indexOf(`</${opening[1]}>`, opening.index) : -1;
  if (!opening || end < 0) return undefined;
  const before = text.slice(0, opening.index);
  const isIntroduced = INTRODUCTION.test(before.slice(-500)) || /<\/explicit_instructions>\s*$/.test(before);
  if (!isIntroduced && (mayBeOutput || before.trim() !== '')) return undefined;
  const typed = text
    .slice(opening.index + opening[0].length, end)
    .replace(/'([^'\n]+)' \(see below for (?:file|folder|site) content\)/g, '@$1');
  return { before, typed: typed.trim(), after: text.slice(end) };
}

function mentionedFiles(text: string): Attachment[] {
  return [...segmentsOf(text, /^<((?:file|folder|url)_content) \w+="(.*)">/gm)].flatMap((segment) =>
    'tag' in segment ? [{ kind: 'text', name: segment.attributes, text: segment.text.trim() }] : [],
  );
}

function parametersIn(text: string): JsonObject {
  const fields = [...segmentsOf(text, /<(\w+)>/g)].flatMap((each) =>
    'tag' in each ? [[each.tag, each.text.trim()] as const] : [],
  );
  return fields.length > 0 ? Object.fromEntries(fields) : { input: text.trim() };
}

/** A list, its JSON, or `suggest` elements. */
function optionsIn(options: unknown): string[] {
  if (typeof options !== 'string') return textsOf(options);
  const suggested = [...segmentsOf(options, /<(suggest)( [^>]*)?>/g)].filter((segment) => 'tag' in segment);
  return [...textsOf(parsed(options)), ...suggested.map(({ text }) => text.trim())];
}

/** Roo writes ISO time. Cline writes the user's local form, of which only the American one is unambiguous. */
function timeIn(environment: string): string | undefined {
  const line = /# Current Time\n(.{0,200})/.exec(environment)?.[1] ?? '';
  const [, local, sign, hours = '', minutes] =
    /^([\d/]+, [\d:]+\s[AP]M) \(.*UTC([+-])(\d+):(\d\d)\)/.exec(line) ?? [];
  if (local) return `${local.replace(/\s/g, ' ')} GMT${sign}${hours.padStart(2, '0')}${minutes}`;
  return /\d{4}-\d\d-\d\dT[\d:.]+Z/.exec(line)?.[0];
}
