/**
 * What a test can script. A reply is a string, an object, or a function of the request's body that
 * returns either. The object's fields are all optional:
 *
 *   text          a string, or a list with one for each block
 *   thinking      its text, or false for none. Sent only if the model thinks; empty unless summarized
 *   redacted      true adds a redacted_thinking block
 *   tools         [{ name, input, id, json }]; `json` is streamed in place of the input, and `id: null`
 *                 sends none. Under tool_choice none, or with no tools on offer, text comes instead
 *   stop, stopDetails
 *   usage         fields that replace the counted ones, or null to report none
 *   chunk, delayMs   UTF-16 units in a delta (24), and the pause after each (0)
 *   gate          from `api.gate(at, after)`
 *   fault         'cut' (the socket), 'no-stop' (a clean end), 'silence' or 'error' (an event, with
 *                 `type` and `message`; overloaded by default). It strikes at `at` and `after`
 *   at            'headers' (before them), 'start' (before the first block), 'thinking', 'text' (the
 *                 default) or 'end' (before message_delta). A reply without that place uses its end
 *   after         units of the thinking or text that are sent first; half by default
 *   events        stream events to send in place of the usual ones
 *
 * In place of a message:
 *
 *   status        an HTTP error, with `message`, `type`, `code`, `headers`
 *   redirect      a URL, for a 307
 *   raw           any body, with `status` (200) and `headers`
 */
import { randomUUID } from 'node:crypto';

/** A scripted call's `json`, kept out of the block's own JSON. */
export const STREAMED_JSON = Symbol('streamed JSON');

/** The reply's content, not yet signed. */
export function draftBlocks(reply, body, model) {
  const blocks = [];
  if (thinks(body, model) && reply.thinking !== false) {
    const isShown = body.thinking?.display === 'summarized' || model.showsThinking;
    const thinking = isShown ? (reply.thinking ?? 'Considering the request.') : '';
    blocks.push({ type: 'thinking', thinking, signature: '' });
    if (reply.redacted) blocks.push({ type: 'redacted_thinking', data: '' });
  }
  const mayCall = body.tools?.length > 0 && body.tool_choice?.type !== 'none' && !model.ignoresTools;
  const text = reply.text ?? (reply.tools && !mayCall ? 'An answer without tools.' : []);
  blocks.push(
    ...[text]
      .flat()
      .filter(Boolean)
      .map((part) => ({ type: 'text', text: part })),
  );
  if (mayCall) blocks.push(...(reply.tools ?? []).map(toolCall));
  return blocks;
}

function thinks({ thinking }, model) {
  return thinking ? thinking.type !== 'disabled' : model.thinking === 'always';
}

function toolCall({ id = `toolu_${randomUUID().replaceAll('-', '')}`, name, input = {}, json }) {
  return { type: 'tool_use', id: id ?? undefined, name, input, [STREAMED_JSON]: json };
}
