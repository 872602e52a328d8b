/** The one way out of the page. */
import type { Intent } from '../protocol/intents';

declare function acquireVsCodeApi(): { postMessage(intent: Intent): void };

const editor = acquireVsCodeApi();

export function post(intent: Intent): void {
  editor.postMessage(intent);
}
