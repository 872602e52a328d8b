/** The tools with which the model looks up what it is not sent. */
import type { ToolDefinition } from '../conversation/entries';

export const RECALL_TOOL: ToolDefinition = {
  name: 'recall',
  description:
    'Search the turns left out of this conversation, and earlier conversations that are open to it. Gives the best passages verbatim, oldest first.',
  input_schema: {
    type: 'object',
    properties: { query: { type: 'string', description: 'Keywords. Separate other phrasings with |' } },
    required: ['query'],
  },
};

export const READ_TURNS_TOOL: ToolDefinition = {
  name: 'read_turns',
  description: 'Read whole turns that recall pointed to. Omit conversation for this one.',
  input_schema: {
    type: 'object',
    properties: { conversation: { type: 'string' }, from: { type: 'integer' }, to: { type: 'integer' } },
    required: ['from', 'to'],
  },
};

export const MEMORY_TOOLS = [RECALL_TOOL, READ_TURNS_TOOL];
