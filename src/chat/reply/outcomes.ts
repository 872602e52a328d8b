/** What the end of a round says, to the chat and to the log. */
import { type Plan } from '../../core/trim/plan';
import type { Outcome } from '../../core/conversation/entries';
import { awaitsTools, type Exchange, receivedText } from '../../core/conversation/exchange';
import { TAG_INSTRUCTION } from '../../core/conversation/tags';
import { claudeModel } from '../../core/model/claude-models';
import { formatCount } from '../../core/text';
import type { ServerReply } from '../ports/model-server';

/** A small model may answer the instruction about tags in place of the user: with nothing, or a tag, often misspelt. */
export function isLostInTags({ rounds }: Exchange, { request }: Plan): boolean {
  const outcome = rounds.at(-1)?.end?.outcome;
  const isAsked = request.system.includes(TAG_INSTRUCTION) && !claudeModel(request.model);
  if (!isAsked || rounds.some(awaitsTools) || outcome?.kind !== 'done' || outcome.stop !== 'end_turn')
    return false;
  return receivedText(rounds.slice(-1))
    .split('\n')
    .every((line) => /^\s*(<\/?cai\w*>|$)/i.test(line));
}

/** A reply that was cut off says so if the limit was not the user's, since raising that would not help. */
export function withOutputLimit(outcome: Outcome, asked: number, setting: number): Outcome {
  const isCutOff = outcome.kind === 'done' && outcome.stop === 'max_tokens';
  return isCutOff && asked < setting ? { ...outcome, detail: `${formatCount(asked)} tokens` } : outcome;
}

export function summarise({ outcome, requestId }: ServerReply): string {
  const request = `Request ${requestId ?? 'without an id'}`;
  if (outcome.kind !== 'failed') return `${request} ${outcome.kind}`;
  const { kind, status } = outcome.failure;
  return `${request} failed (${kind}${status ? `, status ${status}` : ''})`;
}
