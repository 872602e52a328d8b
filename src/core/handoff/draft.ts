/** A handoff that has not been started yet, and how what the user typed into it is kept. */
import * as v from 'valibot';
import { fingerprint } from '../fingerprint';
import { isBlank } from '../text';

/** It is stored with the brief, and holds no text of the conversation. */
export const handoffStateSchema = v.object({
  /** `rewriting` is writing with a brief to go back to. */
  stage: v.picklist(['writing', 'rewriting', 'open', 'cancelled']),
  /** What the user says that the next conversation is for. */
  purpose: v.string(),
  /** A fingerprint of each line as it was drafted. Any other line is the user's. */
  drafted: v.array(v.string()),
  /** How many exchanges and milestones there were then, and which exchanges were left out. */
  events: v.number(),
  leftOut: v.array(v.string()),
  /** Cairn made it of quotes, since no model wrote one. */
  quoted: v.optional(v.boolean()),
  /** False once the user has said that the next conversation may not look this one up. */
  lookup: v.optional(v.boolean()),
});

export type HandoffState = v.InferOutput<typeof handoffStateSchema>;

const OWN_HEADING = '## Added by the user';
const PURPOSE_HEADING = '## Next';

export function fingerprintsOf(brief: string): string[] {
  return linesOf(brief).map((line) => fingerprint(line.trim()));
}

/** The fingerprints of the lines that are the user's own words, as the purpose is. */
export function typedLines(
  brief: string,
  { drafted, purpose }: Pick<HandoffState, 'drafted' | 'purpose'>,
): string[] {
  const known = new Set([...drafted, ...fingerprintsOf(`${OWN_HEADING}\n${PURPOSE_HEADING}`)]);
  known.delete(fingerprint(purposeLine(purpose)));
  return fingerprintsOf(brief).filter((line) => !known.has(line));
}

export function isEdited(brief: string, drafted: readonly string[]): boolean {
  const lines = fingerprintsOf(brief);
  return lines.length > 0 && [...new Set(lines)].join() !== [...new Set(drafted)].join();
}

/** The lines that the user wrote or changed. */
export function ownLines(brief: string, drafted: readonly string[]): string[] {
  const known = new Set([...drafted, fingerprint(OWN_HEADING)]);
  return linesOf(brief).filter((line) => !known.has(fingerprint(line.trim())));
}

/** A new brief with the user's edits of the old one: their lines are in it, and those that they took out are not. */
export function withEdits(
  fresh: string,
  old: string,
  drafted: readonly string[],
): { text: string; drafted: string[] } {
  const own = ownLines(old, drafted);
  const kept = new Set(fingerprintsOf(old));
  // An emptied box asks for a fresh start.
  const removed = new Set(kept.size > 0 ? drafted.filter((line) => !kept.has(line)) : []);
  const text = fresh
    .split('\n')
    .filter((line) => line.startsWith('#') || !removed.has(fingerprint(line.trim())))
    .join('\n');
  const missing = ownLines(own.join('\n'), fingerprintsOf(text));
  const typed = new Set(fingerprintsOf(own.join('\n')));
  return {
    text: missing.length > 0 ? `${text}\n\n${OWN_HEADING}\n${missing.join('\n')}`.trimStart() : text,
    drafted: [...new Set([...fingerprintsOf(fresh), ...removed])].filter((line) => !typed.has(line)),
  };
}

export function withPurpose(brief: string, purpose: string): string {
  const opening = `${PURPOSE_HEADING}\n${purposeLine(purpose)}\n`;
  return isBlank(purpose) || `${brief}\n`.includes(opening) ? brief : `${opening}\n${brief}`;
}

function purposeLine(purpose: string): string {
  return `- ${purpose.trim()}`;
}

function linesOf(brief: string): string[] {
  return brief.split('\n').filter((line) => line.trim() !== '');
}
