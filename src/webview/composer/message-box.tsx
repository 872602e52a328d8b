/** The text area and its keys. */
import type { TargetedInputEvent, TargetedKeyboardEvent, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { post } from '../host';
import { draft, sendDraft, setDraft, walkMessages } from '../state/draft';
import { isFinding } from '../state/find';
import { useFocusTarget } from '../state/focus';
import { attachImageFiles } from '../state/images';
import {
  activeMention,
  closeMentions,
  completeAt,
  completions,
  finishMention,
  moveActiveMention,
  takeChoosingKey,
  wantedCaret,
} from '../state/mentions';
import { isBusy, preview } from '../state/screen';
import { MENTION_LIST_ID, mentionId } from './mention-list';
import { activeSlashId, SLASH_LIST_ID, takeSlashKey } from './slash-commands';

/** Safari ends a composition before the Enter that accepts it, and marks that key only by this code. */
const INPUT_METHOD_KEY_CODE = 229;

export function MessageBox(): VNode {
  const box = useRef<HTMLTextAreaElement>(null);
  useFocusTarget('message', box);

  const caret = wantedCaret.value;
  useLayoutEffect(() => {
    if (caret === null) return;
    box.current?.setSelectionRange(caret, caret);
    wantedCaret.value = null;
  });

  const isCompleting = completions.value !== null;
  return (
    <textarea
      ref={box}
      class="message-box"
      aria-label="Message"
      aria-autocomplete="list"
      aria-controls={isCompleting ? MENTION_LIST_ID : activeSlashId.value && SLASH_LIST_ID}
      aria-activedescendant={
        isCompleting && activeMention.value >= 0 ? mentionId(activeMention.value) : activeSlashId.value
      }
      placeholder="Ask, @ to attach, / for commands"
      rows={3}
      value={draft.value}
      onInput={onInput}
      onKeyDown={onKeyDown}
      onPaste={onPaste}
      onBlur={finishMention}
      onPointerDown={closeMentions}
    />
  );
}

function onInput({ currentTarget, inputType, data }: TargetedInputEvent<HTMLTextAreaElement>): void {
  const inserted =
    inputType === 'insertLineBreak' ? '\n' : /^insert(?:Composition)?Text/.test(inputType) ? data : '';
  setDraft(currentTarget.value);
  completeAt(currentTarget.selectionStart, inserted ?? '');
}

function onKeyDown(event: TargetedKeyboardEvent<HTMLTextAreaElement>): void {
  if (event.isComposing || event.keyCode === INPUT_METHOD_KEY_CODE || event.shiftKey || event.altKey) return;
  const { key } = event;
  if ((completions.value && takeListKey(key)) || takeSlashKey(key) || takeBoxKey(key, event.currentTarget)) {
    event.preventDefault();
  }
}

function takeListKey(key: string): boolean {
  if (key === 'ArrowDown' || key === 'ArrowUp') moveActiveMention(key === 'ArrowDown' ? 1 : -1);
  else if (key === 'Enter' || key === 'Tab') takeChoosingKey(key);
  else if (key === 'Escape') closeMentions();
  else return false;
  return true;
}

function takeBoxKey(key: string, box: HTMLTextAreaElement): boolean {
  // The list belongs to the word at the caret.
  if (/^(Arrow|Home|End|Page|Escape)/.test(key)) closeMentions();
  if (key === 'Enter') {
    finishMention();
    sendDraft();
    return true;
  }
  // Escape closes the find bar or the preview first.
  if (key === 'Escape' && isBusy.value && !isFinding.value && !preview.value) {
    post({ type: 'stop' });
    return true;
  }
  const isAtEdge = box.selectionEnd === 0 || box.selectionStart === box.value.length;
  return (key === 'ArrowUp' || key === 'ArrowDown') && isAtEdge && walkMessages(key === 'ArrowUp' ? 1 : -1);
}

function onPaste(event: ClipboardEvent): void {
  const { files = [], types = [] } = event.clipboardData ?? {};
  const images = [...files].filter((file) => file.type.startsWith('image/'));
  // Office programs put a picture of the copied text beside the text.
  const isRichText = types.includes('text/plain') && types.includes('text/html');
  if (images.length === 0 || isRichText) return;
  event.preventDefault();
  attachImageFiles(images);
}
