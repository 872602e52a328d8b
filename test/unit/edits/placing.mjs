import assert from 'node:assert/strict';
import { applyProposals } from '../../../src/core/edits/hunks.ts';
import { describeEdits, placeEdits, unedited } from '../../../src/core/edits/place.ts';

/** What an editor makes of the replacements. */
export function applyReplacements(text, replacements) {
  const starts = [text.startsWith('\uFEFF') ? 1 : 0];
  for (const match of text.matchAll(/\r\n|\n|\r/g)) starts.push(match.index + match[0].length);
  const offset = ({ line, character }) => starts[line] + character;
  return replacements.reduceRight(
    (result, each) => result.slice(0, offset(each.start)) + each.text + result.slice(offset(each.end)),
    text,
  );
}

/** The entries that proposing records, or the refusal. An edit may be given as its old and new text. */
export function propose(text, ...edits) {
  let before = unedited(text);
  const proposals = [];
  for (const each of edits) {
    const edit = Array.isArray(each) ? { path: 'a.js', oldText: each[0], newText: each[1] } : each;
    const after = placeEdits(before, [edit]);
    if (after.reason) return after;
    proposals.push({ path: edit.path, replacements: [edit], ...describeEdits(before, after) });
    before = after;
  }
  return proposals;
}

/** The file's new text, or the refusal. */
export function apply(text, proposals) {
  const applied = applyProposals(text, proposals);
  if (applied.reason) return applied;
  assert.equal(applyReplacements(text ?? '', applied.replacements), applied.text);
  return applied.text;
}

/** Proposes the edits, and applies them to the same text. */
export function place(text, ...edits) {
  const proposals = propose(text, ...edits);
  return proposals.reason ? proposals : apply(text, proposals);
}
