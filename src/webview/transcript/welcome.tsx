/** An empty conversation says how to begin. */
import type { VNode } from 'preact';
import { Button } from '../controls/buttons';
import { post } from '../host';
import { status } from '../state/screen';

export function Welcome(): VNode {
  return (
    <div class="welcome">
      <span class="logo" />
      <h2>Chat with Claude</h2>
      {status.value.connection.connected ? (
        <p class="quiet">
          Ask below, and type <kbd>@</kbd> to attach a file. Conversations stay with this workspace.
        </p>
      ) : (
        <>
          <p class="quiet">To begin, add an Anthropic API key or the address of another server.</p>
          <Button
            look="primary"
            label="Connect"
            onClick={() => post({ type: 'action', action: 'connect' })}
          />
        </>
      )}
    </div>
  );
}
