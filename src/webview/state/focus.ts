/** Moves the focus, and only when the host or the user asked: the editor must keep every key. */
import { signal } from '@preact/signals';
import type { RefObject } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import type { Intent } from '../../protocol/intents';
import type { Update } from '../../protocol/updates';
import { post } from '../host';

type FocusTarget = Extract<Update, { type: 'focus' }>['target'];

const wanted = signal<FocusTarget | null>(null);
let lastFocused: EventTarget | null = null;

export function requestFocus(target: FocusTarget): void {
  wanted.value = target;
}

/** For a button that goes away once it is used, which would leave the keyboard nowhere. */
export function postAndFocusBox(intent: Intent): void {
  post(intent);
  requestFocus('message');
}

/** Makes a field the one that `target` names, even if it is drawn after the request. */
export function useFocusTarget(
  target: FocusTarget,
  field: RefObject<HTMLInputElement | HTMLTextAreaElement | null>,
): void {
  const isWanted = wanted.value === target;
  useLayoutEffect(() => {
    if (!isWanted) return;
    wanted.value = null;
    // A page that lacks the focus is told of no `focusin`.
    lastFocused = field.current;
    field.current?.focus();
    if (target === 'find') field.current?.select();
  });
}

/**
 * The editor takes the focus out of the page each time that it focuses the view. When it comes back to nothing,
 * the field that last had it takes it, or else the box. A click chooses for itself.
 */
export function focusBoxWithPage(): void {
  let isClicking = false;
  const focusBox = (): void => {
    if (isClicking || document.activeElement !== document.body || wanted.value) return;
    if (lastFocused instanceof HTMLElement && lastFocused.matches('.field')) lastFocused.focus();
    if (document.activeElement === document.body) requestFocus('message');
  };
  window.addEventListener('focusin', ({ target }) => (lastFocused = target));
  window.addEventListener('pointerdown', () => (isClicking = true), true);
  for (const end of ['pointerup', 'pointercancel', 'blur']) {
    window.addEventListener(end, () => (isClicking = false));
  }
  window.addEventListener('focus', focusBox);
  if (document.hasFocus()) focusBox();
}
