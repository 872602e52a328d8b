/** Moves the focus, and only when the host or the user asked: the editor must keep every key. */
import { signal } from '@preact/signals';
import type { RefObject } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import type { Intent } from '../../protocol/intents';
import type { Update } from '../../protocol/updates';
import { post } from '../host';

type FocusTarget = Extract<Update, { type: 'focus' }>['target'];

const wanted = signal<FocusTarget | null>(null);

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
    field.current?.focus();
    if (target === 'find') field.current?.select();
  });
}

/** When the page gets the focus and nothing in it has it, the box takes it. A click chooses for itself. */
export function focusBoxWithPage(): void {
  let isClicking = false;
  const focusBox = (): void => {
    if (!isClicking && document.activeElement === document.body && !wanted.value) requestFocus('message');
  };
  window.addEventListener('pointerdown', () => (isClicking = true), true);
  for (const end of ['pointerup', 'pointercancel', 'blur']) {
    window.addEventListener(end, () => (isClicking = false));
  }
  window.addEventListener('focus', focusBox);
  if (document.hasFocus()) focusBox();
}
