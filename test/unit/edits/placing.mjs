import assert from 'node:assert/strict';
import { placeEdits } from '../../../src/core/edits/place.ts';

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

/** The file's new text, or the refusal. An edit may be given as its old and new text. */
export function place(text, ...edits) {
  const toEdit = (each) =>
    Array.isArray(each) ? { path: 'a.js', oldText: each[0], newText: each[1] } : each;
  const placement = placeEdits(text, edits.map(toEdit));
  if (!placement.ok) return placement.refusal;
  assert.equal(applyReplacements(text ?? '', placement.replacements), placement.text);
  return placement.text;
}
