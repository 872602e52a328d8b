/** Puts a reply together from its pieces, whichever provider they come from. */
import { randomUUID } from 'node:crypto';
import type { Delta, ServerReply } from '../../chat/ports/model-server';
import type { Block, Outcome, ToolCall, Usage } from '../../core/conversation/entries';
import type { Failure } from '../../core/failure';
import { formatCount } from '../../core/text';
import { FailureError } from './failures';
import { splitAtLoneClose, splitThinking } from './inline-thinking';
import { isObject, parseJson } from './json';

/** What a server tells of a block before its text. */
interface Head {
  type: string | undefined;
  /** Of thinking; for redacted thinking, its data. */
  signature?: string;
  /** These three are a tool call's. */
  id?: string;
  name?: string;
  input?: unknown;
}

interface OpenBlock extends Head {
  /** Text, thinking or a tool's JSON. */
  text: string;
  /** The first half of a surrogate pair whose second half may be in the next delta. */
  heldBack: string;
  closed: boolean;
}

const MOST_CHARACTERS = 4_000_000;
const ENDS_IN_HIGH_SURROGATE = /[\ud800-\udbff]/;
const TOOL_CALL_ID = /^[\w-]+$/;

export class ReplyBuilder {
  /** The model has begun to write. */
  hasContent = false;
  isComplete = false;
  /** Why the reply ended, once the server has said so. */
  stop: string | undefined;
  stopDetail = '';
  readonly usage: Usage = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };

  /** What an OpenAI-compatible server wants back with this reply. It is kept as the thinking's signature. */
  handback: (() => object | undefined) | undefined;

  private characters = 0;
  /** How much of the opening block has been shown, until its thinking is known to be over. */
  private shownThinking: number | undefined = 0;
  private readonly drafts: OpenBlock[] = [];
  /** By the provider's key for a block, because several can be open at once. */
  private readonly open = new Map<unknown, OpenBlock>();

  constructor(private readonly onDelta: (delta: Delta) => void) {}

  start(key: unknown, head: Head): OpenBlock {
    this.close(key);
    const draft = { ...head, text: '', heldBack: '', closed: false };
    this.drafts.push(draft);
    this.open.set(key, draft);
    return draft;
  }

  /** The open block, or a new one if the server never announced it. */
  blockAt(key: unknown, type: Delta['kind'] | 'tool_use'): Head & { readonly text: string } {
    return this.draftAt(key, type);
  }

  addText(key: unknown, kind: Delta['kind'], piece: string | undefined): void {
    if (!piece) return;
    this.count(piece);
    const draft = this.draftAt(key, kind);
    const text = draft.heldBack + piece;
    const last = text.slice(-1);
    draft.heldBack = ENDS_IN_HIGH_SURROGATE.test(last) ? last : '';
    this.emit(draft, text.slice(0, text.length - draft.heldBack.length));
  }

  addToolInput(key: unknown, json = ''): void {
    this.count(json);
    const draft = this.open.get(key);
    if (draft?.type === 'tool_use') draft.text += json;
    this.hasContent = true;
  }

  close(key: unknown): void {
    const draft = this.open.get(key);
    if (!draft) return;
    this.open.delete(key);
    draft.closed = true;
    this.emit(draft, draft.heldBack);
  }

  finish(): void {
    for (const key of [...this.open.keys()]) this.close(key);
    this.isComplete = true;
  }

  /** Without a `failure`, and unless `signal` has stopped it, the reply must be complete. */
  result(failure: Failure | undefined, signal: AbortSignal): ServerReply {
    const given = this.stop?.toWellFormed() || 'end_turn';
    const calls = this.drafts.filter(({ type }) => type === 'tool_use');
    // Gateways end a whole call with any reason.
    const areWhole =
      given === 'end_turn' || (given !== 'refusal' && calls.every(({ text }) => isObject(parseJson(text))));
    const stop = calls.length > 0 && areWhole ? 'tool_use' : given;
    const detail = this.stopDetail.toWellFormed();
    let outcome: Outcome = { kind: 'done', stop, ...(detail && { detail }) };
    if (!this.isComplete)
      outcome = failure && !signal.aborted ? { kind: 'failed', failure } : { kind: 'stopped' };
    const { input, cacheRead, cacheWrite } = this.usage;
    return {
      outcome,
      // The calls of a reply that ended in any other way may be cut short, and must not be run.
      blocks: this.signed(this.blocks(this.isComplete && stop === 'tool_use')),
      // No request is empty, so a server that reports no input has not counted.
      ...(input + cacheRead + cacheWrite > 0 && { usage: { ...this.usage } }),
    };
  }

  private blocks(withCalls: boolean): Block[] {
    const callIds = new Set<string>();
    return this.drafts.flatMap((draft): Block[] => {
      const signature = (draft.signature ?? '').toWellFormed();
      switch (draft.type) {
        case 'text': {
          const opened = draft === this.drafts[0] ? splitThinking(draft.text, true) : undefined;
          const { thinking, text } = !opened
            ? { thinking: '', text: draft.text }
            : opened.text === draft.text
              ? splitAtLoneClose(draft.text)
              : opened;
          return [
            ...(thinking.trim() ? [{ type: 'thinking' as const, thinking, signature }] : []),
            ...(text ? [{ type: 'text' as const, text }] : []),
          ];
        }
        case 'thinking':
          return [{ type: 'thinking', thinking: draft.text, signature: draft.closed ? signature : '' }];
        case 'redacted_thinking':
          return [{ type: 'redacted_thinking', data: signature }];
        case 'tool_use':
          return withCalls ? [toolCall(draft, callIds)] : [];
        default:
          return [];
      }
    });
  }

  private signed(blocks: Block[]): Block[] {
    const handback = this.isComplete && this.handback?.();
    if (!handback) return blocks;
    const thinking = blocks.map((block) => (block.type === 'thinking' ? block.thinking : '')).join('');
    const signature = JSON.stringify(handback);
    return [{ type: 'thinking', thinking, signature }, ...blocks.filter(({ type }) => type !== 'thinking')];
  }

  private count({ length }: string): void {
    this.characters += length;
    if (this.characters <= MOST_CHARACTERS) return;
    const detail = `It passed ${formatCount(MOST_CHARACTERS)} characters, which is more than any model writes.`;
    throw new FailureError({ kind: 'endless', detail });
  }

  private draftAt(key: unknown, type: string): OpenBlock {
    const draft = this.open.get(key);
    return draft?.type === type ? draft : this.start(key, { type });
  }

  private emit(draft: OpenBlock, piece: string): void {
    const kind = draft.type;
    if (kind !== 'text' && kind !== 'thinking') return;
    const text = piece.toWellFormed();
    draft.text += text;
    this.hasContent ||= text !== '';
    if (kind === 'text' && draft === this.drafts[0] && this.shownThinking !== undefined)
      this.emitOpening(draft, this.shownThinking);
    else if (text) this.onDelta({ kind, text });
  }

  private emitOpening({ text: whole, closed }: OpenBlock, shown: number): void {
    const { thinking, text } = splitThinking(whole, closed);
    if (thinking.length > shown) this.onDelta({ kind: 'thinking', text: thinking.slice(shown) });
    if (text) this.onDelta({ kind: 'text', text });
    this.shownThinking = text ? undefined : thinking.length;
  }
}

function toolCall(draft: OpenBlock, usedIds: Set<string>): ToolCall {
  const given = draft.id ?? '';
  const isUsable = TOOL_CALL_ID.test(given) && !usedIds.has(given);
  const id = isUsable ? given : `toolu_${randomUUID().replaceAll('-', '')}`;
  usedIds.add(id);
  return { type: 'tool_use', id, name: draft.name?.toWellFormed() || 'unnamed', input: toolInput(draft) };
}

/** Input that is not a JSON object becomes an empty one, which the tool answers with an error. */
function toolInput(draft: OpenBlock): Record<string, unknown> {
  try {
    const json = draft.text || JSON.stringify(draft.input ?? {});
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
