/** The one way out of the page, and what the page leaves behind for after a reload. */
import type { Intent, PageMessage } from '../protocol/intents';
import { conversation } from './state/screen';

declare function acquireVsCodeApi(): {
  postMessage(message: PageMessage): void;
  setState(state: { conversation: string }): void;
};

const editor = acquireVsCodeApi();
/** Only the side bar's page has one. Session storage belongs to one window, unlike the editor's own state. */
const { memoryKey } = document.body.dataset;

/** `to` is for an intent that has waited, while the page may have moved on. */
export function post(intent: Intent, to = conversation.peek()): void {
  editor.postMessage({ conversation: to ?? '', intent });
}

export function rememberConversation(id: string): void {
  editor.setState({ conversation: id });
  withSessionStorage((storage, key) => storage.setItem(key, id));
}

export function rememberedConversation(): string | undefined {
  return withSessionStorage((storage, key) => storage.getItem(key)) ?? undefined;
}

function withSessionStorage<Result>(use: (storage: Storage, key: string) => Result): Result | undefined {
  try {
    return memoryKey ? use(sessionStorage, memoryKey) : undefined;
  } catch {
    // A browser may deny storage to a frame.
    return undefined;
  }
}
