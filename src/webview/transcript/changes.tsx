/** The proposed changes, by file, with what can be done about each. */
import { useComputed } from '@preact/signals';
import type { VNode } from 'preact';
import type { Intent } from '../../protocol/intents';
import type { ChangeRow } from '../../protocol/view';
import { Button, Icon, ignoreSecondClick, type IconName } from '../controls/buttons';
import { post } from '../host';
import { PathLink } from '../markdown/links';
import { status } from '../state/screen';

type How = Extract<Intent, { type: 'edits' }>['how'];

const STATES: Record<ChangeRow['state'], string> = {
  proposed: '',
  applied: 'Applied',
  'partly-undone': 'Partly undone',
  undone: 'Undone',
  discarded: 'Discarded',
  superseded: '',
};

export function Changes({ id, rows }: { id: string; rows: ChangeRow[] }): VNode {
  const tests = useComputed(() => status.value.failingTests).value;
  const button = (label: string, how: How, on: ChangeRow[], look?: 'primary' | 'link'): VNode => (
    <Button
      label={label}
      look={look}
      onClick={() => post({ type: 'edits', how, id, edits: on.flatMap(({ edits }) => edits) })}
    />
  );
  const open = rows.filter(({ state }) => state === 'proposed' || state === 'undone');
  const ready = open.filter(({ refusal }) => !refusal);
  const applied = rows.filter(({ canRevert }) => canRevert);

  return (
    <div class="changes" role="group" aria-label="Proposed changes" onClickCapture={ignoreSecondClick}>
      {rows.map((row) => (
        <div class={`change ${row.state}`} role="group" aria-label={row.path || 'Diff'}>
          <FileLine row={row} />
          {open.includes(row) && (
            <div class={row.refusal ? 'buttons' : 'buttons row-actions'}>
              {row.refusal
                ? button('Ask for an exact edit', 'ask', [row], 'link')
                : [button('Review', 'review', [row], 'link'), button('Apply', 'apply', [row], 'link')]}
              {button('Discard', 'discard', [row], 'link')}
            </div>
          )}
          {open.includes(row) && row.refusal && <p class="quiet">{row.refusal}</p>}
          {row.state === 'proposed' && !!row.lines?.length && <InlineDiff lines={row.lines} />}
        </div>
      ))}
      {ready.length + applied.length > 0 && (
        <div class="changes-foot buttons">
          {ready.length > 0 && [
            tests && button('Apply and test', 'test', ready, 'primary'),
            button('Apply all', 'apply', ready, tests ? undefined : 'primary'),
            button('Review all', 'review-all', ready, 'link'),
            button('Discard all', 'discard', open, 'link'),
          ]}
          {applied.length > 0 && button('Revert', 'revert', applied)}
          {ready.length > 0 && tests && (
            <p class="quiet">
              The test is <code>{tests}</code>
            </p>
          )}
        </div>
      )}
    </div>
  );
}

export function Superseded({ paths }: { paths: string[] }): VNode {
  return (
    <p class="remark">
      <Icon name="down" />
      <span>Superseded by a later reply: {paths.join(', ')}</span>
    </p>
  );
}

function iconOf({ refusal, state, isNew, isDeleted, renamedFrom }: ChangeRow): IconName {
  if (refusal) return 'warning';
  if (state === 'applied') return 'applied';
  return isDeleted ? 'delete' : isNew ? 'add-file' : renamedFrom ? 'rename' : 'text';
}

function FileLine({ row }: { row: ChangeRow }): VNode {
  const { path, state, added, removed, refusal, isNew, isDeleted, renamedFrom } = row;
  const exists = state === 'applied' ? !isDeleted : !isNew && !renamedFrom;
  return (
    <div class="change-file">
      <Icon name={iconOf(row)} />
      <span class="change-path">
        {renamedFrom && !isNew && `${renamedFrom} → `}
        {isDeleted && 'Delete '}
        {exists && !refusal ? <PathLink target={{ path }}>{path}</PathLink> : path || 'Diff'}
      </span>{' '}
      {!refusal && added + removed > 0 && (
        <span class="counts">
          <span class="added">+{added}</span> <span class="removed">−{removed}</span>
        </span>
      )}{' '}
      <span class="quiet" aria-live="polite">
        {state === 'undone' && isNew ? 'Gone' : STATES[state]}
      </span>
    </div>
  );
}

function InlineDiff({ lines }: { lines: string[] }): VNode {
  return (
    <pre class="inline-diff">
      {lines.map((line) => (
        <div class={line.startsWith('+') ? 'added' : 'removed'}>{line}</div>
      ))}
    </pre>
  );
}
