/** Looks for news in other tools' chats, for as long as `cairn.import.follow` is on. */
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Chat } from '../../chat/chat';
import { followChats } from '../../chat/history/follow-chats';
import { type Importing, rootsOf } from '../commands/import';
import type { Configuration } from '../ports/configuration';

export const FOLLOW_INTERVAL_MS = 20_000;

export function followOtherTools(
  chat: Chat,
  { importer, userFolder }: Importing,
  configuration: Configuration,
): vscode.Disposable {
  let running: AbortController | undefined;
  async function follow(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      await followChats(importer, rootsOf(userFolder), chat, signal).catch((error: unknown) => {
        if (!signal.aborted)
          chat.system.log(`Following other tools failed (${error instanceof Error ? error.name : ''})`);
      });
      await sleep(FOLLOW_INTERVAL_MS, undefined, { signal }).catch(() => undefined);
    }
  }
  function startOrStop(): void {
    const settings = configuration.get();
    const isOn = settings['import.follow'] && settings['history.persist'] && vscode.workspace.isTrusted;
    if (isOn === !!running) return;
    running?.abort();
    running = isOn ? new AbortController() : undefined;
    if (running) void follow(running.signal);
  }
  startOrStop();
  return vscode.Disposable.from(configuration.onDidChange(startOrStop), { dispose: () => running?.abort() });
}
