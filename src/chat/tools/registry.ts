/** Every tool that the model may call. */
import type { ToolDefinition } from '../../core/conversation/entries';
import { cutToBytes, excerpt } from '../../core/text';
import type { ToolAnswer } from '../memory/look-up';
import type { EditorTools } from '../ports/editor-tools';
import { PROPOSE_DELETE, PROPOSE_EDIT, PROPOSE_RENAME } from './edit-tools';
import { editorTools } from './editor-tools';
import { LIST_FILES, READ_FILE, READ_GIT, SEARCH_WORKSPACE } from './file-tools';
import { READ_TURNS, RECALL, TIMELINE } from './history-tools';
import type { Tool, ToolRun } from './tool';

const TOOLS = [
  READ_FILE,
  SEARCH_WORKSPACE,
  LIST_FILES,
  READ_GIT,
  PROPOSE_EDIT,
  PROPOSE_RENAME,
  PROPOSE_DELETE,
  RECALL,
  READ_TURNS,
  TIMELINE,
];
/** Those that stay when a small budget has no room for all. */
export const LEAST_TOOLS = [RECALL.definition, READ_TURNS.definition];

export function toolNamed(name: string): Tool | undefined {
  return TOOLS.find(({ definition }) => definition.name === name);
}

export function offeredTools(canReadFiles: boolean, editor: EditorTools): ToolDefinition[] {
  return toolsWith(editor, canReadFiles)
    .filter(({ reads }) => canReadFiles || reads !== 'files')
    .map(({ definition }) => definition);
}

function toolsWith(editor: EditorTools, canReadFiles: boolean): Tool[] {
  return canReadFiles ? [...TOOLS, ...editorTools(editor, (name) => !!toolNamed(name))] : TOOLS;
}

export async function runTool(run: ToolRun): Promise<ToolAnswer> {
  const tool = toolsWith(run.editor, run.workspace.isReadable()).find(
    ({ definition }) => definition.name === run.call.name,
  );
  const answer = await answerOf(tool, run);
  return answer.isError ? { ...answer, text: cutToBytes(answer.text.toWellFormed(), run.maxBytes) } : answer;
}

function answerOf(tool: Tool | undefined, run: ToolRun): ToolAnswer | Promise<ToolAnswer> {
  if (!tool) return { text: `There is no tool named "${excerpt(run.call.name, 80)}".`, isError: true };
  if (tool.reads === 'history' && run.conversation.exchange(run.message)?.message.alone)
    return { text: 'This question was asked without history.', isError: true };
  return tool.answer(run).catch((error: unknown) => {
    if (tool.reads !== 'history') throw error;
    return {
      text: `The history could not be searched. ${error instanceof Error ? error.message : ''}`,
      isError: true,
    };
  });
}
