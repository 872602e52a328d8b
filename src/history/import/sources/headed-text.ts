/** Cutting a plain-text chat at the lines that name a speaker or a tool. */

/** `heading` has one group. What comes before the first heading has an empty one. */
export function* sectionsOf(text: string, heading: RegExp): Iterable<{ heading: string; body: string }> {
  const pieces = ['', ...text.split(heading)];
  for (let at = 0; at < pieces.length; at += 2)
    yield { heading: pieces[at] ?? '', body: pieces[at + 1]?.trim() ?? '' };
}

/** Nothing marks where thinking ends. Only its first paragraph is taken for it, so that no answer is hidden. */
export function thinkingAndAnswer(text: string): [thinking: string, answer: string] {
  const [thinking = ''] = text.split('\n\n', 1);
  return [thinking, text.slice(thinking.length).trim()];
}
