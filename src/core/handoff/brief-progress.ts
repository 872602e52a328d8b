/** Where the work stands. A request is open until something shows that it is done. */
import { describeMilestone } from '../advice/milestones/milestone-wording';
import { saysItWorks } from '../advice/signals/confirmed';
import { timesReported } from '../advice/signals/message-signals';
import type { Conversation } from '../conversation/conversation';
import type { EntryOf } from '../conversation/entries';
import { type Exchange, isFinished, isInContext, replyText, tagsOf } from '../conversation/exchange';
import { editLines, recentEditLines } from '../edits/report';
import { item } from './brief-format';
import type { Corrections } from './corrections';
import { isShownDone, isTakenUp, requestsIn } from './requests';
import { sentencesOf, withSubject } from './sentences';

/** Requests are looked for in this many of the newest exchanges. */
const LOOK_BACK = 200;
const DONE_LENGTH = 100;
const REQUEST_LENGTH = 240;
const ATTEMPT_LENGTH = 180;
const MAX_ATTEMPTS = 4;
/** These items of a brief speak of its last exchange alone. */
const PASSING = /^(?:Last message|Last request|Before that|The assistant asked)\b/;
const REPEATS =
  /\b(?:same (?:error|thing|problem|issue|result)|still (?:the same|fail|broken|red|not|get|no)|did(?:n't| not) (?:work|help)|no (?:change|luck))/i;
/** The words with which a reply proposes or reports a change. */
const ACTION =
  /\b(?:try|add|chang|set|replac|remov|us|updat|switch|mov|increas|clear|run|fix|wrap|install)(?:e|ed|ing)?\b/i;

export interface Standing {
  /** Oldest first. */
  done: string[];
  /** What matters most comes first. */
  open: string[];
  tried: string[];
}

interface Request {
  /** As it was asked, and as a line that stands by itself. */
  text: string;
  line: string;
  /** Undefined for one that came with the handoff. */
  exchange?: Exchange;
  /** A question or a remark. Once it has a reply and another message follows, it is no longer open. */
  isAside: boolean;
  isTakenUp: boolean;
  isDone: boolean;
}

export function standingOf(
  conversation: Conversation,
  inherited: Omit<Standing, 'done'>,
  corrections: Corrections,
): Standing {
  const progress = new Progress(conversation, inherited.open, corrections);
  const recent = conversation.exchanges.slice(-LOOK_BACK);
  const first = recent[0]?.turn ?? 1;
  for (const { entry, afterTurn } of conversation.milestones) if (afterTurn < first) progress.reach(entry);
  for (const exchange of recent) {
    if (isInContext(exchange)) progress.read(exchange);
    for (const { entry, afterTurn } of conversation.milestones)
      if (afterTurn === exchange.turn) progress.reach(entry);
  }
  const { done, attempts } = progress;
  const last = conversation.exchanges.findLast(isInContext);
  const open = [
    ...progress.open(last),
    ...recentEditLines(conversation)
      .flatMap((lines) => lines.open)
      .reverse(),
  ];
  if (!last) return { done, open, tried: inherited.tried };
  const question = sentencesOf(replyText(last)).at(-1) ?? '';
  if (/[?？]$/.test(question)) open.push(`The assistant asked: ${item(question, ATTEMPT_LENGTH)}`);
  const tried = attempts.length > 1 ? attempts.slice(-MAX_ATTEMPTS).flatMap(attemptIn) : [];
  return { done, open, tried: [...(progress.hasInheritedOpen ? inherited.tried : []), ...tried] };
}

class Progress {
  readonly done: string[] = [];
  /** The exchanges whose replies did not end the failure at hand. */
  attempts: Exchange[] = [];

  private readonly requests: Request[];
  /** What the newest message with any content asked. */
  private latest: Request[] = [];
  /** The last two exchanges that were read. */
  private previous: Exchange[] = [];

  constructor(
    private readonly conversation: Conversation,
    inherited: readonly string[],
    private readonly corrections: Corrections,
  ) {
    this.requests = inherited.map((line) => ({
      text: line.replace(/^[\w ,]{1,30}: /, ''),
      line,
      isAside: PASSING.test(line),
      isTakenUp: false,
      isDone: false,
    }));
  }

  get hasInheritedOpen(): boolean {
    return this.requests.some(({ exchange, isAside, isDone }) => !exchange && !isAside && !isDone);
  }

  read(exchange: Exchange): void {
    const { message, applied, turn } = exchange;
    const tags = tagsOf(exchange);
    const solved = tags.find(({ kind }) => kind === 'done')?.words;
    const stuck = tags.find(({ kind }) => kind === 'stuck')?.words;
    const confirms = solved !== undefined || saysItWorks(message.text);
    if (confirms) this.confirm(solved);

    const repeats =
      !confirms && (REPEATS.test(message.text) || timesReported(this.conversation, exchange) > 1);
    const earlier = this.previous.slice(stuck ? -2 : -1);
    this.attempts = repeats || stuck ? [...new Set([...this.attempts, ...earlier])] : [];
    this.previous = [...this.previous.slice(-1), exchange];
    if (repeats || stuck)
      for (const request of this.latest) Object.assign(request, { isDone: false, isAside: false });
    if (stuck)
      this.requests.push({
        text: stuck,
        line: `Still failing: ${stuck}`,
        exchange,
        isAside: false,
        isTakenUp: false,
        isDone: false,
      });
    // "Still the same" says nothing without the report that it repeats.
    const isBare =
      repeats && this.latest.length > 0 && sentencesOf(message.text).length <= 1 && message.text.length < 40;
    if (!isBare) this.ask(exchange, this.corrections.current(message.text, turn), solved !== undefined);

    if (!applied) return void this.done.push(...editLines(exchange).done);
    const [fulfilled] = this.finish(this.latest.filter((each) => each.isTakenUp));
    this.done.push(`Applied to ${item(applied)}${fulfilled ? `: ${item(fulfilled.text, DONE_LENGTH)}` : ''}`);
  }

  reach(milestone: EntryOf<'milestone'>): void {
    const { kind, label } = milestone;
    if (kind === 'branch') return;
    this.done.push(item(describeMilestone(milestone), DONE_LENGTH));
    const isShown = ({ text, isTakenUp }: Request): boolean =>
      kind === 'tests'
        ? isTakenUp && /\btests?\b/i.test(text) && /\b(?:fix|fail|pass|red|broke)/i.test(text)
        : isShownDone(text, label);
    const shown = this.finish(this.requests.filter(isShown));
    if (kind === 'marked' && shown.length === 0) this.finish(this.latest.filter((each) => each.isTakenUp));
  }

  /** What no reply has taken up comes before what only lacks a confirmation, and the newest first. */
  open(last: Exchange | undefined): string[] {
    const isLatest = (request: Request): boolean => !last || this.latest.includes(request);
    const rank = (request: Request): number => (isLatest(request) ? 0 : 1 + Number(request.isTakenUp));
    const open = this.requests
      .filter(
        (request) =>
          !request.isDone &&
          (!request.isAside || isLatest(request) || (request.exchange && !isFinished(request.exchange))),
      )
      .sort((a, b) => rank(a) - rank(b) || (b.exchange?.turn ?? 0) - (a.exchange?.turn ?? 0));
    return [...new Map(open.map((request) => [request.text, request])).values()].map((request) => {
      const { exchange, line } = request;
      if (!exchange) return this.corrections.current(line, 0);
      const text = item(line, REQUEST_LENGTH);
      if (!isFinished(exchange)) return `Not answered: ${text}`;
      if (request.isAside) return `Last message: ${text}`;
      return request.isTakenUp ? `Answered, not confirmed: ${text}` : text;
    });
  }

  private ask(exchange: Exchange, message: string, confirms: boolean): void {
    const { requests, asides } = requestsIn(message);
    // In any language, a message that confirms tends to do so first.
    const [opening] = sentencesOf(message);
    const isConfirmation = (text: string): boolean =>
      confirms && text === opening && !/\b(?:now|next|can|please)\b.{12}/i.test(text);
    const asked = requests.filter((text) => !isConfirmation(text));
    const texts =
      asked.length > 0 ? asked : [asides.filter((text) => !isConfirmation(text)).join(' ')].filter(Boolean);
    if (texts.length === 0) return;
    const reply = isFinished(exchange) ? replyText(exchange) : undefined;
    this.latest = texts.map((text) => ({
      text,
      line: this.corrections.current(
        withSubject(text, exchange, this.conversation.exchanges),
        exchange.turn - 1,
      ),
      exchange,
      isAside: asked.length === 0,
      isTakenUp:
        reply !== undefined &&
        isTakenUp(
          text,
          texts.filter((other) => other !== text),
          reply,
        ),
      isDone: false,
    }));
    this.requests.push(...this.latest);
  }

  /** `words` are those of the model's tag. Without them, "it works" is about what the last reply took up. */
  private confirm(words: string | undefined): void {
    const named =
      words === undefined ? [] : this.finish(this.requests.filter(({ text }) => isShownDone(text, words)));
    const takenUp = this.latest.filter((each) => each.isTakenUp);
    const solved = named.length > 0 ? named : this.finish(takenUp);
    const what = words ?? solved.map(({ text }) => text).join(' ');
    if (what) this.done.push(`Confirmed as solved: ${item(what, DONE_LENGTH)}`);
    this.finish(
      this.requests.filter(({ line }) => line.startsWith('Still failing: ') && this.attempts.length > 0),
    );
  }

  private finish(requests: readonly Request[]): Request[] {
    const open = requests.filter(({ isDone }) => !isDone);
    for (const request of open) request.isDone = true;
    return open;
  }
}

/** The sentence of the reply that best says what it tried. */
function attemptIn(exchange: Exchange): string[] {
  const sentences = sentencesOf(replyText(exchange));
  const best =
    sentences.find((each) => ACTION.test(each)) ?? sentences.toSorted((a, b) => b.length - a.length)[0];
  return best ? [item(best, ATTEMPT_LENGTH)] : [];
}
