/**
 * What one server and model have turned out not to take. It is kept in memory only, so a refusal never
 * holds for another model, and the user can always have it tried again.
 */
import type { ModelInfo } from '../../core/model/api';

export type Refusable = 'cache' | 'tools' | 'images' | 'effort' | 'tags';

export class Refusals {
  readonly features = new Set<Refusable>();
  /** The messages and carried pins whose images were refused. */
  readonly images = new Set<string>();
  maxImages: number | undefined;
  maxOutput: number | undefined;

  /** The model as its refusals have shown it to be. */
  limit(model: ModelInfo): ModelInfo {
    return {
      ...model,
      ...(this.features.has('images') && { images: false }),
      ...(this.features.has('tools') && { tools: false }),
      ...(this.features.has('effort') && { efforts: [] }),
      ...(this.maxOutput !== undefined && { maxOutput: this.maxOutput }),
      ...(this.images.size > 0 && { refusedImages: [...this.images] }),
      ...(this.maxImages !== undefined && { maxImages: this.maxImages }),
    };
  }

  forget(): void {
    this.features.clear();
    this.images.clear();
    this.maxImages = this.maxOutput = undefined;
  }
}
