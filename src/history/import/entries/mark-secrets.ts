/** Nobody has checked imported text for secrets. This notes in each entry where they are. */
import type { Entry } from '../../../core/conversation/entries';
import { mapTexts, type SecretPlace, type Spoken } from '../../../core/conversation/masked';
import { findSecrets, maskSecrets } from '../../../core/secrets/secrets';
import type { Steps } from '../report';

/** A long text is read a window at a time. The overlap holds the longest private key. */
const WINDOW = 64_000;
const OVERLAP = 14_000;
/** No rule finds a secret in less. */
const SHORTEST = 8;
const LONGEST_NAMED_VALUE = 500;

/** Changes the entries in place, and yields the share of them that it has done. */
export function* markSecrets(entries: Entry[]): Generator<number, void> {
  for (const [index, entry] of entries.entries()) {
    // Recall names its sources by their titles.
    if (entry.type === 'title') entry.text = maskSecrets(entry.text);
    if (entry.type !== 'message' && entry.type !== 'reply-end' && entry.type !== 'tool-results') continue;
    const search = secretsIn(entry);
    let step = search.next();
    for (; !step.done; step = search.next()) yield index / entries.length;
    if (step.value.length > 0) entry.secrets = step.value;
  }
}

function* secretsIn(entry: Spoken): Steps<SecretPlace[]> {
  const texts: { text: string; name?: string }[] = [];
  mapTexts(entry, (text, name) => (texts.push({ text, name }), text));
  const places: SecretPlace[] = [];
  for (const [index, { text, name }] of texts.entries()) {
    const search = (part: string, offset: number): void => {
      for (const { start, end } of findSecrets(part))
        places.push({ text: index, start: Math.max(0, start + offset), end: Math.max(0, end + offset) });
    };
    // A password may be known only by the name of its argument.
    if (name && text.length <= LONGEST_NAMED_VALUE) search(`${name}: "${text}"`, -`${name}: "`.length);
    for (let from = 0; text.length >= SHORTEST; from += WINDOW - OVERLAP) {
      search(text.slice(from, from + WINDOW), from);
      yield;
      if (from + WINDOW >= text.length) break;
    }
  }
  yield;
  return places;
}
