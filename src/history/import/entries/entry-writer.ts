/** Turns, in whatever order they come, as entries from which a valid request can be built. */
import type {
  Attachment,
  Block,
  Entry,
  Outcome,
  ToolCall,
  ToolResult,
  Unstamped,
} from '../../../core/conversation/entries';
import { NO_RESULT } from '../../../core/export/reply-size';
import { attachmentsOf, type ContentPiece, type ResultPiece, textOf } from '../content';
import type { RepairLog } from '../report';
import { ToolCalls, WaitingCalls } from './tool-calls';
import type { Turn } from '../turns';

/** A reply that later turns may still add to or answer. */
interface OpenRound {
  message: string;
  blocks: Block[];
  calls: { id: string; place: string }[];
  waiting: WaitingCalls;
  results: Map<string, ToolResult>;
  /** Attachments of the results, which only a user's message can hold. */
  attachments: Attachment[][];
}

export const OPENING_MESSAGE = '[The imported conversation begins with a reply.]';
const CALLED_TOOLS = { kind: 'done', stop: 'tool_use' } as const;
const ENDED = { kind: 'done', stop: 'end_turn' } as const;

/** Replies share these, to save memory. */
export function outcomeAfter(calls: number): Outcome {
  return calls > 0 ? CALLED_TOOLS : ENDED;
}

/** Unlike a template, this gives one flat string, which takes half the memory. */
export function joined(...parts: (string | number)[]): string {
  return parts.join('-');
}

/** Changes `fields` in place: copies would cost time and memory, which count at a million entries. */
export function stamped(fields: Unstamped, id: string, at: number): Entry {
  return Object.assign(fields, { id, at });
}

export class EntryWriter {
  private readonly entries: Entry[] = [];
  private readonly toolCalls: ToolCalls;
  private message?: string;
  private round?: OpenRound;

  constructor(
    private readonly idPrefix: string,
    private readonly at: number,
    private readonly report: RepairLog,
  ) {
    this.toolCalls = new ToolCalls(idPrefix, report);
  }

  add(turn: Turn): void {
    const pieces = turn.pieces.filter((piece) => piece.type !== 'note');
    if (pieces.length > 0) this.addSpeech({ ...turn, pieces });
    for (const piece of turn.pieces) if (piece.type === 'note') this.write(piece);
  }

  finish(title: string): Entry[] {
    this.closeRound();
    if (title) this.write({ type: 'title', text: title });
    return this.entries;
  }

  private addSpeech(turn: Turn): void {
    switch (turn.role) {
      case 'system':
        this.report.add('system', turn.place);
        this.write({ type: 'note', text: textOf(turn.pieces) });
        break;
      case 'user':
        this.addUserTurn(turn);
        break;
      case 'assistant':
        this.addReply(turn);
        break;
    }
  }

  private addUserTurn({ pieces, place }: Turn): void {
    const said: ContentPiece[] = [];
    for (const piece of pieces) {
      if (piece.type !== 'result') {
        said.push(piece);
      } else if (!this.answerCall(piece, place)) {
        this.report.add('orphanResult', place);
        said.push({ ...piece, text: `[Tool ${piece.isError ? 'error' : 'result'}]\n${piece.text}` });
      }
    }
    if (said.length === 0) return;
    if (said.length < pieces.length) this.report.add('textAfterResults', place);
    this.closeRound();
    this.ask(textOf(said), attachmentsOf(said));
  }

  private answerCall({ call, text, isError, attachments }: ResultPiece, place: string): boolean {
    const id = this.round?.waiting.answer(call);
    if (!this.round || id === undefined) return false;
    this.round.results.set(id, { call: id, text, ...(isError && { isError }) });
    this.round.attachments.push(attachments);
    if (attachments.length > 0) this.report.add('toolImage', place);
    return true;
  }

  private addReply({ pieces, place }: Turn): void {
    if (this.round?.results.size) this.closeRound();
    if (this.round) this.report.add('joinedReplies', place);
    if (!this.message) this.report.add('leadingReply', place);
    const message = this.message ?? this.ask(OPENING_MESSAGE, []);
    this.round ??= {
      message,
      blocks: [],
      calls: [],
      waiting: new WaitingCalls(),
      results: new Map(),
      attachments: [],
    };
    for (const piece of pieces) {
      if (piece.type === 'result' || piece.type === 'attachment' || piece.type === 'note') continue;
      this.round.blocks.push(piece.type === 'tool_use' ? this.openCall(this.round, piece, place) : piece);
    }
  }

  private openCall(round: OpenRound, given: ToolCall, place: string): ToolCall {
    const call = this.toolCalls.repaired(given, place);
    round.calls.push({ id: call.id, place });
    round.waiting.add(given.id, call.id);
    return call;
  }

  private closeRound(): void {
    if (!this.round) return;
    const { message, calls, results: answers } = this.round;
    // A list that grew by pushing has room to spare, and a copy has none.
    const blocks = this.round.blocks.slice();
    const attachments = this.round.attachments.flat();
    this.round = undefined;
    const reply = this.write({ type: 'reply', message, model: '', prefix: '', bytes: 0 });
    this.write({ type: 'reply-end', message, reply, outcome: outcomeAfter(calls.length), blocks });
    const results = calls.map(({ id, place }) => {
      if (!answers.has(id)) this.report.add('unansweredCall', place);
      return answers.get(id) ?? { call: id, text: NO_RESULT, isError: true };
    });
    if (results.length > 0) this.write({ type: 'tool-results', message, reply, results });
    if (attachments.length > 0) this.ask('[From the tool results.]', attachments);
  }

  private ask(text: string, attachments: Attachment[]): string {
    const message = this.write({ type: 'message', text, attachments });
    this.write({ type: 'sent', message, date: '', applied: [] });
    this.message = message;
    return message;
  }

  private write(fields: Unstamped): string {
    const id = joined(this.idPrefix, this.entries.length + 1);
    this.entries.push(stamped(fields, id, this.at));
    return id;
  }
}
