/** Takes over from the page's first HTML (`editor/views/first-page.ts`), with all that came to it meanwhile. */

declare const firstPage: {
  box: HTMLTextAreaElement;
  /** The texts that were followed by Enter. */
  entered: string[];
  /** From the host. */
  messages: unknown[];
  isComposing: boolean;
  listening: AbortController;
};

/** `start` draws the panel. The keys are played into its box, so they do what they would have done there. */
export function takeOverFromFirstPage(start: () => void): void {
  const { box: first, entered, messages, isComposing, listening } = firstPage;
  // An input method would lose its half-made word with the box.
  if (isComposing)
    return first.addEventListener('compositionend', () => setTimeout(takeOverFromFirstPage, 0, start), {
      once: true,
    });

  const { value, selectionStart, selectionEnd } = first;
  const hadFocus = document.activeElement === first;
  listening.abort();
  start();
  const box = document.querySelector<HTMLTextAreaElement>('.message-box');
  if (!box) return;
  if (hadFocus) box.focus();
  first.remove();

  for (const text of entered) {
    type(box, text);
    box.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter' }));
  }
  if (value || entered.length > 0) type(box, value, selectionStart, selectionEnd);
  for (const data of messages.splice(0)) window.dispatchEvent(new MessageEvent('message', { data }));
}

function type(box: HTMLTextAreaElement, text: string, from = text.length, to = from): void {
  box.value = text;
  box.setSelectionRange(from, to);
  box.dispatchEvent(new InputEvent('input'));
}
