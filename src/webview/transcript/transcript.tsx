/** The scrolling log. */
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { IconButton } from '../controls/buttons';
import { requestFocus } from '../state/focus';
import { followLatest, isFollowing } from '../state/reading';
import { stretch } from '../state/screen';
import { ItemList } from './item-list';
import { onTranscriptKey } from './message-keys';
import { Scroller } from './scroller';
import { Welcome } from './welcome';

export function Transcript(): VNode {
  const log = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const scroller = useRef<Scroller | null>(null);
  const shown = stretch.value;

  useLayoutEffect(() => {
    if (log.current && content.current) scroller.current = new Scroller(log.current, content.current);
    return () => scroller.current?.dispose();
  }, []);

  // Taken here because the page still shows the items as they were.
  const place = scroller.current?.place();
  useLayoutEffect(() => scroller.current?.afterItemsChanged(place));

  return (
    <div class="transcript">
      <div
        ref={log}
        class="log"
        role="log"
        aria-label="Conversation"
        aria-live="off"
        tabIndex={0}
        onKeyDown={onTranscriptKey}
      >
        <div ref={content} class="items">
          {shown && <ItemList ids={shown.ids} />}
        </div>
      </div>
      {shown?.ids.length === 0 && <Welcome />}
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
