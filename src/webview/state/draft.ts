/** The text in the box, and the text that has left it but that the host has not yet accepted. */
import { computed, signal } from '@preact/signals';
import { isBlank } from '../../core/text';
import { post } from '../host';
import { closeFind, isFinding } from './find';
import { afterImages, isPreparingImages } from './images';
import { followLatest } from './reading';
import { conversation, status } from './screen';
import { afterMentions } from './typed-mentions';

/** A send that is answered sooner than this never shows as pending. */
const SLOW_ANSWER_MS = 400;

export interface PendingSend {
  token: number;
  conversation: string;
  text: string;
  isSlow: boolean;
}

export const draft = signal('');
const allPendingSends = signal<readonly PendingSend[]>([]);
/** Those of the conversation on the screen. */
export const pendingSends = computed(() => allPendingSends.value.filter(isOnScreen));

/** Starts from the clock so that an answer meant for an earlier life of the page matches nothing. */
let lastToken = Date.now();
/** How far back the earlier message in the box lies. 0 once the user edits it. */
let stepsBack = 0;
let stepsAskedFor = 0;

/** A send from before the first conversation was open belongs to that one. */
function isOnScreen(send: PendingSend): boolean {
  return send.conversation === '' || send.conversation === conversation.value;
}

export function setDraft(text: string): void {
  draft.value = text;
  stepsBack = stepsAskedFor = 0;
  saveDraft();
}

/** Pending text is saved too: the page can be destroyed before its answer comes. */
function saveDraft(): void {
  if (!conversation.value) return;
  const text = joinTexts([...pendingSends.value.map((send) => send.text), draft.value]);
  post({ type: 'draft', text });
}

function joinTexts(texts: string[]): string {
  return texts.filter((text) => text !== '').join('\n\n');
}

export function openDraft(stored: string, { keepTyped }: { keepTyped: boolean }): void {
  // The host's copy begins with the text that has left the box.
  const pending = joinTexts(pendingSends.value.map((send) => send.text));
  const isEcho = pending !== '' && `${stored}\n\n`.startsWith(`${pending}\n\n`);
  const saved = isEcho ? stored.slice(pending.length + 2) : stored;
  stepsBack = stepsAskedFor = 0;
  if (keepTyped && draft.value !== '') restoreText(saved);
  else draft.value = saved;
}

export function restoreText(text: string): void {
  setDraft(joinTexts([text, draft.value]));
}

export function canSend(): boolean {
  if (!isBlank(draft.value)) return true;
  // The attachments that are shown leave with the send that is pending.
  return pendingSends.value.length === 0 && (status.value.attachments.length > 0 || isPreparingImages());
}

export function sendDraft(): void {
  if (!canSend()) return;
  const token = ++lastToken;
  const text = draft.value;
  const to = conversation.value ?? '';
  allPendingSends.value = [...allPendingSends.value, { token, conversation: to, text, isSlow: false }];
  draft.value = '';
  stepsBack = stepsAskedFor = 0;
  afterAttachments(
    () => post({ type: 'send', text, token }, to),
    () => settleSend(token, false),
  );
  // This ends the outline around a source that was visited.
  if (!isFinding.value) closeFind();
  followLatest();
  setTimeout(() => markSlow(token), SLOW_ANSWER_MS);
}

function afterAttachments(act: () => void, giveUp?: () => void): void {
  afterImages(() => afterMentions(act, giveUp));
}

function markSlow(token: number): void {
  if (!allPendingSends.value.some((send) => send.token === token)) return;
  allPendingSends.value = allPendingSends.value.map((send) =>
    send.token === token ? { ...send, isSlow: true } : send,
  );
}

/** The text returns with the host's answer, since only the host knows whether it has left. */
export function withdrawSend({ token, conversation: to }: PendingSend): void {
  afterAttachments(() => post({ type: 'withdraw', token }, to));
}

export function settleSend(token: number, accepted: boolean): void {
  const settled = allPendingSends.value.find((send) => send.token === token);
  if (!settled) return;
  allPendingSends.value = allPendingSends.value.filter((send) => send !== settled);
  // The other conversation's draft still holds the text.
  if (!isOnScreen(settled)) return;
  if (accepted) saveDraft();
  else restoreText(settled.text);
}

/** Walks to an older (1) or newer (-1) message. False if the box holds the user's own text. */
export function walkMessages(step: 1 | -1): boolean {
  if (stepsBack === 0 && (draft.value !== '' || step === -1)) return false;
  stepsAskedFor = stepsBack + step;
  if (stepsAskedFor === 0) setDraft('');
  else post({ type: 'earlier-message', back: stepsAskedFor });
  return true;
}

export function showEarlierMessage(back: number, text: string | null): void {
  if (back !== stepsAskedFor || text === null) return;
  draft.value = text;
  stepsBack = back;
  saveDraft();
}
