/** The size of the next request, and what a restart would make of it. Made again only when it can differ. */
import { messageSize, pinsOf } from '../../core/prompt/pins';
import { planRequest } from '../../core/trim/plan';
import type { RequestInputs } from '../../core/prompt/request-inputs';
import { projectPieces } from '../../core/prompt/preamble';
import { setupSize, textSize, tokensIn, totalSize } from '../../core/model/tokens/size';
import { conversationCost, costOf } from '../../core/model/tokens/cost';
import { cacheShare } from '../../core/model/tokens/usage';
import type { Conversation } from '../../core/conversation/conversation';
import { utf8Length } from '../../core/text';
import type { Status } from '../../protocol/view';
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
const DEFERRED = { kind: 'deferred' } as const;

type Unsent = Pick<Outgoing, 'text' | 'attachments'>;

export class Meter {
  private last: { inputs: unknown[]; text: string; reading: MeterReading } | undefined;

  /** While a reply runs the last reading stands, so that counting never delays it. */
  read(
    conversation: Conversation,
    draft: Unsent,
    requestInputs: RequestInputs,
    isBusy: boolean,
  ): MeterReading {
    const { last } = this;
    if (last && isBusy) return last.reading;
    const { text, attachments } = draft;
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
      if (!text === !last.text && Math.abs(growth) <= DRAFT_STEP) return last.reading;
    }
    this.last = { inputs, text, reading: measure(conversation, { text, attachments }, requestInputs) };
    return this.last.reading;
  }
}

function measure(conversation: Conversation, draft: Unsent, requestInputs: RequestInputs): MeterReading {
  const last = conversation.exchanges.at(-1);
  const outcome = last?.rounds.at(-1)?.end?.outcome;
  const wasOverBudget = outcome?.kind === 'failed' && outcome.failure.kind === 'over-budget';
  const next = exchangeAfter(conversation, draft, requestInputs);
  const { budget, rates, assembly, setup, ...plan } = planRequest(
    conversation,
    next,
    requestInputs,
    undefined,
    DEFERRED,
  );
  // The panel adds the typed text itself, at each key.
  const typed = conversation.queue.length > 0 ? 0 : tokensIn(textSize(draft.text), rates);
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
