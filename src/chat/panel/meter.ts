/** The size of the next request, and what a restart would make of it. Made again only when it can differ. */
import { bytesOfMessage, pinsOf } from '../../core/context/pins';
import { type Circumstances, planRequest } from '../../core/context/plan';
import { projectPieces } from '../../core/context/preamble';
import { setupBytes } from '../../core/context/setup';
import { cacheShare, estimatedCost } from '../../core/context/usage';
import type { Conversation } from '../../core/conversation/conversation';
import type { Attachment } from '../../core/conversation/entries';
import type { Status } from '../../protocol/view';
import { planNext } from '../steering';

/** A typical brief. */
const BRIEF_TOKENS = 600;

export interface Reading {
  meter: Status['meter'];
  /** Of the first request after a restart with a handoff. */
  tokensAfterRestart: number;
  pinCount: number;
  pinTokens: number;
  /** Why the last message does not fit. It quotes a pin, so it is worked out anew and never stored. */
  overflow?: string;
}

export class Meter {
  private last: { inputs: unknown[]; reading: Reading } | undefined;

  /** While a reply runs the last reading stands, so that counting never delays it. */
  read(
    conversation: Conversation,
    attachments: Attachment[],
    circumstances: Circumstances,
    isBusy: boolean,
  ): Reading {
    const inputs = [conversation, conversation.entries.length, attachments, JSON.stringify(circumstances)];
    if (this.last && (isBusy || this.last.inputs.every((input, index) => input === inputs[index])))
      return this.last.reading;
    this.last = { inputs, reading: measure(conversation, attachments, circumstances) };
    return this.last.reading;
  }
}

function measure(
  conversation: Conversation,
  attachments: Attachment[],
  circumstances: Circumstances,
): Reading {
  // A pending trim comes to about the same size under either policy, and this one reads no old text.
  const quick = {
    ...circumstances,
    settings: { ...circumstances.settings, 'context.policy': 'recent' as const },
  };
  const last = conversation.exchanges.at(-1);
  const outcome = last?.rounds.at(-1)?.end?.outcome;
  const wasOverBudget = outcome?.kind === 'failed' && outcome.failure.kind === 'over-budget';
  const { tokens, budget, tokensPerByte, assembly, setup } = planNext(
    conversation,
    { text: '', attachments },
    quick,
  );
  const pins = pinsOf(conversation);
  const pinTokens = pins.reduce((sum, pin) => sum + bytesOfMessage(pin), 0) * tokensPerByte;
  const openingBytes = projectPieces(circumstances.project).reduce(
    (sum, { bytes }) => sum + bytes,
    setupBytes(setup),
  );
  const keptTokens = openingBytes * tokensPerByte + pinTokens;
  return {
    meter: {
      tokens,
      budget,
      tokensPerByte,
      estimated: assembly.uncountedBytes > 0,
      cacheShare: cacheShare(conversation),
      cost: estimatedCost(conversation, circumstances.settings.cache),
    },
    tokensAfterRestart: Math.min(tokens, keptTokens + BRIEF_TOKENS),
    pinCount: pins.length,
    pinTokens,
    overflow: last && wasOverBudget ? planRequest(conversation, last, quick).overflow : undefined,
  };
}
