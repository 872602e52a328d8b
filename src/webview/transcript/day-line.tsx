/** The date, above a message that was written on another day than the one before it. */
import { useComputed } from '@preact/signals';
import type { VNode } from 'preact';
import { dateOf, isSameDay } from '../../protocol/day';
import { screen } from '../state/screen';

export function DayLine({ id }: { id: string }): VNode | null {
  const date = useComputed(() => {
    const { items, stretch } = screen.value;
    const item = items.get(id);
    if (item?.kind !== 'exchange') return '';
    const ids = stretch?.ids ?? [];
    for (let index = ids.indexOf(id) - 1; index >= 0; index--) {
      const before = items.get(ids[index] ?? '');
      if (before?.kind === 'exchange') return isSameDay(before.at, item.at) ? '' : dateOf(item.at);
    }
    // Older messages may be of the same day, and a line that went when they loaded would make the text jump.
    return stretch?.hasOlder || isSameDay(Date.now(), item.at) ? '' : dateOf(item.at);
  }).value;
  return date ? <div class="day-line">{date}</div> : null;
}
