/** The `propose_edit` tool: its definition, and its input as an edit. */
import type { ToolCall, ToolDefinition } from '../conversation/entries';
import type { Edit } from './edit';

export const PROPOSE_EDIT_TOOL: ToolDefinition = {
  name: 'propose_edit',
  description:
    'Propose replacing old_text, which must be in the file exactly once, with new_text. An empty old_text makes a new file. Writes nothing: the user reviews and applies it.',
  input_schema: {
    type: 'object',
    properties: { path: { type: 'string' }, old_text: { type: 'string' }, new_text: { type: 'string' } },
    required: ['path', 'old_text', 'new_text'],
  },
};

export function editIn({ input }: ToolCall): Edit | undefined {
  const { path, old_text: oldText, new_text: newText } = input;
  const isValid = typeof path === 'string' && typeof oldText === 'string' && typeof newText === 'string';
  return isValid && path !== '' ? { path, oldText, newText: newText.toWellFormed() } : undefined;
}
