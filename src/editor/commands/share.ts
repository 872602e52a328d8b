/** Share Memory with Other Agents. Cairn gives the line, and never edits another tool's configuration. */
import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Chat } from '../../chat/chat';
import { answerOtherAgent, SHARED_TOOLS } from '../../chat/tools/shared-memory';
import { statOf, writeAtomically } from '../../disk/file-operations';
import { IS_SHARED } from '../ids';
import { showInfo } from '../notifications';

const WHAT_IS_SHARED = [
  "An agent that you add it to can search and read this workspace's conversations, imported ones too, and sends what it finds to its own model. It gets nothing that you have left out or deleted, and secrets are masked.",
  "The editor's own chat gets the same tools at once.",
].join('\n\n');

const IN_A_TERMINAL = "Run it in a terminal, in this workspace's folder.";
const AGENTS = [
  {
    label: 'Claude Code',
    line: (script: string) => `claude mcp add cairn -- node ${quoted(script)}`,
    next: IN_A_TERMINAL,
  },
  {
    label: 'Codex',
    line: (script: string) => `codex mcp add cairn -- node ${quoted(script)}`,
    next: 'Run it in a terminal. Codex then gets the memory of whichever workspace it runs in.',
  },
  {
    label: 'Cursor',
    line: (script: string) =>
      JSON.stringify({ mcpServers: { cairn: { command: 'node', args: [script, '${workspaceFolder}'] } } }),
    next: 'Put it into .cursor/mcp.json.',
  },
  {
    label: 'Gemini CLI',
    line: (script: string) => `gemini mcp add cairn node ${quoted(script)}`,
    next: IN_A_TERMINAL,
  },
];

export class Sharing implements vscode.Disposable {
  private tools: vscode.Disposable | undefined;
  /** The extension's own folder has its version in its name, so agents run a copy. */
  private readonly script: string;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly historyFolder: string,
    private readonly chat: Pick<Chat, 'store' | 'system'>,
  ) {
    this.script = join(context.globalStorageUri.fsPath, 'mcp', 'mcp.js');
  }

  async start(): Promise<void> {
    this.offerTools();
    if (await statOf(this.script)) await this.copyScript();
  }

  async share(): Promise<void> {
    const buttons = ['Share', ...(this.tools ? ['Stop Sharing'] : [])];
    const answer = await vscode.window.showInformationMessage(
      'Share memory with other agents?',
      { modal: true, detail: WHAT_IS_SHARED },
      ...buttons,
    );
    if (!answer) return;
    await this.context.workspaceState.update(IS_SHARED, answer === 'Share' || undefined);
    this.offerTools();
    if (answer !== 'Share')
      return showInfo(
        "The editor's chat no longer has Cairn's tools. Remove Cairn from any other agent in that agent's own settings.",
      );
    await this.copyScript();
    const agent = await vscode.window.showQuickPick(
      AGENTS.map((each) => ({ ...each, detail: each.line(this.script) })),
      {
        title: 'Share Memory with Other Agents',
        placeHolder: 'Choose an agent, to copy its line',
        ignoreFocusOut: true,
      },
    );
    if (!agent) return;
    await vscode.env.clipboard.writeText(agent.detail);
    showInfo(`Copied. ${agent.next}`);
  }

  dispose(): void {
    this.tools?.dispose();
    this.tools = undefined;
  }

  private offerTools(): void {
    const isShared = this.context.workspaceState.get(IS_SHARED) === true;
    if (!isShared && !this.tools) return;
    this.dispose();
    if (isShared) this.tools = vscode.Disposable.from(...SHARED_TOOLS.map(({ name }) => this.register(name)));
    void vscode.commands.executeCommand('setContext', `cairn.${IS_SHARED}`, isShared);
  }

  private register(name: string): vscode.Disposable {
    const { store, system } = this.chat;
    return vscode.lm.registerTool<Record<string, unknown>>(`cairn_${name}`, {
      invoke: async ({ input }, token) => {
        const cancelled = new AbortController();
        token.onCancellationRequested(() => cancelled.abort());
        const { text } = await answerOtherAgent(store, { name, input, now: system.now() }, cancelled.signal);
        return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
      },
    });
  }

  private async copyScript(): Promise<void> {
    const folder = join(this.script, '..');
    const files = {
      'package.json': JSON.stringify({ type: 'commonjs', historyFolder: this.historyFolder }),
      'mcp.js': await readFile(join(this.context.extensionPath, 'dist', 'mcp.js'), 'utf8'),
    };
    await mkdir(folder, { recursive: true });
    for (const [name, text] of Object.entries(files))
      if ((await readFile(join(folder, name), 'utf8').catch(() => '')) !== text)
        await writeAtomically(join(folder, name), [text]);
  }
}

function quoted(path: string): string {
  return process.platform === 'win32' ? `"${path}"` : `'${path.replaceAll("'", "'\\''")}'`;
}
