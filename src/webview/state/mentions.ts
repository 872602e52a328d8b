/** Completion of the `@name` that is being typed. */
import { signal } from '@preact/signals';
import { post } from '../host';
import { draft, sendDraft, setDraft } from './draft';
import { attachIfExact, type Completions, takeAnswer } from './typed-mentions';

const LONGEST_QUERY = 200;
/** After anything but the start of a mail address, and up to four words long, since a path may have spaces. */
const MENTION = /(?<![\w.+@/-])@((?:[^\s@]|(?<=\/)@)[^\s,;?，。、；？！]*(?: [^\s@,;?，。、；？！]*){0,3}|)$/;
const ENDS_NAME = /[\s,;?)，。、；？！）]/g;

export const completions = signal<Completions | null>(null);
/** -1 while Enter would send the message, and choose nothing. */
export const activeMention = signal(0);
/** Where the box must put its caret once it shows the new text. */
export const wantedCaret = signal<number | null>(null);

let typed: { query: string; start: number; key?: 'Enter' | 'Tab' } | null = null;

function mentionBefore(end: number): { query: string; start: number } | undefined {
  const query = MENTION.exec(draft.value.slice(Math.max(0, end - LONGEST_QUERY), end))?.[1];
  return query === undefined ? undefined : { query, start: end - query.length - 1 };
}

/** `inserted` is what the user has just typed before the caret. Pasted text attaches nothing by itself. */
export function completeAt(caret: number, inserted: string): void {
  for (const { index } of inserted.matchAll(ENDS_NAME))
    attachIfExact(mentionBefore(caret - inserted.length + index)?.query ?? '');
  typed = mentionBefore(caret) ?? null;
  if (!typed || inserted.endsWith(' ')) completions.value = null;
  if (typed) post({ type: 'complete', query: typed.query });
}

export function closeMentions(): void {
  typed = null;
  completions.value = null;
}

/** The user is done with the name at the caret, without having chosen from the list. */
export function finishMention(): void {
  if (typed) attachIfExact(typed.query);
  closeMentions();
}

export function showMentions(answer: Completions): void {
  takeAnswer(answer);
  if (answer.query !== typed?.query) return;
  const first = answer.mentions[0]?.value.toLowerCase() ?? '';
  const query = answer.query.toLowerCase();
  const isStart =
    first !== '' && (first.startsWith(query) || first.includes(`/${query}`)) && !query.endsWith(' ');
  // In a sentence, letters that only begin a file's name may well be somebody's name.
  const isFileName = /[./#_]/.test(query) || first.split('/').at(-1)?.split('.')[0] === query;
  const isSure = isStart && (query === '' || isFileName || typed.start === 0);
  completions.value = first ? answer : null;
  activeMention.value = isSure ? 0 : -1;
  if (typed.key) takeChoosingKey(typed.key);
}

export function moveActiveMention(step: 1 | -1): void {
  const count = completions.value?.mentions.length ?? 1;
  activeMention.value = (Math.max(activeMention.value + step, -1) + count) % count;
}

/** A fast typist gets ahead of the list. The key then waits for the list that fits the text. */
export function takeChoosingKey(key: 'Enter' | 'Tab'): void {
  if (!typed) return;
  if (completions.value && completions.value.query !== typed.query) {
    typed.key = key;
  } else if (key === 'Tab' || activeMention.value >= 0) {
    chooseMention(Math.max(activeMention.value, 0));
  } else {
    finishMention();
    sendDraft();
  }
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
