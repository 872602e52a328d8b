/** The parts of a message in the form of Anthropic's or OpenAI's API, which most tools store. */
import type { Attachment } from '../../core/conversation/entries';
import { readImage } from './files/image';
import { isObject, type JsonObject, listOf, objectOf, stringAt, stringOf } from './json-values';
import type { RepairLog } from './report';
import type { Transcript } from './transcript';

const IMAGE_TYPES: unknown[] = ['image', 'image_url', 'imageUrl', 'input_image'];

/** Content may be a string, one part, or a list of either. */
export function partsOf(content: unknown): JsonObject[] {
  const given = typeof content === 'string' || isObject(content) ? [content] : listOf(content);
  return given.map((part) => (typeof part === 'string' ? { type: 'text', text: part } : objectOf(part)));
}

export function textsOf(content: unknown): string[] {
  return partsOf(content).flatMap(({ text }) => (typeof text === 'string' && text !== '' ? [text] : []));
}

/** A stored result holds only text, so an image in it is only named. */
export function resultTextOf(content: unknown): string {
  return partsOf(content)
    .map((part) => (IMAGE_TYPES.includes(part.type) ? '[Image]' : stringOf(part.text ?? part.tool_name)))
    .join('\n');
}

/** Images and documents. */
export function attachmentsIn(content: unknown, report: RepairLog): Attachment[] {
  return partsOf(content).flatMap((part): Attachment[] => {
    if (part.type === 'document' && stringAt(part, 'source', 'type') === 'text') {
      return [
        { kind: 'text', name: stringOf(part.title) || 'document', text: stringAt(part, 'source', 'data') },
      ];
    }
    if (IMAGE_TYPES.includes(part.type)) {
      const link = part.image_url ?? part.imageUrl;
      return imageFrom(stringAt(part, 'source', 'data') || stringAt(link, 'url') || stringOf(link), report);
    }
    if (typeof part.text !== 'string' && part.type !== 'tool_result') report.skipUnknown(part.type);
    return [];
  });
}

/** `data` is Base64 or a data URL. */
export function imageFrom(data: string, report: RepairLog): Attachment[] {
  const image = readImage(data.replace(/^data:[\w/+-]*;base64,/, ''));
  if (!image) report.skip('image');
  return image ? [image] : [];
}

export function addReplyPart(transcript: Transcript, part: JsonObject): void {
  switch (part.type) {
    case 'thinking':
    case 'reasoning':
      return transcript.think(stringOf(part.thinking ?? part.text));
    case 'redacted_thinking':
      return;
    case 'tool_use':
    case 'server_tool_use':
      return transcript.call(part.id, part.name, part.input);
    case 'tool_result':
      return addResultPart(transcript, part);
    case 'web_search_tool_result': {
      const hits = partsOf(part.content).map(({ title, url }) => `${stringOf(title)} ${stringOf(url)}`);
      return transcript.result(part.tool_use_id, hits.join('\n'));
    }
    default:
      if (typeof part.text === 'string') transcript.say(part.text);
      else transcript.report.skipUnknown(part.type);
  }
}

export function addResultPart(transcript: Transcript, part: JsonObject): void {
  const options = { isError: part.is_error === true, name: stringOf(part.name) };
  transcript.result(part.tool_use_id, resultTextOf(part.content), options);
}
