/** Completion of the `@name` that is being typed. */
import { signal } from '@preact/signals';
import type { Update } from '../../protocol/updates';
import { post } from '../host';
import { draft, setDraft } from './draft';

type Completions = Extract<Update, { type: 'completions' }>;

const LONGEST_QUERY = 200;

export const completions = signal<Completions | null>(null);
export const activeMention = signal(0);
/** Where the box must put its caret once it shows the new text. */
export const wantedCaret = signal<number | null>(null);

let typed: { query: string; start: number; isChosen: boolean } | null = null;

export function completeAt(caret: number): void {
  const from = Math.max(0, caret - LONGEST_QUERY);
  const word = draft.value.slice(from, caret).split(/[\s(]/).at(-1) ?? '';
  if (!word.startsWith('@')) return closeMentions();
  typed = { query: word.slice(1), start: caret - word.length, isChosen: false };
  post({ type: 'complete', query: typed.query });
}

export function closeMentions(): void {
  typed = null;
  completions.value = null;
}

export function showMentions(answer: Completions): void {
  if (answer.query !== typed?.query) return;
  completions.value = answer.mentions.length > 0 ? answer : null;
  activeMention.value = 0;
  if (typed.isChosen) chooseActiveMention();
}

export function moveActiveMention(step: 1 | -1): void {
  const count = completions.value?.mentions.length ?? 1;
  activeMention.value = (activeMention.value + step + count) % count;
}

/** A fast typist gets ahead of the list. The choice then waits for the list that fits the text. */
export function chooseActiveMention(): void {
  if (!typed || !completions.value) return;
  if (completions.value.query === typed.query) chooseMention(activeMention.value);
  else typed.isChosen = true;
}

export function chooseMention(index: number): void {
  const value = completions.value?.mentions[index]?.value;
  if (!typed || value === undefined) return;
  const before = `${draft.value.slice(0, typed.start)}@${value} `;
  const after = draft.value.slice(typed.start + 1 + typed.query.length).replace(/^ /, '');
  closeMentions();
  setDraft(before + after);
  wantedCaret.value = before.length;
  post({ type: 'attach-mention', value });
}
