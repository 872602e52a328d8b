/** The scrolling log. What draws its items, Markdown parser and all, loads after the box is usable. */
import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { IconButton } from '../controls/buttons';
import { requestFocus } from '../state/focus';
import { followLatest, isFollowing, stretch } from '../state/items';
import { fault } from '../state/status';
import { Scroller } from './scroller';
import { Welcome } from './welcome';

const itemList = signal<typeof import('./item-list') | null>(null);

async function loadItemList(): Promise<void> {
  try {
    itemList.value = await import('./item-list');
  } catch {
    fault.value = 'Part of the panel could not be loaded. Reload the window; your messages are kept.';
  }
}

export function Transcript(): VNode {
  const log = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const scroller = useRef<Scroller | null>(null);
  const shown = stretch.value;
  const ItemList = itemList.value?.ItemList;

  useEffect(() => void loadItemList(), []);
  useLayoutEffect(() => {
    if (log.current && content.current) scroller.current = new Scroller(log.current, content.current);
    return () => scroller.current?.dispose();
  }, []);

  // Taken here because the page still shows the items as they were.
  const place = scroller.current?.place();
  useLayoutEffect(() => scroller.current?.afterItemsChanged(place));

  return (
    <div class="transcript">
      <div ref={log} class="log" role="log" aria-label="Conversation" aria-live="off" tabIndex={0}>
        <div ref={content} class="items">
          {shown && ItemList && <ItemList items={shown.items} />}
        </div>
      </div>
      {shown?.items.size === 0 && <Welcome />}
      <WayDown />
    </div>
  );
}

function WayDown(): VNode | null {
  if (isFollowing.value && !stretch.value?.hasNewer) return null;
  const goDown = (): void => {
    followLatest();
    requestFocus('message');
  };
  return <IconButton icon="down" label="Scroll to latest" class="way-down" onClick={goDown} />;
}
