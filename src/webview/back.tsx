/** The way back from a source. */
import type { VNode } from 'preact';
import { Button } from './controls/buttons';
import { postAndFocusBox } from './state/focus';
import { status } from './state/screen';

export function Back(): VNode | null {
  const { back: title } = status.value;
  if (title === null) return null;
  return (
    <div class="back">
      <Button look="link" label="Back" onClick={() => postAndFocusBox({ type: 'back' })} />
      <span class="clipped quiet" dir="auto">
        to {title || 'the new conversation'}
      </span>
    </div>
  );
}
