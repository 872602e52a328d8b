/** The buttons on a message. A toggle keeps its name; its state and its tooltip change. */
import type { Speaker } from '../../core/conversation/entries';
import type { IconAction } from '../controls/buttons';
import { post } from '../host';
import { postAndFocusBox } from '../state/focus';

export function pinAction(id: string, speaker: Speaker, isPinned: boolean): IconAction {
  return {
    icon: 'pin',
    label: 'Pin',
    hint: isPinned ? 'Unpin' : 'Pin: keep this through every trim',
    pressed: isPinned,
    onClick: () => post({ type: 'pin', id, speaker, on: !isPinned }),
  };
}

export function leaveOutAction(id: string, isLeftOut: boolean): IconAction {
  return {
    icon: 'leave-out',
    label: 'Leave out',
    hint: isLeftOut ? 'Left out now. Show it to the model again' : 'Keep this exchange from the model',
    pressed: isLeftOut,
    onClick: () => post({ type: 'leave-out', id, on: !isLeftOut }),
  };
}

export function rememberAction(id: string, speaker: Speaker): IconAction {
  return {
    icon: 'remember',
    label: 'Remember',
    hint: 'Save a note for every conversation',
    onClick: () => post({ type: 'remember', id, speaker, selection: selectionInFocusedMessage() }),
  };
}

/** The button that was pressed has the focus. */
function selectionInFocusedMessage(): string {
  const selection = getSelection();
  const isInside = document.activeElement?.closest('article')?.contains(selection?.anchorNode ?? null);
  return isInside ? (selection?.toString().trim() ?? '') : '';
}

export function forkAction(id: string): IconAction {
  return {
    icon: 'fork',
    label: 'Fork',
    hint: 'Fork: edit this message in a new conversation that has all before it',
    onClick: () => postAndFocusBox({ type: 'fork', id }),
  };
}

export function deleteAction(id: string): IconAction {
  return {
    icon: 'delete',
    label: 'Delete',
    hint: 'Erase it from the history',
    onClick: () => post({ type: 'delete', id }),
  };
}

export function tryAgainAction(isPinned = false): IconAction {
  return {
    icon: 'again',
    label: 'Try again',
    hint: isPinned ? 'Try again: replace this reply, and remove its pin' : undefined,
    onClick: () => postAndFocusBox({ type: 'try-again' }),
  };
}

export const TAKE_BACK: IconAction = {
  icon: 'take-back',
  label: 'Take back',
  hint: 'Leave it out, and edit your text',
  onClick: () => postAndFocusBox({ type: 'take-back' }),
};
