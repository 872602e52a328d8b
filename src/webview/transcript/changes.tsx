/** A reply's edits, by file, with what can be done about each. */
import type { VNode } from 'preact';
import type { Intent } from '../../protocol/intents';
import type { ChangeRow } from '../../protocol/view';
import { Button, Icon } from '../controls/buttons';
import { post } from '../host';
import { PathLink } from '../markdown/links';

type How = Extract<Intent, { type: 'edits' }>['how'];

const STATES = { proposed: '', applied: 'Applied', discarded: 'Discarded', undone: 'Undone' };

export function Changes({ id, rows }: { id: string; rows: ChangeRow[] }): VNode {
  const button = (label: string, how: How, on: ChangeRow[], look?: 'primary'): VNode => (
    <Button
      label={label}
      look={look}
      onClick={() => post({ type: 'edits', how, id, edits: on.flatMap(({ edits }) => edits) })}
    />
  );
  const isOpen = ({ state }: ChangeRow): boolean => state === 'proposed' || state === 'undone';
  const ready = rows.filter((row) => isOpen(row) && !row.refusal);

  return (
    <div class="changes" role="group" aria-label="Proposed changes" onClickCapture={ignoreSecondClick}>
      <div class="changes-head">
        <span>Proposed changes</span>
        {ready.length > 0 && button('Apply all', 'apply', ready, 'primary')}
      </div>
      {rows.map((row) => (
        <div class={`change ${row.state}`} role="group" aria-label={row.path || 'Diff'}>
          <FileLine row={row} />
          {isOpen(row) && row.refusal && <p class="quiet">{row.refusal}</p>}
          {row.state === 'applied' && <p class="quiet">Undo in the file takes this back.</p>}
          {isOpen(row) && (
            <div class="buttons">
              {row.refusal
                ? button('Ask for an exact edit', 'ask', [row])
                : [button('Review', 'review', [row]), button('Apply', 'apply', [row])]}
              {button('Discard', 'discard', [row])}
            </div>
          )}
        </div>
      ))}
    </div>
  );
}

/** The first half of a double click may have moved another file's button under the pointer. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail > 1) event.stopPropagation();
}

function FileLine({ row }: { row: ChangeRow }): VNode {
  const { path, state, added, removed, refusal, isNew } = row;
  const canOpen = !refusal && (!isNew || state === 'applied');
  return (
    <div class="change-file">
      <Icon name={refusal ? 'warning' : state === 'applied' ? 'applied' : isNew ? 'add-file' : 'text'} />
      <span class="change-path">
        {canOpen ? <PathLink target={{ path }}>{path}</PathLink> : path || 'Diff'}
      </span>{' '}
      {!refusal && (
        <span class="counts">
          <span class="added">+{added}</span> <span class="removed">−{removed}</span>
        </span>
      )}{' '}
      <span class="quiet" aria-live="polite">
        {STATES[state]}
      </span>
    </div>
  );
}
