/** The place of the history screen, which is a script of its own and is loaded on first use. */
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { post } from '../host';
import { requestFocus } from '../state/focus';
import { closeHistory, HISTORY_PAGE, history, historyOpenings } from '../state/history';
import { fault } from '../state/screen';

type Script = typeof import('./history');

export function HistoryFrame(): VNode {
  const element = useRef<HTMLElement>(null);
  const [script, setScript] = useState<Script>();
  const props = { view: history.value, openings: historyOpenings.value, page: HISTORY_PAGE, post, close };

  useLayoutEffect(() => {
    import('./history').then(setScript, () => {
      fault.value = 'The history screen could not be loaded. Reload the window.';
      close();
    });
  }, []);
  useLayoutEffect(() => void (element.current && script?.drawHistory(element.current, props)));

  return <main ref={element} class="history" aria-label="History" />;
}

function close(): void {
  closeHistory();
  requestFocus('message');
}
