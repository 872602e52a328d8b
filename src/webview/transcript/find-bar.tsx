/** The bar that Ctrl+F opens. A search starts at the newest match, so Enter goes to an older one. */
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { formatCount } from '../../core/text';
import { IconButton } from '../controls/buttons';
import { closeFind, find, findQuery, found, type Found } from '../state/find';
import { requestFocus, useFocusTarget } from '../state/focus';

export function FindBar(): VNode {
  const field = useRef<HTMLInputElement>(null);
  useFocusTarget('find', field);

  const step = (direction: -1 | 1): void => find(findQuery.value, direction);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Enter' && !event.isComposing) step(event.shiftKey ? 1 : -1);
  };
  const close = (): void => {
    closeFind();
    requestFocus('message');
  };

  return (
    <div class="find" role="search">
      <input
        ref={field}
        class="field"
        type="search"
        aria-label="Find"
        placeholder="Find"
        value={findQuery.value}
        onInput={(event) => find(event.currentTarget.value, 0)}
        onKeyDown={onKeyDown}
      />
      <span class="quiet" aria-live="polite" title="Messages that match">
        {found.value && describe(found.value)}
      </span>
      <IconButton icon="up" label="Older match" hint="Older match (Enter)" onClick={() => step(-1)} />
      <IconButton icon="down" label="Newer match" hint="Newer match (Shift+Enter)" onClick={() => step(1)} />
      <IconButton icon="close" label="Close find" hint="Close (Escape)" onClick={close} />
    </div>
  );
}

function describe({ index, total }: Found): string {
  return total === 0 ? 'No results' : `${formatCount(index)} of ${formatCount(total)}`;
}
