/** The chat's `System` and `Keys`, and the workspace's identity, on the real editor. */
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Keys, System } from '../../chat/ports/system';
import { localTime } from '../local-time';

const OPTIONAL_WAIT_MS = 90;

export function createSystem(subscriptions: vscode.Disposable[]): System {
  let channel: vscode.LogOutputChannel | undefined;
  subscriptions.push(new vscode.Disposable(() => channel?.dispose()));
  return {
    now: () => Date.now(),
    today: () => localTime(Date.now()).slice(0, 'YYYY-MM-DD'.length),
    // Lower case only, since a conversation's id names its file.
    newId: () => randomBytes(8).toString('hex'),
    pause: (ms, signal) => sleep(ms, undefined, { signal }).catch(() => undefined),
    unlessSlow: (work) => Promise.race([work, sleep(OPTIONAL_WAIT_MS, undefined)]),
    log: (line) => (channel ??= vscode.window.createOutputChannel('Cairn', { log: true })).info(line),
  };
}

export function createKeys(secrets: vscode.SecretStorage): Keys {
  // The prefix keeps an empty key apart from no key, which not every keyring does.
  const PREFIX = 'key:';
  return {
    get: async (name) => (await secrets.get(name))?.slice(PREFIX.length),
    set: async (name, key) => secrets.store(name, PREFIX + key),
    forget: async (name) => secrets.delete(name),
  };
}

/** A workspace is its saved .code-workspace file, else its first folder, else "no folder". */
export function workspaceIdentity(): { uri: string; name: string; path?: string; folderUris?: string[] } {
  const { workspaceFile, workspaceFolders } = vscode.workspace;
  const uri =
    workspaceFile && workspaceFile.scheme !== 'untitled' ? workspaceFile : workspaceFolders?.[0]?.uri;
  if (!uri) return { uri: '', name: 'No folder' };
  const name = uri.path.split('/').findLast(Boolean) ?? uri.path;
  const folderUris = workspaceFolders?.map((folder) => folder.uri.toString());
  return { uri: uri.toString(), name, folderUris, ...(uri.scheme === 'file' && { path: uri.fsPath }) };
}
