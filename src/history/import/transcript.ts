/** One chat of another tool, as its source tells it: what was typed, said, called and returned. */
import type { Attachment, Block, ToolCall } from '../../core/conversation/entries';
import { isBlank } from '../../core/text';
import { toolCall } from './content';
import { OPENING_MESSAGE } from './entries/entry-writer';
import { stringOf } from './json-values';
import type { RepairLog } from './report';
import { validToolName } from './entries/tool-calls';
import { parseArguments } from './turns';

export interface TranscriptRound {
  /** The tool's own id for the reply, if it has one. */
  key: string;
  at?: number;
  model: string;
  blocks: Block[];
  /** Most rounds have none, and an empty map for each adds up. */
  results?: Map<ToolCall, { text: string; isError: boolean }>;
}

export interface TranscriptExchange {
  type: 'exchange';
  key: string;
  at?: number;
  text: string;
  attachments: Attachment[];
  rounds: TranscriptRound[];
}

export type TranscriptItem = TranscriptExchange | { type: 'note'; at?: number; text: string };

/** As milliseconds this is in 1973, and as seconds in the year 5138. */
const LEAST_MILLISECONDS = 1e11;
const LATEST_TIME = Date.UTC(9999, 0);

export class Transcript {
  readonly items: TranscriptItem[] = [];
  title = '';
  /** The model of the replies from here on. */
  model = '';
  private at?: number;
  private exchange?: TranscriptExchange;
  private replyKey = '';
  private readonly waiting = new Map<string, { round: TranscriptRound; calls: ToolCall[] }>();

  constructor(readonly report: RepairLog) {}

  /** The time of what follows: a date's text, seconds or milliseconds. Anything else keeps the time before. */
  setTime(time: unknown): void {
    this.at = millisecondsOf(time) ?? this.at;
  }

  /** The tool's id for the reply that follows. Parts with one id are one round, even with results between them. */
  setReplyKey(key: unknown): void {
    this.replyKey = stringOf(key);
  }

  /** What a person typed. `key` is the tool's id for it, if it has one. */
  ask(text: string, attachments: Attachment[] = [], key?: unknown): void {
    if (!isBlank(text) || attachments.length > 0) this.begin(text.trim(), attachments, stringOf(key));
  }

  /** Shown, and never sent. */
  note(text: string): void {
    if (!isBlank(text)) this.items.push({ type: 'note', at: this.at, text: text.trim().toWellFormed() });
  }

  /** A text that follows another begins a paragraph, unless a citation has cut a sentence in two. */
  say(text: string): void {
    if (isBlank(text)) return;
    const { blocks } = this.round();
    const last = blocks.at(-1);
    if (last?.type !== 'text') return void blocks.push({ type: 'text', text: text.toWellFormed() });
    const isSameSentence = last.text.endsWith(' ') || /^(?: \S|[.,;:](?:\s|$))/.test(text);
    last.text += (isSameSentence ? '' : '\n\n') + text.toWellFormed();
  }

  /** Without a signature, which holds only in the request that it was made for. So it is never sent. */
  think(thinking: string): void {
    if (!isBlank(thinking)) this.round().blocks.push({ type: 'thinking', thinking, signature: '' });
  }

  /** `input` may be JSON in a string. A call without a result counts as failed, unless it `mayLackResult`. */
  call(id: unknown, name: unknown, input: unknown, { mayLackResult = false } = {}): void {
    const given = typeof input === 'string' ? parseArguments(input) : input;
    const validName = validToolName(stringOf(name));
    const call = toolCall(id, validName, typeof given === 'string' ? { input: given } : given, {
      role: 'assistant',
      place: validName,
      report: this.report,
    });
    const round = this.round();
    round.blocks.push(call);
    if (mayLackResult) (round.results ??= new Map()).set(call, { text: '', isError: false });
    const same = this.waiting.get(call.id);
    if (same?.round === round) same.calls.push(call);
    else this.waiting.set(call.id, { round, calls: [call] });
  }

  /** Answers the call with that id. A result whose call is missing is given one, named `name`. */
  result(id: unknown, text: string, { isError = false, name = 'tool' } = {}): void {
    if (!this.waiting.has(stringOf(id))) this.call(id, name, {});
    const waiting = this.waiting.get(stringOf(id));
    const call = waiting?.calls.shift();
    if (waiting && call)
      (waiting.round.results ??= new Map()).set(call, { text: text.toWellFormed(), isError });
    if (waiting?.calls.length === 0) this.waiting.delete(stringOf(id));
  }

  /** A call and its result, for a tool that records them as one. */
  ranTool(name: unknown, input: unknown, text: string, isError = false): void {
    this.call('', name, input);
    this.result('', text, { isError });
  }

  private begin(text: string, attachments: Attachment[], key: string): TranscriptExchange {
    this.exchange = {
      type: 'exchange',
      key,
      at: this.at,
      text: text.toWellFormed(),
      attachments,
      rounds: [],
    };
    this.items.push(this.exchange);
    return this.exchange;
  }

  private round(): TranscriptRound {
    const { rounds } = this.exchange ?? this.begin(OPENING_MESSAGE, [], '');
    const last = rounds.at(-1);
    if (last && (!last.results || (last.key !== '' && last.key === this.replyKey))) return last;
    const round = { key: this.replyKey, at: this.at, model: this.model, blocks: [], results: undefined };
    rounds.push(round);
    return round;
  }
}

export function millisecondsOf(time: unknown): number | undefined {
  const number = typeof time === 'string' ? Number(time) || Date.parse(time) : time;
  if (typeof number !== 'number' || !(number > 0 && number < LATEST_TIME)) return undefined;
  return Math.round(number < LEAST_MILLISECONDS ? number * 1000 : number);
}
