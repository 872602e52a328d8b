/** An empty conversation offers to pick up the last work. Without any, it says what Cairn will remember. */
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { ALWAYS_ALLOWED } from '../../protocol/history';
import { Button, Icon } from '../controls/buttons';
import { post } from '../host';
import { setDraft } from '../state/draft';
import { postAndFocusBox, requestFocus } from '../state/focus';
import { historyOpenings, openHistory, recent } from '../state/history';
import { conversation, status } from '../state/screen';

const FIRST_QUESTION = 'What does this project do, and where should I start reading?';

export function Welcome(): VNode {
  const isCovered = historyOpenings.value > 0;
  useEffect(() => {
    if (!isCovered) post({ type: 'history-recent' });
    // By the next time, one of them may have been erased.
    return () => void (recent.value = null);
  }, [conversation.value, isCovered]);
  const { connected } = status.value.connection;
  const hasHistory = !!recent.value?.recent.length;

  return (
    <div class="welcome">
      <span class="logo" />
      <h2>Chat beside your code</h2>
      {!connected && (
        <>
          <p class="quiet">To begin, connect to Claude, the editor's models or a local one.</p>
          <Button
            look="primary"
            label="Connect"
            onClick={() => post({ type: 'action', action: 'connect' })}
          />
        </>
      )}
      {recent.value?.atLimit && <AtLimit {...recent.value.atLimit} />}
      {recent.value && (hasHistory ? <LastWork {...recent.value} /> : <FirstVisit isConnected={connected} />)}
      <div class="buttons">
        {hasHistory && <Button look="link" label="Browse history" onClick={openHistory} />}
        <Button
          look="link"
          label="Import from other tools"
          onClick={() => post({ type: 'action', action: 'importFromTools' })}
        />
      </div>
      {recent.value?.isAlwaysAllowed && <AlwaysAllowed />}
    </div>
  );
}

function FirstVisit({ isConnected }: { isConnected: boolean }): VNode {
  const ask = (): void => {
    setDraft(FIRST_QUESTION);
    requestFocus('message');
  };
  return (
    <>
      <p class="quiet">
        Cairn remembers what you decide here, with your edits and commits. Ask about it any day, from any
        conversation.
      </p>
      {isConnected && <Button label="Ask what this project does" onClick={ask} />}
    </>
  );
}

function AtLimit({ id, title, source }: { id: string; title: string; source: string }): VNode {
  return (
    <>
      <p dir="auto">
        {source} reached its usage limit in “{title}”.
      </p>
      <Button look="primary" label="Go on here" onClick={() => postAndFocusBox({ type: 'pick-up', id })} />
    </>
  );
}

function LastWork({ recent: latest, lastWork, atLimit }: NonNullable<typeof recent.value>): VNode {
  return (
    <ul class="recent" aria-label="Latest conversations">
      {latest.map(({ id, title, day }, index) => (
        <li key={id} class={index === 0 ? 'last-work' : undefined}>
          <button
            type="button"
            class="recent-title"
            onClick={() => postAndFocusBox({ type: 'open-conversation', id })}
          >
            <span class="clipped" dir="auto">
              {title}
            </span>{' '}
            <span class="aside">{day}</span>
          </button>
          {index === 0 && (
            <div class="last-words">
              {lastWork?.commit && (
                <p class="quiet">
                  <Icon name="commit" /> {lastWork.commit}
                </p>
              )}
              {lastWork?.words && (
                <p class="quiet" dir="auto">
                  “{lastWork.words}”
                </p>
              )}
              <Button
                look={atLimit ? undefined : 'primary'}
                label="Pick up"
                onClick={() => postAndFocusBox({ type: 'pick-up', id })}
              />
            </div>
          )}
        </li>
      ))}
    </ul>
  );
}

function AlwaysAllowed(): VNode {
  const takeBack = (): void => {
    recent.value &&= { ...recent.value, isAlwaysAllowed: false };
    postAndFocusBox({ type: 'take-back-reach', to: ALWAYS_ALLOWED });
  };
  return (
    <p class="quiet">
      The model may always search earlier conversations.{' '}
      <Button look="link" label="Ask me again" onClick={takeBack} />
    </p>
  );
}
