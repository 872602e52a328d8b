/** A plain message's content, in the few forms that Cairn stores. What has no such form becomes text. */
import type { Attachment, Block, ToolCall } from '../../core/conversation/entries';
import { formatCount, isBlank } from '../../core/text';
import { readImage } from './files/image';
import { isList, isObject, type JsonObject, MAX_DEPTH, stringOf } from './json-values';
import { quoted, type Repair, type RepairLog } from './report';

export type Role = 'user' | 'assistant' | 'system';

export interface ResultPiece {
  type: 'result';
  call: string;
  text: string;
  isError: boolean;
  attachments: Attachment[];
}

/** A tool call's id and name are still as the file gave them. */
export type ContentPiece =
  Block | ResultPiece | { type: 'attachment'; attachment: Attachment } | { type: 'note'; text: string };

/** Where the content stands. */
export interface Origin {
  role: Role;
  place: string;
  report: RepairLog;
}

const TEXT_TYPES: unknown[] = ['text', 'input_text', 'output_text', undefined];
/** An export puts seven levels around a tool's input, and has to be readable again. */
const MAX_INPUT_DEPTH = MAX_DEPTH - 7;
const PROSE = /\p{L}[,.:]?\s\p{L}|[^\0-\x7f]/u;

export function readContent(content: unknown, origin: Origin): ContentPiece[] {
  if (content === null || content === undefined) return [];
  if (isList(content)) return content.flatMap((each) => readContent(each, origin));
  if (isObject(content)) return readBlock(content, origin) ?? asText(content, origin);
  const text = typeof content === 'string' ? content : JSON.stringify(content);
  return isBlank(text) ? [] : [{ type: 'text', text }];
}

function readBlock(block: JsonObject, origin: Origin): ContentPiece[] | undefined {
  const { type } = block;
  if (TEXT_TYPES.includes(type) && typeof block.text === 'string') {
    return [
      ...readContent(block.text, origin),
      ...otherFields(block, ['type', 'text', 'cache_control'], origin),
    ];
  }
  if (origin.role === 'assistant') {
    if (type === 'tool_use') return [toolCall(block.id, block.name, block.input, origin)];
    if (type === 'redacted_thinking' && typeof block.data === 'string') return [{ type, data: block.data }];
    if (type === 'thinking' && typeof block.thinking === 'string') {
      return [{ type, thinking: block.thinking, signature: stringOf(block.signature) }];
    }
  }
  if (origin.role === 'user') {
    if (type === 'image' || type === 'image_url') return image(block, origin);
    if (type === 'document') return document(block, origin);
    if (type === 'tool_result') {
      const isError = block.is_error === true || block.status === 'error';
      return toolResult(block.tool_use_id, block.content, isError, origin);
    }
  }
  return undefined;
}

export function toolCall(id: unknown, name: unknown, input: unknown, origin: Origin): ToolCall {
  const call = { type: 'tool_use', id: stringOf(id), name: stringOf(name) } as const;
  const given = input ?? {};
  if (isObject(given) && fitsDepth(given, MAX_INPUT_DEPTH)) return { ...call, input: given };
  repaired('toolInput', origin);
  return { ...call, input: { input: typeof given === 'string' ? given : JSON.stringify(given) } };
}

export function toolResult(
  call: unknown,
  content: unknown,
  isError: boolean,
  origin: Origin,
): ContentPiece[] {
  const pieces = readContent(content, origin);
  const result: ResultPiece = {
    type: 'result',
    call: stringOf(call),
    text: textOf(pieces),
    isError,
    attachments: attachmentsOf(pieces),
  };
  return [result, ...pieces.filter((piece) => piece.type === 'note')];
}

export function textOf(pieces: ContentPiece[]): string {
  return pieces
    .flatMap((piece) => (piece.type === 'text' || piece.type === 'result' ? [piece.text] : []))
    .join('\n\n');
}

export function attachmentsOf(pieces: ContentPiece[]): Attachment[] {
  return pieces.flatMap((piece) => {
    if (piece.type === 'attachment') return [piece.attachment];
    return piece.type === 'result' ? piece.attachments : [];
  });
}

function image({ source, image_url: link }: JsonObject, origin: Origin): ContentPiece[] | undefined {
  const address = stringOf(isObject(link) ? link.url : link);
  const [header = '', addressType] = /^data:([\w/+-]*);base64,/.exec(address) ?? [];
  const attachment = readImage(isObject(source) ? stringOf(source.data) : address.slice(header.length));
  if (!attachment) return undefined;
  if (attachment.mediaType !== (isObject(source) ? source.media_type : addressType))
    repaired('imageType', origin);
  return [{ type: 'attachment', attachment }];
}

function document(block: JsonObject, origin: Origin): ContentPiece[] | undefined {
  const { source, title } = block;
  if (!isObject(source) || (source.type !== 'text' && source.type !== 'content')) return undefined;
  repaired('document', origin);
  const pieces = readContent([source.data, source.content], origin);
  return [
    {
      type: 'attachment',
      attachment: { kind: 'text', name: stringOf(title) || 'document', text: textOf(pieces) },
    },
    ...pieces.filter((piece) => piece.type === 'attachment' || piece.type === 'note'),
    ...otherFields(block, ['type', 'source', 'title', 'cache_control'], origin),
  ];
}

function asText(block: JsonObject, origin: Origin): ContentPiece[] {
  repaired('unknownBlock', origin);
  return readContent(spelledOut(block, origin), origin);
}

/** Fields beside the `known` ones. Those that hold prose are kept in a note; ids, times and counts are not. */
export function otherFields(object: JsonObject, known: string[], origin: Origin): ContentPiece[] {
  const kept: string[] = [];
  for (const field of Object.keys(object).sort()) {
    if (known.includes(field) || object[field] === null) continue;
    const hasProse = holdsProse(object[field]);
    origin.report.add(hasProse ? 'keptField' : 'droppedField', quoted(field));
    if (hasProse) kept.push(`${field}: ${spelledOut(object[field], origin)}`);
  }
  return kept.length > 0 ? [{ type: 'note', text: kept.join('\n') }] : [];
}

function holdsProse(value: unknown): boolean {
  if (typeof value === 'string') return PROSE.test(value);
  return (isObject(value) || isList(value)) && Object.values(value).some(holdsProse);
}

/** Lines of "name: value". Unlike JSON, they leave quotes and line breaks as they were written. */
function spelledOut(value: unknown, origin: Origin): string {
  if (isList(value)) return value.map((each) => spelledOut(each, origin)).join('\n');
  if (isObject(value)) {
    const fields = Object.keys(value).sort(
      (a, b) => Number(b === 'type') - Number(a === 'type') || (a < b ? -1 : 1),
    );
    return fields.map((field) => `${field}: ${spelledOut(value[field], origin)}`).join('\n');
  }
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  if (!isEncodedData(text)) return text;
  repaired('encodedData', origin);
  return notImported(text);
}

export function notImported(data: string): string {
  return `[${formatCount(data.length)} characters of encoded data were not imported]`;
}

function isEncodedData(text: string): boolean {
  return (
    text.length > 1000 &&
    !/[^\w+/=\r\n-]/.test(text.replace(/^data:[\w/+.-]*;base64,/, '')) &&
    /\w{40}/.test(text)
  );
}

function fitsDepth(value: unknown, levels: number): boolean {
  if (!isObject(value) && !isList(value)) return true;
  return levels > 0 && Object.values(value).every((member) => fitsDepth(member, levels - 1));
}

function repaired(repair: Repair, { report, place }: Origin): void {
  report.add(repair, place);
}
