/** Which of a request's images the model cannot be sent. That depends on the model, so it is never stored. */
import type { Conversation } from '../conversation/conversation';
import type { Attachment } from '../conversation/entries';
import { type Exchange, isInContext } from '../conversation/exchange';
import type { ModelInfo } from '../model/api';

export type WhyWithheld = 'unsupported' | 'refused' | 'too-many';

export interface RequestImage {
  /** The message or the carried pin that holds it. */
  owner: string;
  image: Attachment;
}

/** Old images go in batches of this share of the limit, so that the cache survives most new ones. */
const BATCH_SHARE = 0.2;

/** Oldest first. `current` is the exchange that is being answered, and `cut` the number of trimmed ones. */
export function imagesInRequest(conversation: Conversation, cut: number, current?: Exchange): RequestImage[] {
  const earlier = [
    ...[...conversation.pinned].filter(({ turn, pinned }) => turn <= cut && pinned.user).sort(byTurn),
    ...conversation.exchanges.slice(cut, current && current.turn - 1),
  ];
  const history = [
    ...conversation.carried.values(),
    ...earlier.filter(isInContext).map(({ message }) => message),
  ];
  return [...(current?.message.alone ? [] : history), ...(current ? [current.message] : [])].flatMap(
    ({ id, attachments }) =>
      attachments.flatMap((image) => (image.kind === 'image' ? { owner: id, image } : [])),
  );
}

export function withheldImages(
  conversation: Conversation,
  cut: number,
  model: ModelInfo,
  current?: Exchange,
): Map<Attachment, WhyWithheld> {
  const { maxImages = Infinity, refusedImages = [] } = model;
  const withheld = new Map<Attachment, WhyWithheld>();
  if (model.images !== false && maxImages === Infinity && refusedImages.length === 0) return withheld;

  const taken: Attachment[] = [];
  for (const { owner, image } of imagesInRequest(conversation, cut, current)) {
    if (model.images === false) withheld.set(image, 'unsupported');
    else if (refusedImages.includes(owner)) withheld.set(image, 'refused');
    else taken.push(image);
  }
  if (taken.length <= maxImages) return withheld;
  const batch = Math.max(1, Math.floor(maxImages * BATCH_SHARE));
  const dropped = Math.ceil((taken.length - maxImages) / batch) * batch;
  for (const image of taken.slice(0, dropped)) withheld.set(image, 'too-many');
  return withheld;
}

function byTurn(one: Exchange, other: Exchange): number {
  return one.turn - other.turn;
}
