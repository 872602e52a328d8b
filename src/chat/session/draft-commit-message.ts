/** Asks the model for a commit message. It reads the conversation, and leaves no trace in it. */
import { commitMessageIn, commitMessageRequest } from '../../core/prompt/commit-message';
import { nextExchange } from '../../core/trim/plan';
import { causeOf } from '../models/failure-wording';
import type { Workspace } from '../ports/workspace';
import type { Session } from './session';

/** Undefined once `signal` has aborted. */
export async function draftCommitMessage(
  session: Session,
  repository: { root: string; log: string[] },
  workspace: Pick<Workspace, 'stagedChanges'>,
  signal: AbortSignal,
): Promise<{ message: string } | { problem: string } | undefined> {
  const { inputs } = session;
  const requestInputs = await inputs.refresh(signal);
  const server = await inputs.server();
  const staged = await workspace.stagedChanges(repository.root, inputs.attachmentMaxBytes);
  if ('refusal' in staged) return { problem: staged.refusal };
  if (!server) return { problem: causeOf({ kind: 'not-connected', detail: '' }) };

  await session.stored.refresh();
  const { conversation } = session;
  const question = nextExchange(
    conversation,
    commitMessageRequest(staged, repository.log),
    requestInputs.today,
  );
  const plan = await session.plan(question, requestInputs);
  if (plan.overflow) return { problem: plan.overflow };
  const { outcome, blocks } = await server.stream(plan.request, () => undefined, signal);
  if (outcome.kind === 'stopped') return undefined;
  if (outcome.kind === 'failed') return { problem: causeOf(outcome.failure) };
  const message = commitMessageIn(blocks.map((block) => (block.type === 'text' ? block.text : '')).join(''));
  return outcome.stop === 'end_turn' && message
    ? { message }
    : { problem: 'The model did not finish a commit message. Try again.' };
}
