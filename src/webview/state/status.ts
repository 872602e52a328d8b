/** What the host last said about everything but the transcript's items. */
import { computed, signal } from '@preact/signals';
import type { Preview, Status } from '../../protocol/view';
import { post } from '../host';

const UNKNOWN: Status = {
  connection: { connected: true, model: '', server: '' },
  busy: false,
  activity: null,
  queue: [],
  paused: false,
  alert: null,
  notices: [],
  meter: { tokens: 0, budget: 0, tokensPerByte: 0, estimated: true },
  card: null,
  handoff: null,
  attachments: [],
  trimmedThrough: 0,
  lastExchange: null,
};

/** Null until the host has answered, and empty while it has yet to open one. */
export const conversation = signal<string | null>(null);
export const status = signal(UNKNOWN);
export const handoffText = signal('');
export const preview = signal<Preview | null>(null);
/** A failure of the page itself, of which the host knows nothing. */
export const fault = signal<string | null>(null);

// Every exchange reads these, and must not be drawn again when some other field changes.
export const isBusy = computed(() => status.value.busy);
export const lastExchange = computed(() => status.value.lastExchange);
export const offersRetry = computed(
  () => !!status.value.alert?.buttons.some(({ action }) => action === 'retry'),
);
export const trimmedThrough = computed(() => status.value.trimmedThrough);

export function mergeStatus(changes: Partial<Status>): void {
  if (changes.handoff === null && status.value.handoff) handoffText.value = '';
  status.value = { ...status.value, ...changes };
}

export function forgetStatus(): void {
  status.value = UNKNOWN;
  handoffText.value = '';
  preview.value = null;
  fault.value = null;
}

export function closePreview(): void {
  preview.value = null;
  post({ type: 'close-preview' });
}
