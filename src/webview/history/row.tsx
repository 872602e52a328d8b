/** One conversation in the history screen. Only the active row is in the tab order; the arrow keys reach the others. */
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { HistoryRow } from '../../protocol/history';
import { Icon, type IconAction, Toolbar } from '../controls/buttons';

interface Props {
  row: HistoryRow;
  heading?: string;
  isActive: boolean;
  isTicked: boolean;
  isRenaming: boolean;
  actions: IconAction[];
  onFocus: () => void;
  onKey: (event: KeyboardEvent) => void;
  onOpen: () => void;
  onTick: () => void;
  /** Undefined if the title stays as it is. */
  onRenamed: (title: string | undefined) => void;
}

export function Row(props: Props): VNode {
  const { row, heading, isActive, isTicked } = props;
  const title = row.title.join('');
  return (
    <li class={row.continuesTrail ? 'in-trail' : ''}>
      {heading && <h2>{heading}</h2>}
      <div class={`history-row ${isTicked ? 'ticked' : ''}`} onFocusIn={props.onFocus}>
        <input
          type="checkbox"
          aria-label={`Select ${title}`}
          tabIndex={-1}
          checked={isTicked}
          onChange={props.onTick}
        />
        {props.isRenaming ? (
          <TitleField title={title} onDone={props.onRenamed} />
        ) : (
          <button
            type="button"
            class="history-open"
            tabIndex={isActive ? 0 : -1}
            onClick={props.onOpen}
            onKeyDown={props.onKey}
          >
            <span class="history-title clipped" dir="auto" title={title}>
              {row.starred && <Icon name="starred" />}
              <Marked pieces={row.title} />
            </span>
            {row.excerpt && row.excerpt.join('') !== title && (
              <span class="history-excerpt" dir="auto">
                <Marked pieces={row.excerpt} />
              </span>
            )}
            <span class="history-facts">{row.facts}</span>
            {row.milestones && (
              <span class="history-facts clipped">
                <Icon name="marked" /> {row.milestones}
              </span>
            )}
            <span class="unseen">
              {[row.starred && 'starred', isTicked && 'selected', row.continuesTrail && 'in the trail above']
                .filter(Boolean)
                .join(', ')}
            </span>
          </button>
        )}
        {!props.isRenaming && <Toolbar label="Actions" actions={props.actions} />}
      </div>
    </li>
  );
}

function Marked({ pieces }: { pieces: string[] }): VNode {
  return <>{pieces.map((piece, index) => (index % 2 === 1 ? <mark>{piece}</mark> : piece))}</>;
}

function TitleField({ title, onDone }: { title: string; onDone: Props['onRenamed'] }): VNode {
  const field = useRef<HTMLInputElement>(null);
  const isDone = useRef(false);
  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, []);

  const finish = (typed: string | undefined): void => {
    // An unchanged title would be stored as the user's own, and outlive the message that it quotes.
    if (!isDone.current) onDone(typed === title ? undefined : typed);
    isDone.current = true;
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing || (event.key !== 'Enter' && event.key !== 'Escape')) return;
    event.preventDefault();
    event.stopPropagation();
    finish(event.key === 'Enter' ? field.current?.value : undefined);
  };
  return (
    <input
      ref={field}
      class="field"
      aria-label="Title"
      defaultValue={title}
      onKeyDown={onKeyDown}
      onBlur={(event) => finish(event.currentTarget.value)}
    />
  );
}
