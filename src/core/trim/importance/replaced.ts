/** Finds the values that a sentence replaces, such as 3000 in "use port 4100 instead of 3000". */
import { indexOfWord } from './mentions';
import { type Passage, type Term, textOf } from './reading';
import type { Scored } from './score';

const REPLACING =
  /\b(?:instead|rather|place|not|no longer|replac\w+|was|formerly|previously|to|with|for)\b|n['’]t\b|->|→/i;
const PLAINLY_REPLACING = /\b(?:instead of|rather than|in place of)\b/i;
const BEFORE_OLD_VALUE =
  /(?:\b(?:instead of|rather than|in place of|not|no longer|replaces|replacing|was|formerly|previously|used to be)|n['’]t)(?: [a-z]+){0,2}[ `'"]+$/i;
/** "Change 3000 to 4100", "replace a.ts with b.ts". */
const BEFORE_CHANGED_VALUE =
  /\b(?:chang|switch|mov|renam|replac|swap|bump|rais|lower|upgrad|updat|migrat)[a-z]*(?: [a-z]+){0,4}[ `'"]+$/i;
const AFTER_CHANGED_VALUE = /^[`'"]?(?: [a-z]+)? (?:to|with|for|by) /i;
const AFTER_OLD_VALUE = /^[`'"]? ?(?:->|→|is (?:now|no longer|replaced|taken|wrong)|becomes)/i;
const LOOK_BACK = 60;

/** For each replaced value, the newest passage of the user's that replaces it, or else of a reply. */
export function replacedValues(scored: readonly Scored[]): Map<Term, Passage> {
  const replaced = new Map<Term, Passage>();
  const chosen = new Set<Term>();
  // The passages come with the user's first, and the newest first. A value that is chosen again holds.
  for (const { passage } of scored) {
    if (passage.code || passage.source.part.name !== undefined) continue;
    // Replies often say "not this name but that" of code in which both still matter.
    const isUsers = passage.source.part.source === 'user';
    const values = passage.terms.filter(
      ({ shape }) => shape === 'number' || (isUsers && shape === 'identifier'),
    );
    if (values.length < 2) continue;
    const text = textOf(passage);
    if (!(isUsers ? REPLACING : PLAINLY_REPLACING).test(text)) continue;
    const old = values.filter(({ key }) => isReplacedIn(text, key));
    const current = values.filter((term) => !old.includes(term));
    for (const term of old) {
      const successors = current.filter(({ shape }) => shape === term.shape);
      if (successors.length > 0 && !chosen.has(term) && !replaced.has(term)) replaced.set(term, passage);
      for (const successor of successors) chosen.add(successor);
    }
  }
  return replaced;
}

function isReplacedIn(text: string, value: string): boolean {
  const at = indexOfWord(text, value);
  const before = text.slice(Math.max(0, at - LOOK_BACK), at);
  const after = text.slice(at + value.length);
  return (
    AFTER_OLD_VALUE.test(after) ||
    BEFORE_OLD_VALUE.test(before) ||
    (AFTER_CHANGED_VALUE.test(after) && BEFORE_CHANGED_VALUE.test(before))
  );
}
