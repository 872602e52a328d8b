/** The page's layout, and the keys that work anywhere in it. */
import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { Back } from './back';
import { Composer } from './composer/composer';
import { Footer } from './composer/footer';
import { Dock } from './dock/dock';
import { HistoryFrame } from './history/history-frame';
import { ContextPreview } from './preview';
import { closeFind, isFinding, openFind } from './state/find';
import { requestFocus } from './state/focus';
import { closeHistory, historyOpenings, openHistory } from './state/history';
import { announcement, closePreview } from './state/reading';
import { preview } from './state/screen';
import { Title } from './title';
import { FindBar } from './transcript/find-bar';
import { Transcript } from './transcript/transcript';

export function App(): VNode {
  useLayoutEffect(() => {
    document.addEventListener('keydown', onPageKey);
    return () => document.removeEventListener('keydown', onPageKey);
  }, []);
  const isBrowsing = historyOpenings.value > 0;

  return (
    <>
      <main class="panel" inert={isBrowsing}>
        <div class="stage">
          <div class="reading" inert={preview.value !== null}>
            <Title />
            <Back />
            {isFinding.value && <FindBar />}
            <Transcript />
          </div>
          {preview.value && <ContextPreview preview={preview.value} />}
        </div>
        <Dock />
        <Composer />
        <Footer />
        <Announcer />
      </main>
      {isBrowsing && <HistoryFrame />}
    </>
  );
}

/** A new key makes a new node, so that the same words are spoken again for the next reply. */
function Announcer(): VNode {
  const { number, text } = announcement.value;
  return (
    <div class="unseen" aria-live="polite">
      {text && <span key={number}>{text}</span>}
    </div>
  );
}

function onPageKey(event: KeyboardEvent): void {
  if (event.isComposing) return;
  if (isFindShortcut(event)) {
    event.preventDefault();
    // VS Code would otherwise open the find widget of the active editor too.
    event.stopPropagation();
    if (historyOpenings.value > 0) return openHistory();
    if (preview.value) closePreview();
    openFind();
  } else if (event.key === 'Escape' && !event.defaultPrevented) {
    if (historyOpenings.value > 0) closeHistory();
    else if (preview.value) closePreview();
    else closeFind();
    requestFocus('message');
  }
}

function isFindShortcut(event: KeyboardEvent): boolean {
  // On macOS, Ctrl+F moves the caret.
  const modifier = navigator.userAgent.includes('Macintosh') ? event.metaKey : event.ctrlKey;
  const isF = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() === 'f' : event.code === 'KeyF';
  return modifier && isF && !event.shiftKey && !event.altKey;
}
