/** What a file's proposals make of it, and the way back. */
import { fingerprint } from '../fingerprint';
import { finishDraft, type Replacement } from './draft';
import { applyProposals, hunksBetween, type Proposed } from './hunks';
import { splitLines } from './lines';
import { type EditRefusal, refuse } from './refusal';

interface Step extends Proposed {
  renameTo?: string;
  deletes?: string;
}

export interface FileResult {
  /** Undefined if the file is gone. */
  text: string | undefined;
  replacements: Replacement[];
}

/** Line ends do not count. */
export function markOfText(text: string): string {
  return fingerprint(splitLines(text).join('\n'));
}

/** `text` is undefined if there is no such file. A file is deleted only as it was when that was proposed. */
export function resultOf(text: string | undefined, steps: readonly Step[]): FileResult | EditRefusal {
  const deletion = steps.findIndex(({ deletes }) => deletes !== undefined);
  const edits = steps.slice(0, deletion < 0 ? undefined : deletion).filter(({ renameTo }) => !renameTo);
  const path = steps[0]?.path ?? '';
  if (text === undefined && edits.length === 0) return refuse(path, { reason: 'no-file' });
  const edited = applyProposals(text, edits);
  if (deletion < 0 || 'reason' in edited) return edited;
  if (markOfText(edited.text) !== steps[deletion]?.deletes) return refuse(path, { reason: 'outdated' });
  if (deletion === steps.length - 1) return { text: undefined, replacements: [] };
  const remade = resultOf(undefined, steps.slice(deletion + 1));
  if ('reason' in remade || remade.text === undefined) return remade;
  return finishDraft(
    text ?? '',
    splitLines(remade.text).map((line) => ({ text: line })),
  );
}

/** The step that takes an existing file from `after` back to `before`, which is undefined if there was none. */
export function stepBack(before: string | undefined, after: string): Pick<Step, 'hunks' | 'deletes'> {
  return before === undefined ? { deletes: markOfText(after) } : { hunks: hunksBetween(after, before) };
}
