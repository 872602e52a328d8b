/** The choices for an `@`. The focus stays in the box, which points at the active one. */
import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { activeMention, chooseMention, completions } from '../state/mentions';
import { SuggestionList } from './suggestion-list';

export const MENTION_LIST_ID = 'mentions';

export function mentionId(index: number): string {
  return `mention-${index}`;
}

function symbolIn(value: string): string | undefined {
  return /\.\w+#([^#/.]+)$/.exec(value)?.[1];
}

export function MentionList(): VNode | null {
  const active = activeMention.value;
  const mentions = completions.value?.mentions;
  useLayoutEffect(() => {
    document.getElementById(mentionId(active))?.scrollIntoView({ block: 'nearest' });
  }, [active, mentions]);

  if (!mentions) return null;
  return (
    <SuggestionList id={MENTION_LIST_ID} label="Files and more">
      {mentions.map(({ value, detail }, index) => (
        <li
          id={mentionId(index)}
          role="option"
          aria-selected={index === active}
          title={value}
          onClick={() => chooseMention(index)}
        >
          <span class="clipped">{symbolIn(value) ?? value}</span>{' '}
          <span class="clipped detail">
            {symbolIn(value) && detail ? `${detail} in ${value.split('#')[0]}` : detail}
          </span>
        </li>
      ))}
    </SuggestionList>
  );
}
