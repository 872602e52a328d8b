/** Attaches a name that was typed to its end after an `@`, if the host knows exactly that name. */
import type { Update } from '../../protocol/updates';
import { post } from '../host';
import { conversation, fault } from './screen';

export type Completions = Extract<Update, { type: 'completions' }>;

/** After this long a message that waits for a name stays in the box. */
const PATIENCE_MS = 5000;

let awaited: { name: string; to: string | null }[] = [];
const waiting: { act: () => void; giveUp?: () => void }[] = [];
let hasWarned = false;

export function attachIfExact(typed: string): void {
  const name = typed.replace(/[.:!]+$/, '');
  if (name.trim() !== name || name === '') return;
  const lookUp = { name, to: conversation.peek() };
  awaited.push(lookUp);
  post({ type: 'complete', query: name });
  setTimeout(() => {
    if (!awaited.includes(lookUp)) return;
    // Each text goes back in front of the box's own, so the last goes first.
    for (const { giveUp } of waiting.splice(0).reverse()) giveUp?.();
    fault.value = `@${name} could not be looked up in time, so it is not attached. Choose it from the list, or send again to go without it.`;
    hasWarned = true;
    settle((each) => each === lookUp);
  }, PATIENCE_MS);
}

export function takeAnswer(answer: Completions): void {
  const lookUp = awaited.find(({ name }) => name === answer.query);
  const value = exactValue(answer);
  if (lookUp && value) post({ type: 'attach-mention', value }, lookUp.to);
  settle(({ name }) => name === answer.query);
}

/** Runs `act` once every name that was typed has been attached or passed over, or `giveUp` if a look-up takes too long. */
export function afterMentions(act: () => void, giveUp?: () => void): void {
  if (hasWarned) [fault.value, hasWarned] = [null, false];
  if (awaited.length === 0) act();
  else waiting.push({ act, giveUp });
}

function settle(isSettled: (lookUp: (typeof awaited)[number]) => boolean): void {
  awaited = awaited.filter((each) => !isSettled(each));
  if (awaited.length > 0) return;
  for (const { act } of waiting.splice(0)) act();
}

/** A whole path or keyword, or a name with its ending that only one file has. */
function exactValue({ query, mentions }: Completions): string | undefined {
  const values = mentions.flatMap(({ value, needsChoice }) => (needsChoice ? [] : value));
  const namesakes = query.includes('.') ? values.filter((value) => value.endsWith(`/${query}`)) : [];
  return values.find((value) => value === query) ?? (namesakes.length === 1 ? namesakes[0] : undefined);
}
