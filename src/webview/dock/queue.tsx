/** Messages that wait for their turn, and those for which the host's answer is slow to come. */
import type { VNode } from 'preact';
import { excerpt, formatCount } from '../../core/text';
import { Button, Icon, IconButton } from '../controls/buttons';
import { type PendingSend, pendingSends, withdrawSend } from '../state/draft';
import { postAndFocusBox, requestFocus } from '../state/focus';
import { status } from '../state/screen';

const EXCERPT_LENGTH = 300;

export function Queue(): VNode | null {
  const { queue, paused } = status.value;
  const slow = pendingSends.value.filter((send) => send.isSlow);
  const count = queue.length + slow.length;
  if (count === 0) return null;

  const canResume = paused && queue.length > 0;
  const putBack = (send: PendingSend): void => {
    withdrawSend(send);
    requestFocus('message');
  };

  return (
    <section class="queue" aria-label="Queue">
      <header>
        <span class="quiet">
          {formatCount(count)} waiting{canResume && ' · paused'}
        </span>
        {canResume && <Button label="Resume" onClick={() => postAndFocusBox({ type: 'resume' })} />}
      </header>
      <ul>
        {queue.map(({ id, text, attachments }) => (
          <li key={id}>
            <Waiting text={text} aside={attachments.map((chip) => chip.name).join(', ')} />
            <IconButton
              icon="close"
              label="Cancel queued"
              hint="Take this out of the queue"
              onClick={() => postAndFocusBox({ type: 'cancel-queued', id })}
            />
          </li>
        ))}
        {slow.map((send) => (
          <li key={send.token}>
            <Waiting text={send.text} aside="not saved yet" />
            <IconButton icon="take-back" label="Return to the box" onClick={() => putBack(send)} />
          </li>
        ))}
      </ul>
    </section>
  );
}

function Waiting({ text, aside }: { text: string; aside: string }): VNode {
  const line = excerpt(text, EXCERPT_LENGTH);
  return (
    <>
      <Icon name="waiting" />
      <span class="clipped grow" title={line}>
        {line}
      </span>
      {aside && <span class="clipped aside">{aside}</span>}
    </>
  );
}
