/** The transcript's items: exchanges, markers and documents. */
import { useComputed } from '@preact/signals';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Item } from '../../protocol/view';
import { Button, Icon, Toolbar, type IconAction } from '../controls/buttons';
import { TakeBackReach } from '../controls/take-back-reach';
import { useCopyAction } from '../controls/copy-action';
import { Fold } from '../controls/fold';
import { PlainText } from '../controls/plain-text';
import { Markdown } from '../markdown/markdown';
import { found } from '../state/find';
import { postAndFocusBox } from '../state/focus';
import { screen } from '../state/screen';
import { deleteAction, pinAction } from './actions';
import { DayLine } from './day-line';
import { ExchangeView } from './exchange';
import { showMatches } from './matches';

type ItemMarker = Extract<Item, { kind: 'marker' }>;
type Document = Extract<Item, { kind: 'document' }>;

export function ItemList({ ids }: { ids: readonly string[] }): VNode {
  return (
    <>
      {ids.map((id) => (
        <ItemView key={id} id={id} />
      ))}
    </>
  );
}

function ItemView({ id }: { id: string }): VNode {
  const item = useComputed(() => screen.value.items.get(id)).value;
  const element = useRef<HTMLDivElement>(null);
  const match = useComputed(() => (found.value?.id === id ? found.value : null)).value;
  useLayoutEffect(() => {
    if (!match) return undefined;
    let clear: (() => void) | undefined;
    // By the next frame the log has put back its place, which would undo the scroll to the match.
    const frame = requestAnimationFrame(() => {
      if (element.current) clear = showMatches(element.current, match);
    });
    return () => {
      cancelAnimationFrame(frame);
      clear?.();
    };
  }, [match]);

  return (
    <div class={match?.query === '' ? 'item revealed' : 'item'} ref={element}>
      <DayLine id={id} />
      {item && draw(item)}
    </div>
  );
}

function draw(item: Item): VNode {
  switch (item.kind) {
    case 'exchange':
      return <ExchangeView exchange={item} />;
    case 'marker':
      return <MarkerView marker={item} />;
    case 'document':
      return <DocumentView item={item} />;
  }
}

function MarkerView({ marker }: { marker: ItemMarker }): VNode {
  return (
    <div class="marker">
      <p>
        <Icon name={marker.icon} /> {marker.text} {marker.link && <ConversationLink link={marker.link} />}
        {marker.reach !== undefined && <TakeBackReach to={marker.reach} />}
      </p>
    </div>
  );
}

function DocumentView({ item }: { item: Document }): VNode {
  const actions: IconAction[] = [useCopyAction('Copy', () => item.text)];
  if (item.pinned !== undefined) actions.push(pinAction(item.id, 'user', item.pinned));
  if (item.deletable) actions.push(deleteAction(item.id));

  return (
    <div class="document">
      <Fold
        title={item.title}
        icon={item.icon}
        aside={item.pinned ? 'Pinned' : undefined}
        startsOpen={item.unfolded}
      >
        {item.icon === 'handoff' ? (
          <Markdown text={item.text} exchange={item.id} isGrowing={false} />
        ) : (
          <PlainText text={item.text} />
        )}
        <Toolbar label="Actions" actions={actions} />
      </Fold>
      {item.link && <ConversationLink link={item.link} />}
    </div>
  );
}

function ConversationLink({ link }: { link: NonNullable<ItemMarker['link']> }): VNode {
  const open = (): void => postAndFocusBox({ type: 'open-conversation', id: link.conversation });
  return <Button look="link" label={link.label} onClick={open} />;
}
