/** The `recall` tool: the model searches everything before the cut, and gets the best passages verbatim. */
import type { Conversation } from '../conversation/conversation';
import type { ToolDefinition, ToolResult } from '../conversation/entries';
import { buildIndex, type ConversationIndex } from './indexing';
import { pack, type SourcedQuote } from './pack';
import { splitPhrasings } from './query';
import { rank } from './rank';
import { recallText } from './render';
import type { Steps } from './steps';

export const RECALL_TOOL: ToolDefinition = {
  name: 'recall',
  description: 'Search the turns that were left out of this conversation. Gives the best passages verbatim.',
  input_schema: {
    type: 'object',
    properties: { query: { type: 'string', description: 'Keywords. Separate other phrasings with |' } },
    required: ['query'],
  },
};

export type Recalled = Required<Pick<ToolResult, 'quotes' | 'layout'>>;

const indexes = new WeakMap<Conversation, { revisions: string; index: ConversationIndex }>();

/** The fields of the tool's result. Its `recallText` takes at most `roomBytes`. */
export function* recall(conversation: Conversation, query: string, roomBytes: number): Steps<Recalled> {
  const index = yield* indexBeforeCut(conversation);
  const matches = yield* rank([{ index }], splitPhrasings(query));
  const resultOf = (chosen: readonly SourcedQuote[]): Recalled => ({
    quotes: chosen.map(({ quote }) => quote),
    layout: 'dated',
  });
  return resultOf(
    pack(matches, {
      exchangeOf: ({ message }) => conversation.exchange(message),
      render: (chosen) => recallText(conversation, resultOf(chosen)),
      roomBytes,
    }),
  );
}

function* indexBeforeCut(conversation: Conversation): Steps<ConversationIndex> {
  const trimmed = conversation.exchanges.slice(0, conversation.cutOf(conversation.trim));
  const revisions = trimmed.map(({ id, revision }) => `${id} ${revision}`).join();
  const known = indexes.get(conversation);
  if (known?.revisions === revisions) return known.index;
  const index = yield* buildIndex(trimmed);
  indexes.set(conversation, { revisions, index });
  return index;
}
