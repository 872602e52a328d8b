/** The list above the message box. A click in it leaves the focus in the box. */
import type { ComponentChildren, VNode } from 'preact';

interface SuggestionListProps {
  id: string;
  label: string;
  children: ComponentChildren;
}

export function SuggestionList({ id, label, children }: SuggestionListProps): VNode {
  return (
    <ul
      id={id}
      class="mentions"
      role="listbox"
      aria-label={label}
      tabIndex={0}
      onMouseDown={(event) => event.preventDefault()}
    >
      {children}
    </ul>
  );
}
