/** What the user is told after Clear, Undo, Import or Recover. It is worded from the effect. */
import { plural } from '../../core/text';

export const UNTITLED = 'Untitled conversation';

export interface Report {
  /** How many conversations went or came. */
  count: number;
  text: string;
  /** False if some of it failed. */
  isComplete: boolean;
  /** What `undoClear` takes to bring back this erasure, and no other. */
  undo?: number;
}

export function reportOf(count: number, outcome: string, problems: string[]): Report {
  return { count, text: [outcome, ...new Set(problems)].join(' '), isComplete: problems.length === 0 };
}

/** Such as "2 conversations could not be cleared: the disk is read-only.", from the cause for each. */
export function failures(causes: string[], what: string): string[] {
  if (causes.length === 0) return [];
  return [`${plural(causes.length, 'conversation')} ${what}: ${[...new Set(causes)].join('; ')}.`];
}

export function notYetSaved(causes: string[]): string[] {
  return failures(causes, 'could not be saved to disk yet');
}

export function quotedTitle(title: string): string {
  return `"${title || UNTITLED}"`;
}
