/** A prompt as a request to one of the editor's models: first as plain data, then in the editor's classes. */
import type * as vscode from 'vscode';
import type { Prompt, PromptBlock, PromptMessage } from '../../core/model/api';
import { shortCallId } from '../shared/call-ids';

export type EditorApi = Pick<
  typeof vscode,
  | 'lm'
  | 'CancellationTokenSource'
  | 'LanguageModelChatMessage'
  | 'LanguageModelTextPart'
  | 'LanguageModelToolCallPart'
  | 'LanguageModelToolResultPart'
> & {
  /** From VS Code 1.106 on. */
  LanguageModelDataPart?: new (data: Uint8Array, mimeType: string) => unknown;
};

type EditorPart =
  | { text: string }
  | { mimeType: string; data: string }
  | { callId: string; name: string; input: object }
  | { callId: string; result: string };

export interface EditorRequest {
  messages: { role: PromptMessage['role']; content: EditorPart[] }[];
  tools: vscode.LanguageModelChatTool[];
}

/** The editor has no mode that forbids calls, and models refuse earlier calls of tools that are not on offer. */
const ANSWER_NOW = 'Answer now, without calling another tool.';

export function encodeRequest(prompt: Prompt): EditorRequest {
  const messages = prompt.messages.map(({ role, content }) => ({
    role,
    content: content.flatMap(encodeBlock),
  }));
  // An extension cannot send a system message.
  messages[0]?.content.unshift({ text: prompt.system });
  if (prompt.mustAnswer && prompt.tools.length > 0) messages.at(-1)?.content.push({ text: ANSWER_NOW });
  return {
    messages: messages.flatMap(({ role, content }) => {
      // Some models' extensions drop the text of a message that also holds results.
      const results = content.filter((part) => 'result' in part);
      const rest = joinTexts(content.filter((part) => !('result' in part)));
      return [results, rest].filter(({ length }) => length > 0).map((parts) => ({ role, content: parts }));
    }),
    tools: prompt.tools.map(({ name, description, input_schema }) => ({
      name,
      description,
      inputSchema: input_schema,
    })),
  };
}

function encodeBlock(block: PromptBlock): EditorPart[] {
  switch (block.type) {
    case 'text':
      return [{ text: block.text }];
    case 'image':
      return [{ mimeType: block.image.mediaType, data: block.image.data }];
    case 'tool_use':
      return [{ callId: shortCallId(block.id), name: block.name, input: block.input }];
    case 'tool_result':
      return [
        { callId: shortCallId(block.call), result: block.isError ? `Error: ${block.text}` : block.text },
      ];
    default:
      return [];
  }
}

/** Otherwise they would run together, with nothing between them. */
function joinTexts(parts: EditorPart[]): EditorPart[] {
  const joined: EditorPart[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (last && 'text' in last && 'text' in part) last.text += `\n\n${part.text}`;
    else joined.push(part);
  }
  return joined;
}

export function toEditorMessages(
  { messages }: EditorRequest,
  editor: EditorApi,
): vscode.LanguageModelChatMessage[] {
  const toEditorPart = (part: EditorPart): unknown => {
    if ('text' in part) return new editor.LanguageModelTextPart(part.text);
    if ('name' in part) return new editor.LanguageModelToolCallPart(part.callId, part.name, part.input);
    if ('result' in part)
      return new editor.LanguageModelToolResultPart(part.callId, [
        new editor.LanguageModelTextPart(part.result),
      ]);
    if (!editor.LanguageModelDataPart) throw new Error('This version of the editor does not support images.');
    return new editor.LanguageModelDataPart(Buffer.from(part.data, 'base64'), part.mimeType);
  };
  return messages.map(({ role, content }) => {
    const parts = content.map(toEditorPart) as vscode.LanguageModelTextPart[];
    return role === 'user'
      ? editor.LanguageModelChatMessage.User(parts)
      : editor.LanguageModelChatMessage.Assistant(parts);
  });
}
