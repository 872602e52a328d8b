/**
 * An imported entry keeps its text whole, and says where it holds secrets. Exchanges are made of masked copies,
 * so that no request, note, brief or recall can hold one. Only the panel asks for the text as it was written.
 */
import { MASK } from '../secrets/placeholders';
import type { EntryOf } from './entries';
import type { Exchange, Round } from './exchange';

export type Spoken = EntryOf<'message' | 'reply-end' | 'tool-results'>;
export type SecretPlace = NonNullable<Spoken['secrets']>[number];

/** `name` is the argument's, for a text in a tool call. */
type Change = (text: string, name?: string) => string;

const originals = new WeakMap<object, unknown>();

export function masked<Of extends Spoken>(entry: Of): Of {
  if (!entry.secrets) return entry;
  const byText = new Map<number, SecretPlace[]>();
  for (const place of entry.secrets) {
    const places = byText.get(place.text) ?? [];
    places.push(place);
    byText.set(place.text, places);
  }
  let count = 0;
  const copy = mapTexts(entry, (text) => withMasks(text, byText.get(count++) ?? []));
  if ('results' in copy && 'results' in entry) originals.set(copy.results, entry.results);
  else originals.set(copy, entry);
  return copy as Of;
}

/** A copy to show to the user. */
export function unmasked(exchange: Exchange): Exchange {
  const original = <Of extends object | undefined>(part: Of): Of =>
    (part && (originals.get(part) as Of)) ?? part;
  const whole = (round: Round): Round => ({
    ...round,
    end: original(round.end),
    results: original(round.results),
  });
  const { message, rounds, setAside } = exchange;
  return {
    ...exchange,
    message: original(message),
    rounds: rounds.map(whole),
    setAside: setAside?.map(whole),
  };
}

/** Visits every text of the entry that a model can be sent. The order is part of the stored format. */
export function mapTexts(entry: Spoken, change: Change): Spoken {
  const changed = <Of extends { text: string }>(part: Of): Of => ({ ...part, text: change(part.text) });
  switch (entry.type) {
    case 'message':
      return {
        ...changed(entry),
        // An image counts too, since a text takes its place if its file is lost.
        attachments: entry.attachments.map((each) =>
          each.kind === 'text' ? changed(each) : (change(''), each),
        ),
      };
    case 'reply-end':
      return {
        ...entry,
        blocks: entry.blocks.map((block) => {
          if (block.type === 'tool_use') return { ...block, input: mapFields(block.input, change) };
          return block.type === 'text' ? changed(block) : block;
        }),
      };
    case 'tool-results':
      return { ...entry, results: entry.results.map(changed) };
  }
}

function mapFields(fields: object, change: Change): Record<string, unknown> {
  const mapValue = (value: unknown, name: string): unknown => {
    if (typeof value === 'string') return change(value, name);
    if (Array.isArray(value)) return value.map((each) => mapValue(each, name));
    return typeof value === 'object' && value !== null ? mapFields(value, change) : value;
  };
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, mapValue(value, name)]));
}

/** The places may overlap. Every line keeps its number. */
function withMasks(text: string, places: SecretPlace[]): string {
  let result = '';
  let copied = 0;
  for (const { start, end } of places.sort((a, b) => a.start - b.start)) {
    if (end <= copied) continue;
    result += text.slice(copied, start) + text.slice(Math.max(start, copied), end).replace(/[^\r\n]+/g, MASK);
    copied = end;
  }
  return result + text.slice(copied);
}
