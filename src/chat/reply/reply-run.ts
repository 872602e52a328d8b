/** Gets the reply to one message: its requests, retries and tool rounds. It ends done, stopped or failed. */
import { nextExchange, type Plan } from '../../core/trim/plan';
import type { RequestInputs } from '../../core/prompt/request-inputs';
import { roomForResults } from '../../core/trim/result-room';
import type { Outcome } from '../../core/conversation/entries';
import { awaitsTools, type Exchange, type Round } from '../../core/conversation/exchange';
import type { Target } from '../../core/endpoint';
import { Proposer } from '../edits/propose';
import type { ModelServer, ServerReply } from '../ports/model-server';
import type { NewEntry, Recorder } from '../recording/recorder';
import type { LookUp } from '../memory/look-up';
import type { QuotedSources } from '../memory/quoted-sources';
import type { RequestInputsReader } from '../models/request-inputs';
import type { EditorTools } from '../ports/editor-tools';
import type { System } from '../ports/system';
import type { Workspace } from '../ports/workspace';
import { LiveRound } from './live-round';
import { passagesFor } from './passages';
import type { Planner } from './planner';
import { Recovery } from './recovery';
import { answerCalls, USEFUL_RESULT_BYTES, withUniqueCallIds } from './tool-calls';
import { Waiting } from './waiting';
import { isLostInTags, summarise, withOutputLimit } from './outcomes';

const MOST_TOOL_ROUNDS = 12;
/** A reason for stopping that is not the user's. The reply gets no end, and so opens as interrupted, with Retry. */
export const WINDOW_CLOSES = 'window-closes';

export interface ReplyNeeds {
  inputs: RequestInputsReader;
  workspace: Workspace;
  editor: EditorTools;
  lookUp: LookUp;
  plan: Planner;
  sources: QuotedSources;
  system: System;
  /** Says that something which a view shows may have changed. */
  changed: () => void;
  /** For an exception that nobody awaits. */
  report: (error: unknown) => void;
}

export class ReplyRun {
  live: LiveRound | undefined;
  /** A change of model holds from the next message, so all rounds go to the model of the first. */
  target: Target | undefined;

  private readonly waiting: Waiting;
  private readonly recovery: Recovery;
  private readonly proposer: Proposer;
  private toolRounds = 0;
  private mustAnswer = false;
  private hasLookedUp = false;
  private hasStartedOver = false;

  constructor(
    private readonly needs: ReplyNeeds,
    private readonly recorder: Recorder,
    /** A queued message, or that of the conversation's last exchange. */
    readonly message: string,
    private readonly signal: AbortSignal,
    /** The user has sent another message meanwhile. */
    private readonly isFollowed: () => boolean,
  ) {
    this.waiting = new Waiting(() => needs.system.now(), needs.changed);
    this.proposer = new Proposer(message, recorder, needs.workspace);
    this.recovery = new Recovery(recorder, this.waiting, (ms) => needs.system.pause(ms, signal));
  }

  async run(): Promise<Outcome['kind']> {
    let ending: Outcome['kind'] | undefined;
    try {
      while (!ending) ending = await this.step();
    } finally {
      this.waiting.end();
    }
    await this.proposer.proposeBlocks();
    this.recovery.replyEnded(ending === 'done');
    return ending;
  }

  /** What is being waited for. */
  get activity(): string | undefined {
    return this.waiting.text;
  }

  /** Gives undefined while there is more to do. */
  private async step(): Promise<Outcome['kind'] | undefined> {
    const { inputs } = this.needs;
    this.waiting.forModel();
    const requestInputs = await inputs.refresh(this.signal, this.target);
    const target = (this.target ??= inputs.target);
    const refusals = inputs.refusalsOf(target);
    const server = await inputs.server(target);
    await this.recorder.stored.refresh();
    await this.needs.sources.refresh();
    const exchange = this.exchange(requestInputs);
    if (!exchange) return 'done';
    if (this.signal.aborted) return this.endUnsent(exchange, { kind: 'stopped' });

    const lastRound = exchange.rounds.at(-1);
    if (lastRound && awaitsTools(lastRound) && !lastRound.results)
      return this.runTools(exchange, lastRound, requestInputs);
    // The results go with that message, and the work goes on in its reply.
    if (lastRound?.results && this.toolRounds > 0 && this.isFollowed()) return 'done';
    if (!server)
      return this.endUnsent(exchange, { kind: 'failed', failure: { kind: 'not-connected', detail: '' } });

    const recalled = this.hasLookedUp
      ? []
      : await passagesFor(exchange, this.recorder, requestInputs, this.needs, this.signal);
    this.hasLookedUp = true;
    if (recalled.length > 0)
      return void (await this.recorder.record(...this.dispatch(exchange), {
        type: 'recalled',
        message: exchange.id,
        quotes: recalled,
      }));

    const demand = this.recovery.takeTrimDemand();
    const plan = await this.needs.plan(exchange, requestInputs, demand);
    if (this.signal.aborted) return this.endUnsent(exchange, { kind: 'stopped' });
    if (demand && !plan.entries.some(({ type }) => type === 'trim')) return 'failed';
    if (exchange.rounds.some(awaitsTools) && (plan.overflow || plan.assembly.openRoundUnsigned))
      return this.startOver(plan);
    if (plan.overflow) {
      return this.endUnsent(exchange, {
        kind: 'failed',
        failure: { kind: 'over-budget', detail: '' },
      });
    }

    const { outcome } = await this.request(server, target, exchange, plan, requestInputs);
    const sent = this.recorder.conversation.exchange(this.message);
    if (outcome.kind === 'failed')
      return sent && (await this.recovery.mend(outcome.failure, sent, plan, refusals)) ? undefined : 'failed';
    this.recovery.roundEnded();
    if (sent && !requestInputs.withoutTags && isLostInTags(sent, plan)) {
      refusals.features.add('tags');
      return void (await this.recorder.record({ type: 'again', message: this.message }));
    }
    const newest = sent?.rounds.at(-1);
    return newest && awaitsTools(newest) ? undefined : outcome.kind;
  }

  /** Undefined if the message has been cancelled or erased meanwhile. */
  private exchange({ today }: RequestInputs): Exchange | undefined {
    const { conversation } = this.recorder;
    const queued = conversation.queue.find(({ id }) => id === this.message);
    return queued ? nextExchange(conversation, queued, today) : conversation.exchange(this.message);
  }

  private dispatch(exchange: Exchange): NewEntry[] {
    const isSent = this.recorder.conversation.exchange(exchange.id) !== undefined;
    return isSent ? [] : [{ type: 'sent', message: exchange.id, ...exchange.sent }];
  }

  private async request(
    server: ModelServer,
    target: Target,
    exchange: Exchange,
    plan: Plan,
    { model, settings }: RequestInputs,
  ): Promise<ServerReply> {
    const { inputs, system, changed, report } = this.needs;
    const { recorder, message } = this;
    const { prefix, size } = plan.assembly;
    const reply = system.newId();
    const mustAnswer = this.mustAnswer || this.toolRounds >= MOST_TOOL_ROUNDS;
    const request = { ...plan.request, mustAnswer };
    await recorder.record(...plan.entries, ...this.dispatch(exchange), {
      type: 'reply',
      id: reply,
      message,
      model: model.id,
      ...(model.server && { server: model.server }),
      ...(model.price && { price: model.price }),
      prefix,
      bytes: size.bytes,
      ...(size.dense > 0 && { dense: size.dense }),
    });

    // Another window may have cancelled or erased the message at the last moment.
    if (!recorder.conversation.exchange(message)) return { outcome: { kind: 'stopped' }, blocks: [] };

    const live = (this.live = new LiveRound(recorder, message, reply));
    const startedAt = system.now();
    let firstTextAt: number | undefined;
    const response = await server.stream(
      request,
      (delta) => {
        if (firstTextAt === undefined) inputs.keepAddress(target).catch(report);
        firstTextAt ??= system.now();
        this.waiting.end();
        live.add(delta);
        changed();
      },
      this.signal,
    );
    live.close();
    if (response.outcome.kind === 'stopped' && this.signal.reason === WINDOW_CLOSES) {
      await live.save();
      return response;
    }
    const firstText =
      firstTextAt === undefined ? 'no text' : `first text after ${firstTextAt - startedAt} ms`;
    system.log(
      `${summarise(response)}: about ${plan.tokens} tokens, ${firstText}, ${system.now() - startedAt} ms in all`,
    );

    const outcome = withOutputLimit(response.outcome, request.maxOutput, settings.maxOutputTokens);
    await recorder.record(...this.endingEntries({ ...response, outcome }, reply, mustAnswer));
    this.live = undefined;
    return response;
  }

  private endingEntries(
    { outcome, blocks, usage }: ServerReply,
    reply: string,
    mustAnswer: boolean,
  ): NewEntry[] {
    const { message } = this;
    const end = { type: 'reply-end' as const, message, reply, outcome, ...(usage && { usage }) };
    const stop = outcome.kind === 'done' ? outcome.stop : undefined;
    if (stop === 'refusal')
      return [
        { ...end, blocks: [] },
        { type: 'leave-out', message, on: true, refused: true },
      ];
    // Some local servers ignore tool_choice.
    if (stop === 'tool_use' && mustAnswer)
      return [{ ...end, blocks: blocks.filter(({ type }) => type === 'text') }];
    return [
      {
        ...end,
        blocks: withUniqueCallIds(blocks, this.recorder.conversation, () => this.needs.system.newId()),
      },
    ];
  }

  private async runTools(exchange: Exchange, round: Round, requestInputs: RequestInputs): Promise<undefined> {
    this.waiting.end();
    const { conversation } = this.recorder;
    const { results, roomBytes } = await answerCalls(
      round.end?.blocks.filter((block) => block.type === 'tool_use') ?? [],
      {
        conversation,
        workspace: this.needs.workspace,
        editor: this.needs.editor,
        message: this.message,
        proposer: this.proposer,
        lookUp: this.needs.lookUp,
        ...roomForResults(
          conversation,
          exchange,
          requestInputs,
          await this.needs.plan(exchange, requestInputs),
        ),
        signal: this.signal,
      },
    );
    this.toolRounds++;
    this.mustAnswer = roomBytes < USEFUL_RESULT_BYTES;
    await this.recorder.record({
      type: 'tool-results',
      message: this.message,
      reply: round.start.id,
      results,
    });
  }

  /**
   * The past changed in mid-reply, so its tool calls have lost their thinking, or they no longer fit.
   * The reply begins again on the new past; the second time, without tools.
   */
  private async startOver(plan: Plan): Promise<undefined> {
    this.mustAnswer = this.hasStartedOver || plan.overflow !== undefined;
    this.hasStartedOver = true;
    await this.recorder.record(...plan.entries, { type: 'again', message: this.message });
  }

  /** Ends the reply with a round for which no request left. */
  private async endUnsent(exchange: Exchange, outcome: Outcome): Promise<Outcome['kind']> {
    const { message } = this;
    if (this.signal.reason === WINDOW_CLOSES) return outcome.kind;
    const reply = this.needs.system.newId();
    await this.recorder.record(
      ...this.dispatch(exchange),
      { type: 'reply', id: reply, message, model: '', prefix: '', bytes: 0 },
      { type: 'reply-end', message, reply, outcome, blocks: [] },
    );
    return outcome.kind;
  }
}
