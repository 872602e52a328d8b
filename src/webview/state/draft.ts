/** The text in the box, and the text that has left it but that the host has not yet accepted. */
import { signal } from '@preact/signals';
import { isBlank } from '../../core/text';
import { post } from '../host';
import { afterImages, isPreparingImages } from './images';
import { followLatest } from './reading';
import { conversation, status } from './screen';

/** A send that is answered sooner than this never shows as pending. */
const SLOW_ANSWER_MS = 400;

interface PendingSend {
  token: number;
  text: string;
  isSlow: boolean;
}

export const draft = signal('');
export const pendingSends = signal<readonly PendingSend[]>([]);

/** Starts from the clock so that an answer meant for an earlier life of the page matches nothing. */
let lastToken = Date.now();
/** How far back the earlier message in the box lies. 0 once the user edits it. */
let stepsBack = 0;
let stepsAskedFor = 0;

export function setDraft(text: string): void {
  draft.value = text;
  stepsBack = stepsAskedFor = 0;
  saveDraft();
}

/** Pending text is saved too: the page can be destroyed before its answer comes. */
function saveDraft(): void {
  if (!conversation.value) return;
  const text = joinTexts([...pendingSends.value.map((send) => send.text), draft.value]);
  post({ type: 'draft', conversation: conversation.value, text });
}

function joinTexts(texts: string[]): string {
  return texts.filter((text) => text !== '').join('\n\n');
}

export function openDraft(saved: string, { keepTyped }: { keepTyped: boolean }): void {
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
  pendingSends.value = [...pendingSends.value, { token, text, isSlow: false }];
  draft.value = '';
  stepsBack = stepsAskedFor = 0;
  afterImages(() => post({ type: 'send', text, token }));
  followLatest();
  setTimeout(() => markSlow(token), SLOW_ANSWER_MS);
}

function markSlow(token: number): void {
  if (!pendingSends.value.some((send) => send.token === token)) return;
  pendingSends.value = pendingSends.value.map((send) =>
    send.token === token ? { ...send, isSlow: true } : send,
  );
}

export function settleSend(token: number, accepted: boolean): void {
  const settled = pendingSends.value.find((send) => send.token === token);
  if (!settled) return;
  pendingSends.value = pendingSends.value.filter((send) => send !== settled);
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
