/** Connect, Disconnect and Select Model. */
import * as vscode from 'vscode';
import type { Chat } from '../../chat/chat';
import { describeFailure } from '../../chat/failure-wording';
import type { Answer, ServerAccess } from '../../chat/ports/model-server';
import type { ModelInfo } from '../../core/context/api';
import { isLoopback, normaliseAddress } from '../../core/server-address';
import { ANTHROPIC_ADDRESS } from '../../core/settings';
import { formatCount } from '../../core/text';
import { showError, showInfo, showWarning, withoutIcons } from '../notifications';

const SERVERS = [
  { label: 'Anthropic', description: 'with an API key' },
  {
    label: 'Another server',
    description: 'llama.cpp, Ollama, a gateway: anything that speaks the Messages API',
  },
];
const SMALLEST_WINDOW = 2000;

export async function connect(chat: Chat): Promise<void> {
  const { connection, editor } = chat.services;
  const server = await vscode.window.showQuickPick(SERVERS, {
    title: 'Connect Cairn',
    placeHolder: 'Choose a server',
  });
  if (!server) return;
  const baseUrl = server === SERVERS[0] ? ANTHROPIC_ADDRESS : await askForAddress(editor.settings().baseUrl);
  if (!baseUrl) return;

  // A local server is asked for a key only if it turns out to want one.
  let key = isLoopback(baseUrl) ? '' : await askForKey(baseUrl);
  if (key === undefined) return;
  let models = await check(chat, { baseUrl, key });
  if (isLoopback(baseUrl) && !models.ok && ['auth', 'permission'].includes(models.failure.kind)) {
    key = await askForKey(baseUrl);
    if (key === undefined) return;
    models = await check(chat, { baseUrl, key });
  }
  const listsNoModels = !models.ok && models.failure.kind === 'not-found';
  if (!models.ok && !listsNoModels) return showError(`Not connected. ${describeFailure(models.failure)}`);

  await connection.saveKey(baseUrl, key);
  if (baseUrl !== editor.settings().baseUrl)
    await editor.updateSettings({ baseUrl: baseUrl === ANTHROPIC_ADDRESS ? undefined : baseUrl });
  const { host } = new URL(baseUrl);
  const listed = models.ok ? models.value : [];
  if (listsNoModels)
    showWarning(`${host} answers but lists no models, so the connection could not be checked in full.`);
  else showInfo(`Connected to ${host}.`);
  chat.lookAround().catch(chat.services.report);
  if (!listed.some(({ id }) => id === editor.settings().model)) await pickModel(chat, listed);
}

export async function disconnect({ services }: Chat): Promise<void> {
  const { baseUrl } = services.editor.settings();
  await services.connection.forgetKey();
  const { host } = new URL(baseUrl);
  showInfo(
    `Cairn has forgotten the key for ${host}.${isLoopback(baseUrl) ? ' A local server may still answer without one.' : ''}`,
  );
}

export async function selectModel(chat: Chat): Promise<void> {
  const server = await chat.services.connection.server();
  if (!server) return connect(chat);
  const models = await withProgress('Asking for the models', server.listModels());
  if (models.ok || models.failure.kind === 'not-found') await pickModel(chat, models.ok ? models.value : []);
  else showError(`The models could not be listed. ${describeFailure(models.failure)}`);
}

export async function setWindow({ services }: Chat): Promise<void> {
  const parse = (text: string): number => Number(text.replace(/[\s,_]/g, ''));
  const answer = await vscode.window.showInputBox({
    title: 'Context window',
    prompt: `How many tokens does ${services.editor.settings().model} take on this server?`,
    placeHolder: '32768',
    validateInput: (text) =>
      Number.isSafeInteger(parse(text)) && parse(text) >= SMALLEST_WINDOW
        ? undefined
        : `Enter a whole number from ${SMALLEST_WINDOW} up.`,
  });
  if (answer) await services.editor.updateSettings({ 'context.window': parse(answer) });
}

async function pickModel({ services: { editor } }: Chat, models: ModelInfo[]): Promise<void> {
  const current = editor.settings().model;
  const items = models.map(({ id, name, window }) => ({
    id,
    label: withoutIcons(id),
    description: withoutIcons(
      [name !== id && name, window && `${formatCount(window)} tokens`, id === current && 'current']
        .filter(Boolean)
        .join(' · '),
    ),
  }));
  const title = 'Select Model';
  const model =
    items.length > 0
      ? (await vscode.window.showQuickPick(items, { title, matchOnDescription: true, ignoreFocusOut: true }))
          ?.id
      : await vscode.window.showInputBox({
          title,
          prompt: "The server lists no models. Enter a model's id.",
          value: current,
          ignoreFocusOut: true,
        });
  if (model?.trim()) await editor.updateSettings({ model: model.trim() });
}

async function askForAddress(current: string): Promise<string | undefined> {
  const typed = await vscode.window.showInputBox({
    title: 'Connect Cairn',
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

async function askForKey(baseUrl: string): Promise<string | undefined> {
  const isAnthropic = baseUrl === ANTHROPIC_ADDRESS;
  const { host, protocol } = new URL(baseUrl);
  const caution = protocol === 'http:' && !isLoopback(baseUrl) ? ' This address is not encrypted.' : '';
  const typed = await vscode.window.showInputBox({
    title: 'Connect Cairn',
    prompt: isAnthropic ? 'Your Anthropic API key' : `The API key for ${host}, if it needs one.${caution}`,
    password: true,
    ignoreFocusOut: true,
    validateInput: (text) => {
      if (isAnthropic && !text.trim()) return 'Enter a key.';
      return /^[\x21-\x7e]*$/.test(text.trim())
        ? undefined
        : 'A key has no spaces or special characters inside it.';
    },
  });
  return typed?.trim();
}

async function check({ services }: Chat, { baseUrl, key }: ServerAccess): Promise<Answer<ModelInfo[]>> {
  const server = await services.connection.trial({ baseUrl, ...(key && { key }) });
  const ask = async (): Promise<Answer<ModelInfo[]>> => {
    const models = await server.listModels();
    const first = models.ok ? models.value[0] : undefined;
    // llama.cpp lists its models for any key, and checks the key only when asked for more.
    const described = first && (await server.describeModel(first.id));
    return described && !described.ok && described.failure.kind === 'auth' ? described : models;
  };
  return withProgress('Checking the connection', ask());
}

function withProgress<Result>(title: string, work: Promise<Result>): Thenable<Result> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, () => work);
}
