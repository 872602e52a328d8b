/** Show Context: a planned request, piece by piece, and what it leaves out. */
import type { PromptBlock } from '../../core/model/api';
import type { WhyWithheld } from '../../core/prompt/images';
import { notesThatFit } from '../../core/prompt/additions';
import type { Plan } from '../../core/trim/plan';
import type { RequestInputs } from '../../core/prompt/request-inputs';
import { setupSize, type Size, textSize, tokensIn } from '../../core/model/tokens/size';
import type { Conversation } from '../../core/conversation/conversation';
import { type Exchange, receivedBlocks } from '../../core/conversation/exchange';
import { excerpt, plural } from '../../core/text';
import { ALWAYS_ALLOWED } from '../../protocol/history';
import type { Preview } from '../../protocol/view';
import { reachLabel } from './items';
import { describeTurns } from './tool-parts';

const IMAGE_REASONS: Record<WhyWithheld, string> = {
  unsupported: 'This model reads no images.',
  refused: 'The server refused this image.',
  'too-many': 'The server takes only so many images, and the oldest go first.',
};

export function previewOf(conversation: Conversation, plan: Plan, requestInputs: RequestInputs): Preview {
  const { setup, assembly, request, tokens, budget, rates } = plan;
  // Spread over the pieces by size, so that they add up to the meter's figure.
  const tokensFor = (size: Size): number =>
    Math.round((tokensIn(size, rates) * tokens) / tokensIn(assembly.size, rates));
  const tools = {
    label: `Tools: ${setup.tools.map(({ name }) => name).join(', ')}`,
    tokens: tokensFor(setupSize({ ...setup, system: '' })),
    text: JSON.stringify(setup.tools, null, 2),
  };
  const willTrim = plan.entries.some(({ type }) => type === 'trim');
  const { reach } = conversation;
  const isAlwaysAllowed = requestInputs.alwaysAllowedAt !== undefined;
  const scope = requestInputs.settings['memory.scope'];
  const hasOpenHistory =
    !!plan.cut?.through || isAlwaysAllowed || reach.isWholeWorkspace(scope) || reach.named(scope).length > 0;
  return {
    model: request.model,
    tokens,
    budget,
    remarks: [
      plan.overflow,
      willTrim ? 'Sending this request trims the conversation as shown.' : undefined,
      describeMissingRules(plan.cut),
      hasOpenHistory
        ? 'Earlier passages that match your message well are added when you send it, and shown beside it.'
        : undefined,
      conversation.queue.length > 0 ? 'This is the request for the oldest waiting message.' : undefined,
      request.messages.at(-1)?.role === 'user' ? undefined : 'What you type next is added as the last turn.',
    ].filter((remark) => remark !== undefined),
    sent: [
      { label: 'System prompt', tokens: tokensFor(textSize(setup.system)), text: setup.system },
      ...(setup.tools.length > 0 ? [tools] : []),
      ...assembly.pieces.map(({ label, bytes, dense, blocks }) => ({
        label,
        tokens: tokensFor({ bytes, dense }),
        text: blocks.map(textOf).join('\n\n'),
      })),
    ],
    notSent: [...omissions(conversation, plan), ...unsentNotes(requestInputs)],
    reach: isAlwaysAllowed
      ? [{ to: ALWAYS_ALLOWED, label: "This workspace's whole history, in every conversation" }]
      : [...reach.attached.keys()].map((to) => ({ to, label: reachLabel(conversation, to) })),
  };
}

function describeMissingRules(cut: Plan['cut']): string | undefined {
  if (!cut?.missingRules) return undefined;
  const missing = `${cut.missingRules} of your goals and rules ${cut.missingRules === 1 ? 'does' : 'do'} not fit`;
  return cut.crowded
    ? `${missing}: the pins and the message leave no room. Unpin something, or send a shorter message.`
    : `${missing} in the fifth of the budget that is kept for them. Pin the messages that must be sent.`;
}

function unsentNotes(requestInputs: RequestInputs): Preview['notSent'] {
  const sent = notesThatFit(requestInputs);
  return (requestInputs.notes ?? [])
    .filter((note) => !sent.includes(note))
    .map(({ text }) => ({
      label: `Your note: ${excerpt(text, 50)}`,
      reason: 'Notes take at most a tenth of the budget, the newest first.',
    }));
}

function textOf(block: PromptBlock): string {
  switch (block.type) {
    case 'text':
      return block.text;
    case 'thinking':
      return `[Signed thinking] ${block.thinking}`;
    case 'redacted_thinking':
      return '[Encrypted thinking]';
    case 'tool_use':
      return `[Call] ${block.name} ${JSON.stringify(block.input)}`;
    case 'tool_result':
      return `[${block.isError ? 'Error' : 'Result'}] ${block.text}`;
    case 'image':
      return `[Image, ${block.image.mediaType}]`;
  }
}

function omissions(conversation: Conversation, { cut, assembly }: Plan): Preview['notSent'] {
  const trimmed = conversation.cutOf(cut);
  const list: Preview['notSent'] = [];
  if (trimmed > 0) {
    list.push({
      label: describeTurns(1, trimmed),
      reason: 'Trimmed. The note quotes the pins and what matters most, and recall finds the rest.',
    });
  }
  for (const exchange of conversation.exchanges) {
    const reason = exclusionOf(exchange) ?? (exchange.turn > trimmed ? gapIn(exchange) : undefined);
    if (reason) list.push({ label: `Turn ${exchange.turn}: ${excerpt(exchange.message.text, 50)}`, reason });
  }
  for (const [{ name }, why] of assembly.withheldImages)
    list.push({ label: name, reason: IMAGE_REASONS[why] });
  const sentBlocks = new Set<object>(assembly.pieces.flatMap(({ blocks }) => blocks));
  const retired = conversation.exchanges
    .slice(trimmed)
    .filter((exchange) => !exclusionOf(exchange))
    .flatMap(({ rounds }) => rounds)
    .filter((round) =>
      receivedBlocks(round).some((block) => block.type === 'thinking' && !sentBlocks.has(block)),
    );
  if (retired.length > 0) {
    list.push({
      label: `Thinking in ${plural(retired.length, 'response')}`,
      reason: "It is unsigned or another server's, or what came before it has changed.",
    });
  }
  return list;
}

function exclusionOf({ leftOut, message }: Exchange): string | undefined {
  if (leftOut) return leftOut === 'refused' ? 'The model refused it.' : 'You left it out.';
  return message.alone ? 'Asked without history.' : undefined;
}

function gapIn({ cutShort }: Exchange): string | undefined {
  return cutShort && 'The unfinished text of its failed reply.';
}
