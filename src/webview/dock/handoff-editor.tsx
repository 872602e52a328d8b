/** The brief for the next conversation: watched while it is written, then edited. */
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Status } from '../../protocol/view';
import { Button, Icon } from '../controls/buttons';
import { post } from '../host';
import { postAndFocusBox, useFocusTarget } from '../state/focus';
import { handoffText, show } from '../state/screen';

export function HandoffEditor({ handoff }: { handoff: NonNullable<Status['handoff']> }): VNode {
  const { writing, remarks, warning } = handoff;
  const text = handoffText.value;
  // The host's copy lags behind the keys.
  const [purpose, setPurpose] = useState(handoff.purpose ?? '');
  const [lookup, setLookup] = useState(handoff.lookup ?? true);
  const [copied, setCopied] = useState<string>();
  const isClosed = handoff.lookup === null;
  const box = useRef<HTMLTextAreaElement>(null);
  useFocusTarget('handoff', box);
  useLayoutEffect(() => {
    if (writing) box.current?.scrollTo({ top: box.current.scrollHeight });
  }, [writing, text]);
  useLayoutEffect(() => {
    if (!writing) box.current?.scrollTo({ top: 0 });
  }, [writing]);

  const edit = (edited: string): void => {
    show({ type: 'handoff-text', text: edited, append: false });
    post({ type: 'handoff-edit', text: edited });
  };
  const editPurpose = (typed: string): void => {
    setPurpose(typed);
    post({ type: 'handoff-purpose', text: typed });
  };
  const toggleLookup = (): void => {
    setLookup(!lookup);
    post({ type: 'handoff-lookup', on: !lookup });
  };
  const rewrite = (): void => post({ type: 'handoff-rewrite' });

  return (
    <div class="card handoff">
      <div>
        <label class="card-title" for="handoff">
          Handoff
        </label>
        <p class="quiet" id="handoff-hint">
          {writing ? 'Writing the brief…' : 'The new conversation begins with this text and your pins.'}
        </p>
        {remarks.map((remark) => (
          <p class="quiet">{remark}</p>
        ))}
      </div>
      {warning && (
        <p class="handoff-warning" role="alert">
          <Icon name="warning" />
          {warning}
        </p>
      )}
      <div class="purpose">
        <input
          class="field"
          aria-label="What the next conversation is for"
          placeholder="What is next? (optional)"
          value={purpose}
          onInput={(event) => editPurpose(event.currentTarget.value)}
          onKeyDown={(event) => event.key === 'Enter' && !event.isComposing && rewrite()}
        />
        <Button label="Rewrite" onClick={rewrite} />
      </div>
      <textarea
        ref={box}
        id="handoff"
        class="field"
        aria-describedby="handoff-hint"
        aria-busy={writing}
        readOnly={writing}
        value={text}
        onInput={(event) => edit(event.currentTarget.value)}
      />
      <div class="buttons">
        <label class="check">
          <input type="checkbox" checked={lookup && !isClosed} disabled={isClosed} onChange={toggleLookup} />
          Let the model look up this conversation{isClosed && ' (cairn.memory.scope does not allow it)'}
        </label>
        <Button
          look="primary"
          label="Start new conversation"
          disabled={writing}
          onClick={() => postAndFocusBox({ type: 'handoff-start', text: handoffText.value, lookup })}
        />
        <Button label="Cancel" onClick={() => postAndFocusBox({ type: 'handoff-cancel' })} />
        <Button
          look="link"
          label={copied === text ? 'Copied' : 'Copy for another agent'}
          disabled={writing}
          onClick={() => {
            post({ type: 'handoff-copy', text });
            setCopied(text);
          }}
        />
      </div>
    </div>
  );
}
