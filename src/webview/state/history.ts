/** Whether the history screen is open, and what the host has said of the history. */
import { signal } from '@preact/signals';
import type { HistoryView } from '../../protocol/history';
import type { Update } from '../../protocol/updates';
import { post } from '../host';

export const HISTORY_PAGE = 30;

/** 0 while the screen is closed. It grows each time that the screen is asked for, which takes the focus there. */
export const historyOpenings = signal(0);
export const history = signal<HistoryView | null>(null);
/** Null until the host has answered. */
export const recent = signal<Extract<Update, { type: 'recent' }> | null>(null);

export function openHistory(): void {
  if (historyOpenings.value++ === 0) post({ type: 'history-search', query: '', limit: HISTORY_PAGE });
}

export function closeHistory(): void {
  if (historyOpenings.value > 0) post({ type: 'history-close' });
  historyOpenings.value = 0;
  history.value = null;
}

export function showHistory(view: HistoryView): void {
  if (historyOpenings.value > 0) history.value = view;
  else post({ type: 'history-close' });
}
