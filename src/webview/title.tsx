/** The conversation's name, above its transcript. */
import { computed } from '@preact/signals';
import type { VNode } from 'preact';
import { status } from './state/screen';

const title = computed(() => status.value.title);

export function Title(): VNode | null {
  if (!title.value) return null;
  return (
    <h1 class="conversation-title" title={title.value} dir="auto">
      {title.value}
    </h1>
  );
}
