/**
 * Puts a reply together from its stream's events. The SDK's own helper throws when usage is missing
 * and forgets the text when a stream is cut, and both happen.
 */
import { randomUUID } from 'node:crypto';
import type { Delta } from '../../chat/ports/model-server';
import type { Block, Outcome, ToolCall, Usage } from '../../core/conversation/entries';
import { countAt, isObject, textAt, valueAt } from './json';

interface BlockBuilder {
  /** The block as `content_block_start` gave it. */
  start: unknown;
  /** Text, thinking or a tool's JSON. */
  text: string;
  /** The first half of a surrogate pair whose second half may be in the next delta. */
  heldBack: string;
  signature: string;
  closed: boolean;
}

const ENDS_IN_HIGH_SURROGATE = /[\ud800-\udbff]/;
const TOOL_CALL_ID = /^[\w-]+$/;

export class Reply {
  /** Some event of the Messages API has arrived. */
  begun = false;
  /** `message_stop` has arrived. */
  complete = false;

  private readonly drafts: BlockBuilder[] = [];
  /** By index, because llama.cpp keeps several blocks open at once. */
  private readonly open = new Map<unknown, BlockBuilder>();
  private readonly counts: Usage = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };
  private stop: string | undefined;
  private stopDetails: unknown;

  constructor(private readonly onDelta: (delta: Delta) => void) {}

  take(event: unknown): void {
    const index = valueAt(event, 'index');
    switch (textAt(event, 'type')) {
      case 'message_start':
        this.count(valueAt(event, 'message', 'usage'));
        break;
      case 'content_block_start':
        this.startBlock(index, valueAt(event, 'content_block'));
        break;
      case 'content_block_delta':
        this.extendBlock(index, valueAt(event, 'delta'));
        break;
      case 'content_block_stop':
        this.closeBlock(index);
        break;
      case 'message_delta':
        this.stop = textAt(event, 'delta', 'stop_reason') ?? this.stop;
        this.stopDetails = valueAt(event, 'delta', 'stop_details') ?? this.stopDetails;
        this.count(valueAt(event, 'usage'));
        break;
      case 'message_stop':
        for (const openIndex of [...this.open.keys()]) this.closeBlock(openIndex);
        this.complete = true;
        break;
      default:
        return;
    }
    this.begun = true;
  }

  /** How a complete reply ended. */
  outcome(): Outcome {
    const parts = [textAt(this.stopDetails, 'category'), textAt(this.stopDetails, 'explanation')];
    const detail = parts.filter(Boolean).join(': ').toWellFormed();
    return { kind: 'done', stop: this.stopReason(), ...(detail && { detail }) };
  }

  blocks(): Block[] {
    // The calls of a reply that ended in any other way may be cut short, and must not be run.
    const callsTools = this.complete && this.stopReason() === 'tool_use';
    const callIds = new Set<string>();
    return this.drafts.flatMap((draft): Block[] => {
      switch (typeOf(draft)) {
        case 'text':
          return draft.text ? [{ type: 'text', text: draft.text }] : [];
        case 'thinking':
          return [{ type: 'thinking', thinking: draft.text, signature: draft.closed ? draft.signature : '' }];
        case 'redacted_thinking':
          return [{ type: 'redacted_thinking', data: (textAt(draft.start, 'data') ?? '').toWellFormed() }];
        case 'tool_use':
          return callsTools ? [toolCall(draft, callIds)] : [];
        default:
          return [];
      }
    });
  }

  /** No request is empty, so a server that reports no input has not counted. */
  usage(): Usage | undefined {
    const { input, cacheRead, cacheWrite } = this.counts;
    return input + cacheRead + cacheWrite > 0 ? { ...this.counts } : undefined;
  }

  private stopReason(): string {
    if (this.stop) return this.stop.toWellFormed();
    return this.drafts.some((draft) => typeOf(draft) === 'tool_use') ? 'tool_use' : 'end_turn';
  }

  private startBlock(index: unknown, start: unknown): BlockBuilder {
    this.closeBlock(index);
    const signature = (textAt(start, 'signature') ?? '').toWellFormed();
    const draft = { start, text: '', heldBack: '', signature, closed: false };
    this.drafts.push(draft);
    this.open.set(index, draft);
    this.append(draft, textAt(start, 'text') ?? textAt(start, 'thinking') ?? '');
    return draft;
  }

  private extendBlock(index: unknown, delta: unknown): void {
    switch (valueAt(delta, 'type')) {
      case 'text_delta':
        this.append(this.draftAt(index, 'text'), textAt(delta, 'text') ?? '');
        break;
      case 'thinking_delta':
        this.append(this.draftAt(index, 'thinking'), textAt(delta, 'thinking') ?? '');
        break;
      case 'signature_delta':
        this.draftAt(index, 'thinking').signature += (textAt(delta, 'signature') ?? '').toWellFormed();
        break;
      case 'input_json_delta': {
        const draft = this.open.get(index);
        if (draft && typeOf(draft) === 'tool_use') draft.text += textAt(delta, 'partial_json') ?? '';
        break;
      }
    }
  }

  /** Text is kept even when the server never announced its block. */
  private draftAt(index: unknown, type: Delta['kind']): BlockBuilder {
    const draft = this.open.get(index);
    return draft && typeOf(draft) === type ? draft : this.startBlock(index, { type });
  }

  private closeBlock(index: unknown): void {
    const draft = this.open.get(index);
    if (!draft) return;
    this.open.delete(index);
    this.emit(draft, draft.heldBack);
    draft.closed = true;
  }

  private append(draft: BlockBuilder, piece: string): void {
    const text = draft.heldBack + piece;
    const last = text.slice(-1);
    draft.heldBack = ENDS_IN_HIGH_SURROGATE.test(last) ? last : '';
    this.emit(draft, text.slice(0, text.length - draft.heldBack.length));
  }

  private emit(draft: BlockBuilder, piece: string): void {
    const kind = typeOf(draft);
    if (!piece || (kind !== 'text' && kind !== 'thinking')) return;
    const text = piece.toWellFormed();
    draft.text += text;
    this.onDelta({ kind, text });
  }

  /** Each report is a total so far, and may leave out what has not changed. */
  private count(usage: unknown): void {
    const { counts } = this;
    counts.input = countAt(usage, 'input_tokens') ?? counts.input;
    counts.cacheRead = countAt(usage, 'cache_read_input_tokens') ?? counts.cacheRead;
    counts.cacheWrite = countAt(usage, 'cache_creation_input_tokens') ?? counts.cacheWrite;
    counts.output = countAt(usage, 'output_tokens') ?? counts.output;
  }
}

function typeOf(draft: BlockBuilder): string | undefined {
  return textAt(draft.start, 'type');
}

function toolCall(draft: BlockBuilder, usedIds: Set<string>): ToolCall {
  const given = textAt(draft.start, 'id') ?? '';
  const isUsable = TOOL_CALL_ID.test(given) && !usedIds.has(given);
  const id = isUsable ? given : `toolu_${randomUUID().replaceAll('-', '')}`;
  usedIds.add(id);
  const name = textAt(draft.start, 'name')?.toWellFormed() || 'unnamed';
  return { type: 'tool_use', id, name, input: toolInput(draft) };
}

/** Input that is not a JSON object becomes an empty one, which the tool answers with an error. */
function toolInput(draft: BlockBuilder): Record<string, unknown> {
  try {
    const json = draft.text || JSON.stringify(valueAt(draft.start, 'input') ?? {});
    const input: unknown = JSON.parse(json, (_key, value: unknown) => wellFormed(value));
    return isObject(input) ? input : {};
  } catch {
    return {};
  }
}

function wellFormed(value: unknown): unknown {
  if (typeof value === 'string') return value.toWellFormed();
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key.toWellFormed(), field]));
}
