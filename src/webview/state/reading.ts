/** Where the user is in the transcript, and what a screen reader is told of it. */
import { signal } from '@preact/signals';
import type { Screen } from '../../protocol/screen';
import type { Update } from '../../protocol/updates';
import type { Item } from '../../protocol/view';
import { post } from '../host';
import { show, stretch } from './screen';

/** The view keeps to the end of the transcript. */
export const isFollowing = signal(true);
export const announcement = signal({ number: 0, text: '' });

export function followLatest(): void {
  if (stretch.value?.hasNewer) post({ type: 'page', to: 'latest' });
  isFollowing.value = true;
}

export function closePreview(): void {
  show({ type: 'preview', preview: null });
  post({ type: 'close-preview' });
}

export function announceEndings(before: Screen, { ids, changed }: Extract<Update, { type: 'items' }>): void {
  for (const item of changed) {
    const known = before.items.get(item.id);
    // A quick reply can be finished by the time that it is first seen.
    const isNewest = before.stretch?.hasNewer === false && item.id === ids.at(-1);
    const text = (known ? !endingOf(known) : isNewest) && endingOf(item);
    if (text) announcement.value = { number: announcement.value.number + 1, text };
  }
}

/** A failure is left to the alert. */
function endingOf(item: Item): string | undefined {
  const state = item.kind === 'exchange' ? item.reply?.state : undefined;
  if (state === 'done') return 'Reply finished.';
  return state === 'stopped' ? 'Reply ended early.' : undefined;
}
