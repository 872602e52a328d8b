/** The stretch of the transcript that is loaded. Each item has its own signal, so a delta redraws only one. */
import { signal, type Signal } from '@preact/signals';
import type { Update } from '../../protocol/updates';
import type { Item, ReplyView } from '../../protocol/view';
import { post } from '../host';

export type Exchange = Extract<Item, { kind: 'exchange' }>;

export interface Stretch {
  items: ReadonlyMap<string, Signal<Item>>;
  hasOlder: boolean;
  hasNewer: boolean;
}

/** Null between a reset and its items. */
export const stretch = signal<Stretch | null>(null);
/** The view keeps to the end of the transcript. */
export const isFollowing = signal(true);
export const announcement = signal({ number: 0, text: '' });

export function forgetItems(): void {
  stretch.value = null;
  isFollowing.value = true;
}

export function followLatest(): void {
  if (stretch.value?.hasNewer) post({ type: 'page', to: 'latest' });
  isFollowing.value = true;
}

export function showItems({ ids, changed, hasOlder, hasNewer }: Extract<Update, { type: 'items' }>): void {
  const before = stretch.value;
  const changes = new Map(changed.map((item) => [item.id, item]));
  const items = new Map<string, Signal<Item>>();
  for (const id of ids) {
    const known = before?.items.get(id);
    const change = changes.get(id);
    if (change) {
      // A quick reply can be finished by the time that it is first seen.
      const isNewest = before?.hasNewer === false && id === ids.at(-1);
      if (known ? !endingOf(known.value) : isNewest) announce(endingOf(change));
      if (known) known.value = change;
    }
    const item = known ?? (change && signal(change));
    if (item) items.set(id, item);
  }
  stretch.value = { items, hasOlder, hasNewer };
}

/** A failure is left to the alert. */
function endingOf(item: Item): string | undefined {
  const state = item.kind === 'exchange' ? item.reply?.state : undefined;
  if (state === 'done') return 'Reply finished.';
  return state === 'stopped' ? 'Reply ended early.' : undefined;
}

function announce(text: string | undefined): void {
  if (text) announcement.value = { number: announcement.value.number + 1, text };
}

const NEW_REPLY: ReplyView = { parts: [], state: 'streaming', canContinue: false, pinned: false };

export function appendDelta({ id, kind, text }: Extract<Update, { type: 'delta' }>): void {
  const item = stretch.value?.items.get(id);
  if (item?.value.kind !== 'exchange') return;
  const reply = item.value.reply ?? NEW_REPLY;
  const last = reply.parts.at(-1);
  const parts =
    last?.kind === kind
      ? reply.parts.with(-1, { kind, text: last.text + text })
      : [...reply.parts, { kind, text }];
  item.value = { ...item.value, reply: { ...reply, parts } };
}
