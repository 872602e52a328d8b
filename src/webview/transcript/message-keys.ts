/** The keyboard in the transcript. A message is one tab stop: Enter goes into it, and Escape comes out. */

const FOCUSABLE = 'article, a[href], button:enabled, input, textarea, summary, [tabindex]';

export function onTranscriptKey(event: KeyboardEvent): void {
  const { target, key, currentTarget: log } = event;
  if (
    !(target instanceof HTMLElement && log instanceof HTMLElement) ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey
  )
    return;
  const message = target.closest('article');
  // A field or a box that scrolls needs the arrows itself.
  const isArrowOnControl = /^Arrow(?:Up|Down)$/.test(key) && target.matches('a, button, summary');
  const next =
    message &&
    (target === message || isArrowOnControl ? fromMessage(message, log, event) : key === 'Escape' && message);
  if (!next) return;
  event.preventDefault();
  // The page's own Escape would move on to the box.
  event.stopPropagation();
  next.focus();
}

/** Coming from below, the browser would stop on the last message's last button. */
export function tabBackToMessage(event: KeyboardEvent): void {
  if (event.key !== 'Tab' || !event.shiftKey) return;
  const stops = outerTabStops();
  const previous = stops[stops.findIndex((stop) => stop === event.target) - 1];
  if (!previous?.matches('article:not([inert] *)')) return;
  event.preventDefault();
  previous.focus();
}

function fromMessage(
  message: HTMLElement,
  log: HTMLElement,
  { key, shiftKey }: KeyboardEvent,
): HTMLElement | undefined {
  const beside = (stops: HTMLElement[], step: number): HTMLElement | undefined =>
    stops[stops.indexOf(message) + step];
  // An exchange that was applied is folded, and its messages cannot take the focus.
  const messages = [...log.querySelectorAll('article')].filter((each) => each.checkVisibility());
  switch (key) {
    case 'ArrowUp':
    case 'ArrowDown':
      return beside(messages, key === 'ArrowUp' ? -1 : 1);
    case 'Home':
    case 'End':
      return messages.at(key === 'Home' ? 0 : -1);
    case 'Enter':
    case 'ArrowRight':
      return tabStopsIn(message)[0];
    case 'Tab':
      return beside(outerTabStops(), shiftKey ? -1 : 1);
    default:
      return undefined;
  }
}

function outerTabStops(): HTMLElement[] {
  return tabStopsIn(document.body).filter((stop) => !stop.parentElement?.closest('article'));
}

function tabStopsIn(root: HTMLElement): HTMLElement[] {
  return [...root.querySelectorAll<HTMLElement>(FOCUSABLE)].filter(
    (each) => each.tabIndex >= 0 && each.checkVisibility(),
  );
}
