/** Carries out the remedies for one reply's failed requests, and remembers what has been tried. */
import type { Exchange } from '../../core/conversation/exchange';
import type { Failure } from '../../core/failure';
import { imagesInRequest } from '../../core/prompt/images';
import type { Plan } from '../../core/trim/plan';
import type { TrimDemand } from '../../core/trim/trim';
import { causeOf } from '../models/failure-wording';
import type { Refusals } from '../models/refusals';
import type { Recorder } from '../recording/recorder';
import { MOST_RETRIES, remedyFor } from './remedies';
import type { Waiting } from './waiting';

export class Recovery {
  /** Those of the round that is being tried. */
  private failures: Failure[] = [];
  private demand: TrimDemand | undefined;
  /** Images that were left out to find the one that the server refuses. */
  private readonly suspects: { refusals: Refusals; owner: string }[] = [];

  constructor(
    private readonly recorder: Recorder,
    private readonly waiting: Waiting,
    private readonly pause: (ms: number) => Promise<void>,
  ) {}

  /** Gives whether the request is worth sending again. `refusals` are those of the model that failed. */
  async mend(failure: Failure, exchange: Exchange, plan: Plan, refusals: Refusals): Promise<boolean> {
    const { conversation } = this.recorder;
    const images = imagesInRequest(conversation, conversation.cutOf(plan.cut), exchange).filter(
      ({ image }) => !plan.assembly.withheldImages.has(image),
    );
    const remedy = remedyFor(failure, this.failures, images, plan.request.maxOutput);
    this.failures.push(failure);
    switch (remedy.kind) {
      case 'give-up':
        return false;
      case 'record':
        await this.recorder.record(remedy.entry);
        return true;
      case 'do-without':
        refusals.features.add(remedy.feature);
        return true;
      case 'limit-images':
        refusals.maxImages = remedy.most;
        return true;
      case 'limit-output':
        refusals.maxOutput = remedy.most;
        return true;
      case 'suspect-images':
        refusals.images.add(remedy.owner);
        this.suspects.push({ refusals, owner: remedy.owner });
        return true;
      case 'trim':
        this.demand = { cause: 'server', limit: remedy.limit };
        return true;
      case 'wait':
        this.waiting.forRetry(causeOf(failure), `${remedy.retry} of ${MOST_RETRIES}`, remedy.ms);
        await this.pause(remedy.ms);
        return true;
    }
  }

  /** The trim that the last failure calls for. It is given once. */
  takeTrimDemand(): TrimDemand | undefined {
    const { demand } = this;
    this.demand = undefined;
    return demand;
  }

  /** A request went through, so the next round has all its retries. */
  roundEnded(): void {
    this.failures = [];
  }

  /** Only the last suspect is known to be at fault, and only if the reply then went through. */
  replyEnded(isDone: boolean): void {
    for (const { refusals, owner } of isDone ? this.suspects.slice(0, -1) : this.suspects)
      refusals.images.delete(owner);
  }
}
