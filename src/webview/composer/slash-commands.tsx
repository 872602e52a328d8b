/** The commands that `/` lists in an empty box. Any other text, such as a path, is a message. */
import { computed, signal } from '@preact/signals';
import type { VNode } from 'preact';
import type { SlashCommand } from '../../protocol/intents';
import { post } from '../host';
import { draft, setDraft } from '../state/draft';
import { SuggestionList } from './suggestion-list';

export const SLASH_LIST_ID = 'slash-commands';

const COMMANDS: [SlashCommand, string][] = [
  ['new', 'Begin a new conversation'],
  ['restart', 'Restart with a handoff'],
  ['remember', 'Save a note'],
  ['history', 'Browse the history'],
  ['model', 'Select a model'],
  ['export', 'Export the history'],
  ['clear', 'Clear the history'],
];

/** The text for which Escape closed the list. */
const dismissedFor = signal<string | null>(null);
const chosen = signal<SlashCommand | null>(null);

const offered = computed(() => {
  const text = draft.value;
  const isCommand = text.startsWith('/') && text !== dismissedFor.value;
  return isCommand ? COMMANDS.filter(([name]) => `/${name}`.startsWith(text.trimEnd())) : [];
});
const active = computed(
  () => (offered.value.find(([name]) => name === chosen.value) ?? offered.value[0])?.[0],
);

export const activeSlashId = computed(() => active.value && `slash-${active.value}`);

/** Gives whether the key was for a command. */
export function takeSlashKey(key: string): boolean {
  const note = key === 'Enter' && /^\/remember\s+(\S[^]*)$/.exec(draft.value)?.[1];
  if (note) return run('remember', note);
  const names = offered.value.map(([name]) => name);
  if (!active.value) return false;
  if (key === 'Enter') return run(active.value);
  // With nothing left to complete, Tab moves the focus.
  if (key === 'Tab' && draft.value !== `/${active.value} `) setDraft(`/${active.value} `);
  else if (key === 'Escape') dismissedFor.value = draft.value;
  else if (key === 'ArrowDown')
    chosen.value = names[(names.indexOf(active.value) + 1) % names.length] ?? null;
  else if (key === 'ArrowUp') chosen.value = names.at(names.indexOf(active.value) - 1) ?? null;
  else return false;
  return true;
}

function run(command: SlashCommand, text = ''): true {
  chosen.value = dismissedFor.value = null;
  setDraft('');
  post({ type: 'slash', command, text });
  return true;
}

export function SlashList(): VNode | null {
  if (!active.value) return null;
  return (
    <SuggestionList id={SLASH_LIST_ID} label="Commands">
      {offered.value.map(([name, detail]) => (
        <li
          id={`slash-${name}`}
          role="option"
          aria-selected={name === active.value}
          onClick={() => run(name)}
        >
          <span>/{name}</span> <span class="clipped detail">{detail}</span>
        </li>
      ))}
    </SuggestionList>
  );
}
