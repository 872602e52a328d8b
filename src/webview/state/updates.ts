/** Takes the host's envelopes in order, and hands each update to the state that it belongs to. */
import { batch } from '@preact/signals';
import * as v from 'valibot';
import { envelopeSchema, type Envelope, type Update } from '../../protocol/updates';
import { post, rememberConversation, rememberedConversation } from '../host';
import { openDraft, restoreText, settleSend, showEarlierMessage } from './draft';
import { closeFind, openFind, showFound } from './find';
import { requestFocus } from './focus';
import { closeHistory, openHistory, recent, showHistory } from './history';
import { attachEncodedImage } from './images';
import { closeMentions, showMentions } from './mentions';
import { announceEndings, isFollowing } from './reading';
import { fault, screen, show } from './screen';

/** Read before the host's first answer replaces it. */
const remembered = rememberedConversation();
/** Null while the whole state is awaited. */
let nextNumber: number | null = null;

export function listenToHost(): void {
  window.addEventListener('message', ({ data }) => {
    const parsed = v.safeParse(envelopeSchema, data);
    if (parsed.success) batch(() => receive(parsed.output));
    else if (nextNumber !== null) askForState();
    // Asking again would only bring the same answer, for ever.
    else fault.value = 'The panel could not read what Cairn sent it. Reload the window.';
  });
  const tellFocus = (): void => post({ type: 'focused', on: document.hasFocus() });
  window.addEventListener('focus', tellFocus);
  window.addEventListener('blur', tellFocus);
  askForState();
  if (document.hasFocus()) tellFocus();
}

function askForState(): void {
  nextNumber = null;
  post({ type: 'ready', ...(remembered && { remembered }) });
}

function receive({ number, updates }: Envelope): void {
  if (number === nextNumber || updates[0]?.type === 'reset') {
    nextNumber = number + 1;
    updates.forEach(apply);
    return;
  }
  updates.filter(isSaidOnlyOnce).forEach(apply);
  if (nextNumber !== null) askForState();
}

/** The answer to `ready` does not repeat these, so they count even out of order. */
function isSaidOnlyOnce({ type }: Update): boolean {
  return type === 'send-result' || type === 'restore-text' || type === 'raw-image' || type === 'focus';
}

function apply(update: Update): void {
  const before = screen.value;
  show(update);
  switch (update.type) {
    case 'reset':
      return reset(before.conversation, update);
    case 'items':
      return announceEndings(before, update);
    case 'delta':
    case 'status':
    case 'handoff-text':
      return;
    case 'preview':
      return update.preview && !before.preview ? closeHistory() : undefined;
    case 'send-result':
      return settleSend(update.token, update.accepted);
    case 'draft':
      return openDraft(update.text, { keepTyped: false });
    case 'restore-text':
      return restoreText(update.text);
    case 'focus':
      if (update.target === 'history') return openHistory();
      closeHistory();
      return update.target === 'find' ? openFind() : requestFocus(update.target);
    case 'history':
      return showHistory(update.history);
    case 'recent':
      recent.value = update;
      return;
    case 'found':
      return showFound(update);
    case 'completions':
      return showMentions(update);
    case 'earlier-message':
      return showEarlierMessage(update.back, update.text);
    case 'raw-image':
      return attachEncodedImage(update.name, update.data);
  }
}

function reset(
  previous: string | null,
  { conversation: id, draft }: Extract<Update, { type: 'reset' }>,
): void {
  isFollowing.value = true;
  fault.value = null;
  closeFind();
  closeMentions();
  // Within one conversation the box is newer than the host's copy of it.
  if (id === previous) return;
  if (id) rememberConversation(id);
  // What was typed before there was a conversation belongs to the first one.
  openDraft(draft, { keepTyped: !previous });
}
