/** Browse History. This script shares no state with the panel's, which hands it all that it needs. */
import { render, type VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { formatCount } from '../../core/text';
import type { HistoryRow, HistoryView } from '../../protocol/history';
import type { Intent } from '../../protocol/intents';
import { Button, type IconAction, IconButton, Toolbar } from '../controls/buttons';
import { Row } from './row';

interface Props {
  /** Null until the host has answered. */
  view: HistoryView | null;
  openings: number;
  /** How many rows are asked for at a time. */
  page: number;
  post: (intent: Intent) => void;
  close: () => void;
}

export function drawHistory(element: HTMLElement, props: Props): void {
  render(<History {...props} />, element);
}

function History({ view, openings, page, post, close }: Props): VNode {
  const field = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLUListElement>(null);
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const [activeId, setActiveId] = useState<string>();
  const [renamingId, setRenamingId] = useState<string>();
  /** The place in the list that last had the focus, which goes back there if its row is deleted. */
  const lastPlace = useRef(-1);
  const isOpenDue = useRef(false);

  const rows = view?.rows ?? [];
  // Nothing is done to a row that a search has hidden.
  const chosen = rows.filter(({ id }) => ticked.has(id));
  const active = rows.find(({ id }) => id === activeId) ?? rows[0];

  const search = (limit: number): void =>
    post({ type: 'history-search', query: field.current?.value ?? '', limit });
  const focusRow = (place: number): void => {
    const buttons = list.current?.querySelectorAll<HTMLElement>('.history-open') ?? [];
    (buttons[Math.min(place, buttons.length - 1)] ?? field.current)?.focus();
  };
  const open = ({ id, place }: HistoryRow): void => {
    post({ type: 'history-open', id, place });
    close();
  };
  const tick = ({ id }: HistoryRow): void =>
    setTicked(new Set(ticked.has(id) ? [...ticked].filter((each) => each !== id) : [...ticked, id]));
  const act = (what: 'attach' | 'export' | 'delete', targets: HistoryRow[]): void => {
    post({ type: 'history-act', act: what, ids: targets.map(({ id }) => id) });
    if (what === 'attach') close();
  };
  const actionsFor = (targets: HistoryRow[]): IconAction[] => {
    const pressed = targets.every(({ starred }) => starred);
    const star = (): void => post({ type: 'history-star', ids: targets.map(({ id }) => id), on: !pressed });
    return [
      { icon: 'star', label: 'Star', pressed, onClick: star },
      { icon: 'attach', label: 'Attach to this chat', onClick: () => act('attach', targets) },
      { icon: 'export', label: 'Export', onClick: () => act('export', targets) },
      { icon: 'delete', label: 'Delete', onClick: () => act('delete', targets) },
    ];
  };
  /** Enter may come before the answer to what was typed. */
  const openFirstIfDue = (): void => {
    if (!isOpenDue.current || view?.query !== field.current?.value || (view?.busy && !rows[0])) return;
    isOpenDue.current = false;
    if (rows[0]) open(rows[0]);
  };

  useLayoutEffect(() => field.current?.focus(), [openings]);
  useLayoutEffect(() => list.current?.parentElement?.scrollTo(0, 0), [view?.query]);
  useLayoutEffect(() => {
    if (document.hasFocus() && document.activeElement === document.body) focusRow(lastPlace.current);
    openFirstIfDue();
  });

  function onFieldKey(event: KeyboardEvent): void {
    if (event.isComposing || (event.key !== 'ArrowDown' && event.key !== 'Enter')) return;
    event.preventDefault();
    isOpenDue.current = event.key === 'Enter';
    if (event.key === 'Enter') openFirstIfDue();
    else focusRow(0);
  }

  function onRowKey(event: KeyboardEvent, row: HistoryRow, place: number): void {
    const isCommand = event.ctrlKey || event.metaKey;
    const remove = (): void => act('delete', ticked.has(row.id) ? chosen : [row]);
    const keys: Record<string, () => void> = isCommand
      ? { a: () => setTicked(new Set(rows.map(({ id }) => id))), Backspace: remove }
      : {
          ArrowDown: () =>
            place === rows.length - 1 && view?.hasMore ? search(rows.length + page) : focusRow(place + 1),
          ArrowUp: () => focusRow(place - 1),
          Home: () => focusRow(0),
          End: () => focusRow(rows.length),
          ' ': () => tick(row),
          F2: () => setRenamingId(row.id),
          Delete: remove,
        };
    const handle = keys[event.key];
    if (!handle) return;
    take(event);
    // Holding Delete must not eat its way down the list.
    if (!event.repeat || event.key.startsWith('Arrow')) handle();
  }

  function onScreenKey(event: KeyboardEvent): void {
    const isCommand = event.ctrlKey || event.metaKey;
    if (event.isComposing) return;
    if (event.key === 'Escape' && chosen.length > 0) {
      take(event);
      setTicked(new Set());
    } else if (isCommand && event.key === 'z' && view?.outcome?.canUndo && !isTextField(event.target)) {
      take(event);
      post({ type: 'history-undo' });
    }
  }

  return (
    <div class="history-screen" onKeyDown={onScreenKey}>
      <div class="find" role="search">
        <input
          ref={field}
          class="field"
          type="search"
          aria-label="Search history"
          placeholder="Search, is:starred, from:codex"
          onInput={() => search(page)}
          onFocus={() => (lastPlace.current = -1)}
          onKeyDown={onFieldKey}
        />
        <IconButton icon="close" label="Close history" hint="Close (Escape)" onClick={close} />
      </div>
      <div class="history-bar">
        <span class="quiet" role="status">
          {chosen.length > 0 ? `${formatCount(chosen.length)} selected` : view?.summary}
        </span>
        {chosen.length > 0 && <Toolbar label="Selected conversations" actions={actionsFor(chosen)} />}
      </div>
      <div class="history-body">
        <ul
          ref={list}
          aria-label="Conversations"
          aria-busy={view?.busy ?? true}
          class={chosen.length > 0 ? 'choosing' : ''}
        >
          {rows.map((row, place) => (
            <Row
              key={row.id}
              row={row}
              heading={row.day === rows[place - 1]?.day ? undefined : row.day}
              isActive={row === active}
              isTicked={ticked.has(row.id)}
              isRenaming={row.id === renamingId}
              actions={actionsFor([row]).toSpliced(1, 0, {
                icon: 'rename',
                label: 'Rename',
                hint: 'Rename (F2)',
                onClick: () => setRenamingId(row.id),
              })}
              onFocus={() => {
                lastPlace.current = place;
                setActiveId(row.id);
              }}
              onKey={(event) => onRowKey(event, row, place)}
              onOpen={() => open(row)}
              onTick={() => tick(row)}
              onRenamed={(title) => {
                setRenamingId(undefined);
                if (title !== undefined) post({ type: 'history-rename', id: row.id, title });
              }}
            />
          ))}
        </ul>
        {view?.hasMore && <Button look="link" label="Show more" onClick={() => search(rows.length * 2)} />}
        {view && !view.query && !view.hasMore && !view.busy && (
          <Button
            look="link"
            label="Import from other tools"
            onClick={() => post({ type: 'action', action: 'importFromTools' })}
          />
        )}
      </div>
      <div class="history-outcome" role="status">
        {view?.outcome && <span>{view.outcome.text}</span>}
        {view?.outcome?.canUndo && <Button label="Undo" onClick={() => post({ type: 'history-undo' })} />}
      </div>
    </div>
  );
}

/** Neither the panel nor the editor acts on the key as well. */
function take(event: KeyboardEvent): void {
  event.preventDefault();
  event.stopPropagation();
}

function isTextField(target: EventTarget | null): boolean {
  return target instanceof HTMLInputElement && target.type !== 'checkbox';
}
