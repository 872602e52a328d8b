/** What a tool is: its schema, its handler and its wording in the panel, in one place. */
import type * as v from 'valibot';
import type { Conversation } from '../../core/conversation/conversation';
import type { ToolCall, ToolDefinition } from '../../core/conversation/entries';
import { toolInput } from '../../core/model/tool-input';
import type { StepWording } from '../../protocol/view';
import type { Proposer } from '../edits/propose';
import type { ToolAnswer, LookUp } from '../memory/look-up';
import type { EditorTools } from '../ports/editor-tools';
import type { Workspace } from '../ports/workspace';

/** What a reply lends to the tools that it calls. */
export interface ToolScope {
  conversation: Conversation;
  /** The message that is being answered. */
  message: string;
  proposer: Proposer;
  workspace: Workspace;
  editor: EditorTools;
  lookUp: LookUp;
  signal: AbortSignal;
}

export interface ToolRun extends ToolScope {
  call: ToolCall;
  maxBytes: number;
}

/** All that a look-up needs, so that other agents can make one too. */
export type HistoryRun = Pick<ToolRun, 'call' | 'maxBytes' | 'signal' | 'lookUp'>;

export interface Tool<Run = ToolRun> {
  definition: ToolDefinition;
  /** Files need a trusted folder. History is closed to a question that was asked without it. */
  reads: 'files' | 'history';
  wording: StepWording;
  answer: (run: Run) => Promise<ToolAnswer>;
}

interface ToolParts<Fields extends v.ObjectEntries, Run> extends Pick<Tool, 'reads' | 'wording'> {
  name: string;
  description: string;
  input: Fields;
  answer: (input: v.InferOutput<v.ObjectSchema<Fields, string>>, run: Run) => Promise<ToolAnswer>;
}

/** The handler gets only input that fits the schema. */
export function defineTool<Fields extends v.ObjectEntries, Run extends HistoryRun = ToolRun>(
  parts: ToolParts<Fields, Run>,
): Tool<Run> {
  const { name, description, reads, wording } = parts;
  const { jsonSchema, check } = toolInput(parts.input);
  return {
    definition: { name, description, input_schema: jsonSchema },
    reads,
    wording,
    answer: async (run) => {
      const checked = check(run.call);
      return 'fault' in checked ? { text: checked.fault, isError: true } : parts.answer(checked.input, run);
    },
  };
}
