/** The export for people: every message whole, with all that happened around it. */
import { noteText } from '../prompt/trim-note';
import { resultText } from '../prompt/turns';
import { Conversation, type TimelineItem } from '../conversation/conversation';
import type { Attachment, Block, EntryOf, Speaker, ToolCall } from '../conversation/entries';
import { type Exchange, isFinished, type Round, shownBlocks, shownRounds } from '../conversation/exchange';
import { maskedExchange } from '../conversation/masked';
import { maskSecrets } from '../secrets/secrets';
import { describeMilestone } from '../recall/milestone-wording';
import { formatCount, isBlank, plural } from '../text';
import { containedMarkdown } from './markdown/contained';
import { codeSpan, fenced, folded, literalBlock, literalInline } from './markdown/literal';
import type { TransferRecord } from './record';

interface ExportInputs {
  conversation: Conversation;
  formatTime: (at: number) => string;
}

const SPEAKERS: Record<Speaker, string> = { user: 'You', assistant: 'Assistant' };
const LEFT_OUT = { 'by-user': 'left out', refused: 'left out: the server refused it' };

/** The file in pieces: one for each title, exchange and marker. */
export function* markdownExport(
  records: Iterable<TransferRecord>,
  { formatTime }: { formatTime: (at: number) => string },
): Iterable<string> {
  for (const { entries } of records) {
    const conversation = new Conversation(entries);
    const inputs = { conversation, formatTime };
    yield joinBlocks([`# ${literalInline(conversation.title) || 'Untitled conversation'}`]);
    for (const item of conversation.timeline) yield joinBlocks(itemBlocks(item, inputs));
    for (const message of conversation.queue) {
      const title = heading('You', formatTime(message.at), ['waiting, not sent']);
      yield joinBlocks([title, literalBlock(message.text), attachmentLine(message.attachments)]);
    }
  }
}

function joinBlocks(blocks: string[]): string {
  return `${blocks.filter((block) => block !== '').join('\n\n')}\n\n`;
}

function heading(name: string, time: string, marks: (string | false | undefined)[] = []): string {
  const shown = marks.filter((mark) => typeof mark === 'string');
  return `## ${literalInline([name, time, ...shown].join(' · '))}`;
}

function remark(text: string): string {
  return `*${literalInline(text)}*`;
}

function itemBlocks(item: TimelineItem, inputs: ExportInputs): string[] {
  if (item.type === 'exchange') return exchangeBlocks(maskedExchange(item), inputs);
  const time = inputs.formatTime(item.at);
  switch (item.type) {
    case 'project':
      return isBlank(item.text)
        ? marker('The project instructions were withdrawn.', time)
        : marker(`Project instructions from ${item.name}${item.cut ? ', cut to fit' : ''}`, time, [
            folded(item.name, [fenced(item.text, 'text')]),
          ]);
    case 'handoff':
      return [heading('Handoff from an earlier conversation', time), containedMarkdown(item.text)];
    case 'carried': {
      const state = inputs.conversation.carried.has(item.id) ? 'pinned' : 'no longer pinned';
      return [
        heading(SPEAKERS[item.speaker], time, ['from an earlier conversation', state]),
        item.speaker === 'user' ? literalBlock(item.text) : containedMarkdown(item.text),
        attachmentLine(item.attachments),
      ];
    }
    case 'continued':
      return marker('Continued in a new conversation', time);
    case 'reach':
      return marker(
        `Opened ${item.to ? 'another conversation' : "the workspace's history"} to the model`,
        time,
      );
    case 'forked-from':
      return marker('Forked here from another conversation', time);
    case 'forked-to':
      return marker('Forked to another conversation', time);
    case 'trim':
      return trimBlocks(item, time, inputs.conversation);
    case 'milestone':
      return marker(maskSecrets(describeMilestone(item)), time);
    case 'note':
      return [heading('Note', time, ['never sent']), literalBlock(maskSecrets(item.text))];
  }
}

/** Between rules, so that nobody takes it for part of a message. */
function marker(text: string, time: string, details: string[] = []): string[] {
  return ['---', remark(`${text} · ${time}`), ...details, '---'];
}

function trimBlocks(trim: EntryOf<'trim'>, time: string, conversation: Conversation): string[] {
  const cut = conversation.cutOf(trim);
  if (cut === 0) return marker('Context restored: the model is sent every exchange again', time);
  const sizes = `from ${formatCount(trim.tokensBefore)} to ${formatCount(trim.tokensAfter)} tokens`;
  return marker(
    `Context trimmed ${sizes}: the model gets a note in place of the first ${plural(cut, 'exchange')}`,
    time,
    [folded('The note', [fenced(noteText(conversation, trim), 'text')])],
  );
}

function exchangeBlocks(exchange: Exchange, { conversation, formatTime }: ExportInputs): string[] {
  const { message, pinned, leftOut, applied } = exchange;
  const rounds = shownRounds(exchange);
  const exclusion = leftOut && LEFT_OUT[leftOut];
  const question = [
    heading('You', formatTime(message.at), [
      pinned.user && 'pinned',
      exclusion,
      message.alone && 'asked without history',
    ]),
    literalBlock(message.text),
    attachmentLine(message.attachments),
  ];
  const [first] = rounds;
  if (!first) return question;
  return [
    ...question,
    heading('Assistant', formatTime(first.start.at), [
      first.start.model || undefined,
      pinned.assistant && 'pinned',
      exclusion,
      applied && `applied to ${applied}`,
    ]),
    ...rounds.flatMap((round) => roundBlocks(round, conversation)),
    ending(exchange),
  ];
}

function attachmentLine(attachments: Attachment[]): string {
  const names = attachments.map(
    (each) => codeSpan(each.name) + (each.kind === 'text' && each.cut ? ' (cut)' : ''),
  );
  return names.length > 0 ? `Attached: ${names.join(', ')}` : '';
}

function roundBlocks(round: Round, conversation: Conversation): string[] {
  return shownBlocks(round).map((block) => replyBlock(block, round, conversation));
}

function replyBlock(block: Block, round: Round, conversation: Conversation): string {
  switch (block.type) {
    case 'text':
      return isBlank(block.text) ? '' : containedMarkdown(block.text);
    case 'thinking':
      return isBlank(block.thinking) ? '' : folded('Thinking', [fenced(block.thinking, 'text')]);
    case 'redacted_thinking':
      return '';
    case 'tool_use':
      return toolBlock(block, round, conversation);
  }
}

function toolBlock(call: ToolCall, round: Round, conversation: Conversation): string {
  const result = round.results?.find((each) => each.call === call.id);
  const text = result && resultText(conversation, result);
  return folded(`Tool: ${call.name}${result?.isError ? ' (failed)' : ''}`, [
    fenced(JSON.stringify(call.input), 'json'),
    text === undefined ? remark('No result.') : fenced(text, 'text'),
  ]);
}

function ending(exchange: Exchange): string {
  const outcome = exchange.rounds.at(-1)?.end?.outcome;
  if (outcome?.kind === 'stopped') return remark('Stopped.');
  if (outcome?.kind === 'failed')
    return remark(`Failed: ${maskSecrets(outcome.failure.detail) || outcome.failure.kind}`);
  if (!outcome || !isFinished(exchange)) return remark('The reply did not finish.');
  if (outcome.stop === 'refusal') return remark('The model declined to go on.');
  const isCutOff = outcome.stop === 'max_tokens' || outcome.stop === 'model_context_window_exceeded';
  return isCutOff ? remark('Cut off at the length limit.') : '';
}
