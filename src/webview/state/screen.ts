/** What the host has said, with a signal for each part so that a change redraws only its readers. */
import { computed, signal } from '@preact/signals';
import { BLANK_SCREEN, reduce } from '../../protocol/screen';
import type { Update } from '../../protocol/updates';

export const screen = signal(BLANK_SCREEN);
/** A failure of the page itself, of which the host knows nothing. */
export const fault = signal<string | null>(null);

export const conversation = computed(() => screen.value.conversation);
export const stretch = computed(() => screen.value.stretch);
export const status = computed(() => screen.value.status);
export const handoffText = computed(() => screen.value.handoffText);
export const preview = computed(() => screen.value.preview);

export const isBusy = computed(() => status.value.busy);
export const lastExchange = computed(() => status.value.lastExchange);
export const offersRetry = computed(
  () => !!status.value.alert?.buttons.some(({ action }) => action === 'retry'),
);
export const trimmedThrough = computed(() => status.value.trimmedThrough);

export function show(update: Update): void {
  screen.value = reduce(screen.value, update);
}
