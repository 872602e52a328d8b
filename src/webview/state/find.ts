/** The search in this conversation. The host finds the items, loaded or not; the page steps within one. */
import { signal } from '@preact/signals';
import type { Update } from '../../protocol/updates';
import { post } from '../host';
import { requestFocus } from './focus';
import { isFollowing } from './reading';

type FindAnswer = Extract<Update, { type: 'found' }>;

type FindStep = -1 | 0 | 1;

/** `occurrence` counts within the item: 0 is its first match and -1 its last. */
export type Found = FindAnswer & { occurrence: number };

export const isFinding = signal(false);
export const findQuery = signal('');
export const found = signal<Found | null>(null);
/** How many matches the found item shows. */
export const occurrences = signal(0);

/** Queries that the host has yet to answer, oldest first. Any other answer comes from the history list. */
let unanswered: { query: string; step: FindStep }[] = [];

export function openFind(): void {
  isFinding.value = true;
  requestFocus('find');
}

export function closeFind(): void {
  isFinding.value = false;
  findQuery.value = '';
  found.value = null;
}

export function find(query: string, step: FindStep): void {
  findQuery.value = query;
  if (query === '') {
    found.value = null;
    return;
  }
  if (step !== 0 && stepWithinItem(query, step)) return;
  unanswered.push({ query, step });
  post({ type: 'find', query, step });
}

function stepWithinItem(query: string, step: FindStep): boolean {
  const current = found.value;
  if (current?.query !== query || current.id === null) return false;
  const occurrence = (current.occurrence < 0 ? occurrences.value - 1 : current.occurrence) + step;
  if (occurrence < 0 || occurrence >= occurrences.value) return false;
  found.value = { ...current, occurrence };
  return true;
}

export function showFound(answer: FindAnswer): void {
  const position = unanswered.findIndex(({ query }) => query === answer.query);
  const step = unanswered[position]?.step;
  unanswered = position < 0 ? [] : unanswered.slice(position + 1);
  if (position >= 0 && answer.query !== findQuery.value) return;

  isFinding.value = answer.query !== '';
  findQuery.value = answer.query;
  found.value = { ...answer, occurrence: step === 1 ? 0 : -1 };
  if (answer.id !== null) isFollowing.value = false;
}
