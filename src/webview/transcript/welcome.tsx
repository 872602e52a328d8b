/** An empty conversation says how to begin, and offers the latest ones. */
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { Button } from '../controls/buttons';
import { post } from '../host';
import { postAndFocusBox } from '../state/focus';
import { historyOpenings, openHistory, recent } from '../state/history';
import { conversation, status } from '../state/screen';

export function Welcome(): VNode {
  const isCovered = historyOpenings.value > 0;
  useEffect(() => {
    if (!isCovered) post({ type: 'history-recent' });
    // By the next time, one of them may have been erased.
    return () => void (recent.value = []);
  }, [conversation.value, isCovered]);

  return (
    <div class="welcome">
      <span class="logo" />
      <h2>Chat beside your code</h2>
      {status.value.connection.connected ? (
        <p class="quiet">
          Ask below, and type <kbd>@</kbd> to attach a file. Conversations stay with this workspace.
        </p>
      ) : (
        <>
          <p class="quiet">To begin, connect to Claude, the editor's models or a local one.</p>
          <Button
            look="primary"
            label="Connect"
            onClick={() => post({ type: 'action', action: 'connect' })}
          />
        </>
      )}
      {recent.value.length > 0 && (
        <ul class="recent" aria-label="Latest conversations">
          {recent.value.map(({ id, title, day }) => (
            <li key={id}>
              <button type="button" onClick={() => postAndFocusBox({ type: 'open-conversation', id })}>
                <span class="clipped" dir="auto">
                  {title}
                </span>{' '}
                <span class="aside">{day}</span>
              </button>
            </li>
          ))}
        </ul>
      )}
      <div class="buttons">
        {recent.value.length > 0 && <Button look="link" label="Browse history" onClick={openHistory} />}
        <Button
          look="link"
          label="Import from other tools"
          onClick={() => post({ type: 'action', action: 'importFromTools' })}
        />
      </div>
    </div>
  );
}
