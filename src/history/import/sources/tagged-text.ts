/** Cutting a reply at the XML-like elements in which some tools write thinking and tool calls. */

export type TaggedPart = { text: string } | { tag: string; attributes: string; text: string };

/** `opening` is global, and captures the tag's name and then any attributes. A tag that is not closed stays text. */
export function* segmentsOf(text: string, opening: RegExp): Iterable<TaggedPart> {
  const unclosed = new Set<string>();
  let offset = 0;
  for (const { 0: start, 1: tag = '', 2: attributes = '', index } of text.matchAll(opening)) {
    if (index < offset || unclosed.has(tag)) continue;
    const end = text.indexOf(`</${tag}>`, index + start.length);
    if (end < 0) {
      unclosed.add(tag);
      continue;
    }
    yield { text: text.slice(offset, index) };
    yield { tag, attributes, text: text.slice(index + start.length, end) };
    offset = end + `</${tag}>`.length;
  }
  yield { text: text.slice(offset) };
}
