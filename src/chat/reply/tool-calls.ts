/** Answers one round's tool calls, within the room that the budget leaves. */
import { type Rates, textSize, weightOf } from '../../core/model/tokens/size';
import { resultText } from '../../core/prompt/turns';
import type { Conversation } from '../../core/conversation/conversation';
import type { Block, ToolCall, ToolResult } from '../../core/conversation/entries';
import type { ToolAnswer } from '../memory/look-up';
import { runTool } from '../tools/registry';
import type { ToolScope } from '../tools/tool';

const RESULT_MAX_BYTES = 40_000;
/** With less room than this, no result is of any use. */
export const USEFUL_RESULT_BYTES = 200;
const NO_ROOM = 'No room left. Answer now.';

interface RoundScope extends ToolScope {
  /** Of ordinary text. Dense text takes more of it, as `rates` says. */
  roomBytes: number;
  rates: Rates;
}

/** After Stop, gives the results that were finished by then, and the room that is left. */
export async function answerCalls(
  calls: ToolCall[],
  scope: RoundScope,
): Promise<{ results: ToolResult[]; roomBytes: number }> {
  const results: ToolResult[] = [];
  let { roomBytes } = scope;
  for (const [index, call] of calls.entries()) {
    const fairShare = Math.max(roomBytes / (calls.length - index), Math.min(roomBytes, USEFUL_RESULT_BYTES));
    const maxBytes = Math.floor(Math.min(RESULT_MAX_BYTES, fairShare));
    const weigh = (answer: ToolAnswer): number =>
      weightOf(
        textSize(resultText(scope.conversation, { call: call.id, ...answer }, answer.sources)),
        scope.rates,
      );
    let result = await answerCall(call, maxBytes, scope);
    // Dense text takes more room than its bytes, so it is asked for again, shorter in proportion.
    for (let most = maxBytes, tries = 0; tries < 2 && !result.isError && weigh(result) > fairShare; tries++) {
      most = Math.floor((most * fairShare) / weigh(result));
      result = await answerCall(call, most, scope);
    }
    if (scope.signal.aborted) break;
    const { text, isError, quotes, layout } = result;
    results.push({ call: call.id, text, ...(isError && { isError }), ...(quotes && { quotes, layout }) });
    roomBytes -= weigh(result);
  }
  return { results, roomBytes };
}

async function answerCall(call: ToolCall, maxBytes: number, scope: RoundScope): Promise<ToolAnswer> {
  return maxBytes < USEFUL_RESULT_BYTES
    ? { text: NO_ROOM, isError: true }
    : runTool({ ...scope, call, maxBytes });
}

/** Local servers number their calls from 0 in every reply, and the API refuses a repeated id. */
export function withUniqueCallIds(blocks: Block[], conversation: Conversation, newId: () => string): Block[] {
  if (!blocks.some(({ type }) => type === 'tool_use')) return blocks;
  const used = new Set<string>();
  for (const entry of conversation.entries) {
    if (entry.type !== 'reply-end') continue;
    for (const block of entry.blocks) if (block.type === 'tool_use') used.add(block.id);
  }
  return blocks.map((block) => {
    if (block.type !== 'tool_use') return block;
    const id = used.has(block.id) ? `call_${newId()}` : block.id;
    used.add(id);
    return { ...block, id };
  });
}
