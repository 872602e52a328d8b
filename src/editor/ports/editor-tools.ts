/** The editor's tools, and the user's choice among them. */
import * as vscode from 'vscode';
import type { EditorTools } from '../../chat/ports/editor-tools';
import { excerpt } from '../../core/text';
import { showInfo, withoutIcons } from '../notifications';

const CHOSEN_KEY = 'chosenTools';

export function createEditorTools(globalState: vscode.Memento): EditorTools {
  return {
    chosenTools: () => {
      const chosen = globalState.get<string[]>(CHOSEN_KEY, []);
      return (chosen.length > 0 ? available() : [])
        .filter(({ name }) => chosen.includes(name))
        .map(({ name, description, inputSchema }) => ({
          name,
          description,
          input_schema: { type: 'object', properties: {}, ...inputSchema },
        }));
    },
    invokeTool: (name, input, signal) =>
      new Promise((resolve, reject) => {
        const cancelling = new vscode.CancellationTokenSource();
        // Stop does not wait for a tool that ignores it.
        const cancel = (): void => {
          cancelling.cancel();
          reject(new Error('Stopped.'));
        };
        if (signal.aborted) return cancel();
        signal.addEventListener('abort', cancel);
        Promise.resolve(
          vscode.lm.invokeTool(name, { input, toolInvocationToken: undefined }, cancelling.token),
        )
          .then(({ content }) => resolve(content.map(textOf).join('\n')), reject)
          .finally(() => signal.removeEventListener('abort', cancel));
      }),
  };
}

/** A tool that is not there now, such as one of a server that is not running, stays chosen. */
export async function chooseTools(globalState: vscode.Memento): Promise<void> {
  const [tools, chosen] = [available(), globalState.get<string[]>(CHOSEN_KEY, [])];
  if (tools.length === 0)
    return showInfo('The editor has no tools. Start an MCP server, or install an extension that has some.');
  const picked = await vscode.window.showQuickPick(
    tools.map(({ name, description }) => ({
      name,
      label: withoutIcons(name),
      detail: withoutIcons(excerpt(description, 200)),
      picked: chosen.includes(name),
    })),
    {
      canPickMany: true,
      matchOnDetail: true,
      title: 'Choose Tools',
      placeHolder: 'The model may call the ticked tools, and is sent what they give',
    },
  );
  const absent = chosen.filter((name) => !tools.some((tool) => tool.name === name));
  if (picked) await globalState.update(CHOSEN_KEY, [...absent, ...picked.map(({ name }) => name)]);
}

/** In a fixed order, for the cache's sake. */
function available(): vscode.LanguageModelToolInformation[] {
  return vscode.lm.tools
    .filter(({ name }) => !name.startsWith('cairn_'))
    .sort((one, other) => (one.name < other.name ? -1 : 1));
}

function textOf(part: unknown): string {
  if (part instanceof vscode.LanguageModelTextPart) return part.value;
  // The texts of a prompt-tsx tree.
  const texts: string[] = [];
  if (part instanceof vscode.LanguageModelPromptTsxPart)
    JSON.stringify(
      part.value,
      (key, value: unknown) => (key === 'text' && typeof value === 'string' && texts.push(value), value),
    );
  return texts.join('\n') || '[A part that is not text is left out.]';
}
