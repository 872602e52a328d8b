/** The size of the next request, and what a restart would make of it. Made again only when it can differ. */
import { messageSize, pinsOf } from '../../core/prompt/pins';
import { type Plan, planRequest } from '../../core/trim/plan';
import type { RequestInputs } from '../../core/prompt/request-inputs';
import { projectPieces } from '../../core/prompt/preamble';
import { setupSize, textSize, tokensIn, totalSize } from '../../core/model/tokens/size';
import { conversationCost, costOf } from '../../core/model/tokens/cost';
import { limitsFor } from '../../core/model/tokens/limits';
import { cacheShare } from '../../core/model/tokens/usage';
import type { Conversation } from '../../core/conversation/conversation';
import { utf8Length } from '../../core/text';
import type { Status } from '../../protocol/view';
import type { Planner } from '../reply/planner';
import { exchangeAfter } from '../session/context-actions';
import type { Outgoing } from '../recording/send-checks';

/** A typical brief. */
const BRIEF_TOKENS = 600;

export interface MeterReading {
  meter: Status['meter'];
  /** Of the first request after a restart with a handoff. */
  tokensAfterRestart: number;
  pinCount: number;
  pinTokens: number;
  /** Why the last message does not fit. It quotes a pin, so it is worked out anew and never stored. */
  overflow?: string;
}

/** A draft can bring on a trim, so the request is planned again when it has changed by this share of the whole. */
const DRAFT_STEP = 0.02;
/** Planning a trim scores the whole history, so beyond this length the step is larger. */
const LONG_HISTORY = { exchanges: 500, draftStep: 0.1 };
const LEAST_TOKENS_PER_BYTE = 0.15;
const DEFERRED = { kind: 'deferred' } as const;

type Unsent = Pick<Outgoing, 'text' | 'attachments'>;

export class Meter {
  private last: { inputs: unknown[]; text: string; reading: MeterReading; step: number } | undefined;
  private isPlanning = false;

  /** `changed` is called when the worker has planned a trim, so that an estimate gives way to the figure. */
  constructor(private readonly changed: () => void) {}

  /** While a reply runs the last reading stands, so that counting never delays it. */
  read(
    conversation: Conversation,
    draft: Unsent,
    requestInputs: RequestInputs,
    isBusy: boolean,
    plan: Planner,
  ): MeterReading {
    const { last } = this;
    if (last && (isBusy || this.isPlanning)) return last.reading;
    const { attachments } = draft;
    // A paste that is far over the budget cannot be sent, and the panel counts it itself.
    const text =
      draft.text.length * LEAST_TOKENS_PER_BYTE >
      limitsFor(requestInputs.settings, requestInputs.model).budget
        ? ''
        : draft.text;
    const inputs = [
      conversation,
      conversation.entries.length,
      conversation.sources,
      attachments,
      JSON.stringify(requestInputs),
    ];
    if (last?.inputs.every((input, index) => input === inputs[index])) {
      const { tokens, tokensPerDenseByte = 1 } = last.reading.meter;
      const growth = ((utf8Length(text) - utf8Length(last.text)) * tokensPerDenseByte) / Math.max(tokens, 1);
      // A shorter draft may need no trim at all.
      if (last.step > DRAFT_STEP && growth >= 0 && growth <= last.step) return last.reading;
      if (!text === !last.text && Math.abs(growth) <= DRAFT_STEP) return last.reading;
    }
    const next = exchangeAfter(conversation, { text, attachments }, requestInputs);
    const rough = planRequest(conversation, next, requestInputs, undefined, DEFERRED);
    const step =
      rough.awaitsTrim && conversation.exchanges.length > LONG_HISTORY.exchanges
        ? LONG_HISTORY.draftStep
        : DRAFT_STEP;
    const readingOf = (planned: Plan): MeterReading => measure(conversation, text, requestInputs, planned);
    const now = (this.last = { inputs, text, reading: readingOf(rough), step });
    this.isPlanning = rough.awaitsTrim;
    if (rough.awaitsTrim) {
      void plan(next, requestInputs)
        .then((exact) => (now.reading = readingOf(exact)))
        .finally(() => ((this.isPlanning = false), this.changed()));
    }
    return now.reading;
  }
}

function measure(
  conversation: Conversation,
  text: string,
  requestInputs: RequestInputs,
  { budget, rates, assembly, setup, ...plan }: Plan,
): MeterReading {
  const last = conversation.exchanges.at(-1);
  const outcome = last?.rounds.at(-1)?.end?.outcome;
  const wasOverBudget = outcome?.kind === 'failed' && outcome.failure.kind === 'over-budget';
  // The panel adds the typed text itself, at each key.
  const typed = conversation.queue.length > 0 ? 0 : tokensIn(textSize(text), rates);
  const tokens = Math.round(Math.max(0, plan.tokens - typed));
  const pins = pinsOf(conversation);
  const pinTokens = tokensIn(totalSize(pins.map(messageSize)), rates);
  const opening = totalSize([setupSize(setup), ...projectPieces(requestInputs.project)]);
  const keptTokens = tokensIn(opening, rates) + pinTokens;
  return {
    meter: {
      tokens,
      budget,
      tokensPerByte: rates.plain,
      tokensPerDenseByte: rates.dense,
      estimated: plan.awaitsTrim || assembly.uncounted.bytes > 0,
      cacheShare: cacheShare(conversation),
      costs: costsOf(conversation, requestInputs),
    },
    tokensAfterRestart: Math.min(tokens, keptTokens + BRIEF_TOKENS),
    pinCount: pins.length,
    pinTokens,
    overflow:
      last && wasOverBudget
        ? planRequest(conversation, last, requestInputs, undefined, DEFERRED).overflow
        : undefined,
  };
}

function costsOf(conversation: Conversation, { settings }: RequestInputs): Status['meter']['costs'] {
  return {
    reply: costOf(conversation.exchanges.at(-1)?.rounds ?? [], settings.cache),
    conversation: conversationCost(conversation, settings.cache),
  };
}
