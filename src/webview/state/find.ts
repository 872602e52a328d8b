/** The search in this conversation. The host does the searching, since most of it is not loaded. */
import { signal } from '@preact/signals';
import type { Update } from '../../protocol/updates';
import { post } from '../host';
import { requestFocus } from './focus';
import { isFollowing } from './items';

type Answer = Extract<Update, { type: 'found' }>;

/** `occurrence` counts within the item: 0 is its first match and -1 its last. */
export type Found = Answer & { occurrence: number };

export const isFinding = signal(false);
export const findQuery = signal('');
export const found = signal<Found | null>(null);

/** Queries that the host has yet to answer, oldest first. Any other answer comes from the history list. */
let unanswered: string[] = [];

export function openFind(): void {
  isFinding.value = true;
  requestFocus('find');
}

export function closeFind(): void {
  isFinding.value = false;
  findQuery.value = '';
  found.value = null;
}

export function find(query: string, step: -1 | 0 | 1): void {
  findQuery.value = query;
  if (query === '') {
    found.value = null;
    return;
  }
  unanswered.push(query);
  post({ type: 'find', query, step });
}

export function showFound(answer: Answer): void {
  const position = unanswered.indexOf(answer.query);
  unanswered = position < 0 ? [] : unanswered.slice(position + 1);
  if (position >= 0 && answer.query !== findQuery.value) return;

  isFinding.value = answer.query !== '';
  findQuery.value = answer.query;
  found.value = { ...answer, occurrence: occurrenceAfter(found.value, answer) };
  if (answer.id !== null) isFollowing.value = false;
}

function occurrenceAfter(previous: Found | null, answer: Answer): number {
  if (previous?.query !== answer.query) return -1;
  if (previous.id === answer.id) return previous.occurrence + answer.index - previous.index;
  return answer.index === (previous.index % answer.total) + 1 ? 0 : -1;
}
