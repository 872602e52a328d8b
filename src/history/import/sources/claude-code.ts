/** Claude Code: a log of records that name their parents. */
import { USAGE_LIMIT_NOTE } from '../../../core/recall/shared';
import { branchTo } from '../branch';
import { firstField, isObject, type JsonObject, objectOf, stringOf } from '../json-values';
import { addReplyPart, addResultPart, attachmentsIn, partsOf, resultTextOf, textsOf } from '../message-parts';
import type { ImportSource, SourceFile } from '../source';
import { Transcript } from '../transcript';
import { commandIn, isCompactionSummary, typedText } from './claude-code-text';

interface Node {
  uuid: string;
  parent?: Node;
  /** Absent for bookkeeping, which only links the others. */
  role?: 'user' | 'assistant';
  isMeta: boolean;
  isUsageLimit: boolean;
  time: unknown;
  replyId: string;
  model: string;
  content: unknown;
}

const BOOKKEEPING =
  /^(?:system|attachment|progress|summary|file-history-\w+|queue-operation|permission-mode|mode|last-prompt|(?:custom|ai)-title|agent-\w+|tag|pr-link)$/;

export const claudeCode: ImportSource = {
  name: 'Claude Code',

  recognises: ({ records }) =>
    records.some(
      (record) =>
        ('parentUuid' in record && ('type' in record || 'isSidechain' in record)) ||
        ((record.type === 'user' || record.type === 'assistant') && isObject(record.message)) ||
        (record.type === 'summary' && 'leafUuid' in record) ||
        record.type === 'file-history-snapshot' ||
        record.type === 'queue-operation',
    ),

  read(file) {
    const { nodes, key, title } = readLog(file);
    const leaf = nodes.findLast(({ role }) => role);
    const branch = branchTo(leaf, ({ parent }) => parent);
    const replies = new Set<string>();
    const transcript = new Transcript(file.report);
    transcript.title = title;
    for (const { replyId } of branch) if (replyId) replies.add(replyId);
    // Calls that ran side by side fork the tree too, so a reply's other parts and results lie beside the branch.
    const calls = new Set<unknown>();
    for (const node of nodes) {
      const parts = partsOf(node.content);
      node.content = undefined;
      if (node.role === 'assistant' && (branch.has(node) || replies.has(node.replyId))) {
        transcript.setTime(node.time);
        transcript.setReplyKey(node.replyId);
        transcript.model = node.model;
        for (const part of parts) addReplyPart(transcript, part);
        for (const part of parts) if (part.type === 'tool_use') calls.add(part.id);
      }
      if (node.isUsageLimit) transcript.note(USAGE_LIMIT_NOTE);
      if (node.role !== 'user') continue;
      for (const part of parts) {
        if (part.type === 'tool_result' && calls.delete(part.tool_use_id)) addResultPart(transcript, part);
      }
      if (branch.has(node)) addTyped(transcript, { ...node, content: parts });
      else if (!node.isMeta && textsOf(parts).some(typedText)) file.report.skip('branch');
    }
    if (leaf) file.add(key, transcript);
  },

  places: ({ home, variables }) => [
    {
      root: variables.CLAUDE_CONFIG_DIR || `${home}/.claude`,
      steps: ['projects', /./, /^(?!agent-).*\.jsonl$/],
      ties: [{ fromStart: (text) => firstField(text, 'cwd') }],
    },
  ],
};

function readLog(file: SourceFile): { nodes: Node[]; key: string; title: string } {
  const nodes: Node[] = [];
  const byUuid = new Map<unknown, Node>();
  const summaries: JsonObject[] = [];
  let [key, customTitle, aiTitle] = ['', '', ''];
  let isLinked = false;
  file.forEachLogRecord((record) => {
    if (record.isSidechain === true) return file.report.skip('subagent');
    if (record.type === 'summary') summaries.push(record);
    customTitle = stringOf(record.customTitle) || customTitle;
    aiTitle = stringOf(record.aiTitle) || aiTitle;
    const node = nodeOf(record);
    const isKnown =
      record.type === 'user' || record.type === 'assistant' || BOOKKEEPING.test(stringOf(record.type));
    if (!isKnown) file.report.skipUnknown(record.type);
    if (node.uuid ? byUuid.has(node.uuid) : !node.role) return;
    // A first message that was edited is a second root. Any other gap in the links is bridged.
    const isRoot = isLinked && record.parentUuid === null && !node.isMeta && node.role === 'user';
    // A shell command can name an early record as its parent, although nothing was rewound.
    const isShell = commandIn(textsOf(node.content)[0] ?? '').startsWith('!');
    const parent = isShell ? undefined : byUuid.get(record.parentUuid ?? record.logicalParentUuid);
    node.parent = parent ?? (isRoot && textsOf(node.content).some(typedText) ? undefined : nodes.at(-1));
    isLinked ||= parent !== undefined;
    if (node.role) key ||= [stringOf(record.sessionId), node.uuid || textsOf(node.content)[0]].join();
    if (node.uuid) byUuid.set(node.uuid, node);
    nodes.push(node);
  });
  // A file also holds summaries of other sessions.
  const summary = summaries.findLast(({ leafUuid }) => leafUuid === undefined || byUuid.has(leafUuid));
  return { nodes, key, title: customTitle || aiTitle || stringOf(summary?.summary) };
}

function nodeOf(record: JsonObject): Node {
  const message = objectOf(record.message);
  const attachment = objectOf(record.attachment);
  const isQueued = attachment.type === 'queued_command' && (attachment.commandMode ?? 'prompt') === 'prompt';
  const isReply = record.type === 'assistant' && message.model !== '<synthetic>' && !record.isApiErrorMessage;
  const origin = objectOf(record.origin ?? attachment.origin).kind ?? 'human';
  return {
    uuid: stringOf(record.uuid),
    role: isReply ? 'assistant' : record.type === 'user' || isQueued ? 'user' : undefined,
    isMeta: record.isMeta === true || record.isCompactSummary === true || origin !== 'human',
    isUsageLimit:
      record.type === 'assistant' &&
      !isReply &&
      /limit reached|(hit|reached) your .{0,20}limit|out of (extra )?usage/i.test(
        textsOf(message.content).join(),
      ),
    time: record.timestamp,
    replyId: stringOf(message.id),
    model: stringOf(message.model),
    content: partsOf(isQueued ? attachment.prompt : message.content).map(withResultAsText),
  };
}

/** Screenshots in results can be most of a log, and are not kept. */
function withResultAsText(part: JsonObject): JsonObject {
  return part.type === 'tool_result' ? { ...part, content: resultTextOf(part.content) } : part;
}

function addTyped(transcript: Transcript, { uuid, time, content, isMeta }: Node): void {
  const texts = textsOf(content);
  transcript.setTime(time);
  // A summary repeats what came before it, unless that is in another file.
  if (transcript.items.length === 0) transcript.note(texts.find(isCompactionSummary) ?? '');
  if (isMeta) return;
  for (const text of texts) transcript.note(commandIn(text));
  const typed = texts.map(typedText).filter(Boolean).join('\n\n');
  const hasResults = partsOf(content).some(({ type }) => type === 'tool_result');
  if (typed || !hasResults) transcript.ask(typed, attachmentsIn(content, transcript.report), uuid);
}
