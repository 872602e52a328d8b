/** Connect, Disconnect, Select Model and Set Window, with their questions as the editor's dialogs. */
import * as vscode from 'vscode';
import type { SettingsAccess } from '../../chat/models/change-settings';
import type { Connection } from '../../chat/models/connection';
import { connect as runConnect } from '../../chat/models/connect';
import * as serverCommands from '../../chat/models/server-commands';
import type { ConnectDialogs } from '../../chat/ports/connect-dialogs';
import type { ModelInfo } from '../../core/prompt/api';
import { isLoopback, normaliseAddress } from '../../core/server-address';
import { ANTHROPIC_ADDRESS } from '../../core/settings';
import { formatCount } from '../../core/text';
import { inert, showError, showInfo, withCancellableProgress, withoutIcons } from '../notifications';

const TITLE = 'Connect Cairn';
const SERVERS = [
  { label: 'Anthropic', description: 'with an API key' },
  {
    label: 'Another server',
    description: 'llama.cpp, Ollama, a gateway: anything that speaks the Messages API',
  },
];
const SMALLEST_WINDOW = 2000;
const HEADER_VALUE = /^[\x21-\x7e]*$/;

let newestCommand = new AbortController();

export function connect(connection: Connection, editor: SettingsAccess): Promise<void> {
  return runConnect(connection, editor, openDialogs());
}

export function disconnect(connection: Connection, editor: SettingsAccess): Promise<void> {
  return serverCommands.disconnect(connection, editor.settings().baseUrl, openDialogs());
}

export function selectModel(
  connection: Connection,
  editor: SettingsAccess,
  owner: SettingsAccess,
): Promise<void> {
  return serverCommands.selectModel(connection, editor, openDialogs(), owner);
}

export function setWindow(editor: SettingsAccess): Promise<void> {
  return serverCommands.setWindow(editor, openDialogs());
}

/** Cancels the wait of an earlier command, so that a slow check cannot undo a later choice. */
function openDialogs(): ConnectDialogs {
  newestCommand.abort();
  const { signal: superseded } = (newestCommand = new AbortController());
  return {
    askForServer,
    askForKey,
    askForWorkspaceId,
    askForModel,
    askForWindow,
    showInfo,
    showError,
    waitFor: async (title, work) =>
      withCancellableProgress(title, async (cancelled) => {
        const signal = AbortSignal.any([cancelled, superseded]);
        const result = await work(signal);
        return signal.aborted ? undefined : result;
      }),
  };
}

async function askForServer(current: string): Promise<string | undefined> {
  const server = await vscode.window.showQuickPick(SERVERS, { title: TITLE, placeHolder: 'Choose a server' });
  if (!server) return undefined;
  if (server === SERVERS[0]) return ANTHROPIC_ADDRESS;
  const typed = await vscode.window.showInputBox({
    title: TITLE,
    prompt: "The server's address",
    placeHolder: 'http://localhost:11434',
    value: current === ANTHROPIC_ADDRESS ? '' : current,
    ignoreFocusOut: true,
    validateInput: (text) =>
      normaliseAddress(text)
        ? undefined
        : 'Enter an http or https address, with no user name, password or query.',
  });
  return typed && normaliseAddress(typed);
}

async function askForKey(baseUrl: string, problem?: string): Promise<string | undefined> {
  const isAnthropic = baseUrl === ANTHROPIC_ADDRESS;
  const { host, protocol } = new URL(baseUrl);
  const caution = protocol === 'http:' && !isLoopback(baseUrl) ? ' This address is not encrypted.' : '';
  const question = isAnthropic
    ? 'Your Anthropic API key'
    : `The API key for ${host}${problem ? '' : ', if it needs one'}.${caution}`;
  const typed = await vscode.window.showInputBox({
    title: TITLE,
    prompt: afterProblem(problem, question),
    password: true,
    ignoreFocusOut: true,
    validateInput: (text) => {
      if (isAnthropic && !text.trim()) return 'Enter a key.';
      return HEADER_VALUE.test(text.trim())
        ? undefined
        : 'A key has no spaces or special characters inside it.';
    },
  });
  return typed?.trim();
}

async function askForWorkspaceId(problem: string): Promise<string | undefined> {
  const typed = await vscode.window.showInputBox({
    title: TITLE,
    prompt: afterProblem(problem, 'The workspace ID, from Settings > Workspaces in the Claude Console'),
    placeHolder: 'wrkspc_…',
    ignoreFocusOut: true,
    validateInput: (text) =>
      text.trim() && HEADER_VALUE.test(text.trim()) ? undefined : 'Enter an ID, with no spaces inside it.',
  });
  return typed?.trim();
}

async function askForModel(
  models: ModelInfo[],
  current: string,
  problem?: string,
): Promise<string | undefined> {
  const options = { title: 'Select Model', ignoreFocusOut: true };
  if (models.length === 0) {
    const prompt = afterProblem(problem, "The server lists no models. Enter a model's id.");
    return (await vscode.window.showInputBox({ ...options, prompt, value: current }))?.trim();
  }
  const items = models.map(({ id, name, window }) => ({
    id,
    label: withoutIcons(id),
    description: withoutIcons(
      [
        name !== id && name,
        window && `${formatCount(window)} tokens`,
        id === current && !problem && 'current',
      ]
        .filter(Boolean)
        .join(' · '),
    ),
  }));
  // A quick pick has no room for a sentence.
  if (problem) showError(`${current} did not answer. ${problem}`);
  return (await vscode.window.showQuickPick(items, { ...options, matchOnDescription: true }))?.id;
}

async function askForWindow(model: string): Promise<number | undefined> {
  const parse = (text: string): number => Number(text.replace(/[\s,_]/g, ''));
  const typed = await vscode.window.showInputBox({
    title: 'Context window',
    prompt: inert(`How many tokens does ${model} take on this server?`),
    placeHolder: '32768',
    validateInput: (text) =>
      Number.isSafeInteger(parse(text)) && parse(text) >= SMALLEST_WINDOW
        ? undefined
        : `Enter a whole number from ${SMALLEST_WINDOW} up.`,
  });
  return typed ? parse(typed) : undefined;
}

/** A prompt renders links, and `problem` quotes the server. */
function afterProblem(problem: string | undefined, question: string): string {
  return problem ? `${inert(problem)} ${question}` : question;
}
