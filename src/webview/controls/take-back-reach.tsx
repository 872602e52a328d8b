/** Closes what `@chat` or `@history` opened. */
import type { VNode } from 'preact';
import { postAndFocusBox } from '../state/focus';
import { Button } from './buttons';

export function TakeBackReach({ to }: { to: string }): VNode {
  return (
    <Button
      look="link"
      label="Stop looking it up"
      onClick={() => postAndFocusBox({ type: 'take-back-reach', to })}
    />
  );
}
