/** The checks that a message passes before it is stored or sent. */
import { limitsFor } from '../../core/model/tokens/limits';
import { additionsOf } from '../../core/prompt/additions';
import { explainOverflow, fixedSize } from '../../core/prompt/overflow';
import { hasBegun, nextExchange } from '../../core/trim/plan';
import type { RequestInputs } from '../../core/prompt/request-inputs';
import { ratesFor } from '../../core/model/tokens/rates';
import { fitSetup } from '../../core/prompt/fit-setup';
import { ESTIMATE_MARGIN, tokensIn } from '../../core/model/tokens/size';
import type { Conversation } from '../../core/conversation/conversation';
import type { EntryOf } from '../../core/conversation/entries';
import { findSecrets, maskSecrets } from '../../core/secrets/secrets';
import type { Editor } from '../ports/editor';

export type Outgoing = Pick<EntryOf<'message'>, 'text' | 'attachments' | 'alone'>;

/** The API takes 32 MB a request, and earlier images are sent again with every turn. */
const MOST_IMAGES = 10;

/** Why the message cannot be sent at all, if it cannot. */
export function whyNotSendable(
  message: Outgoing,
  conversation: Conversation,
  requestInputs: RequestInputs,
): string | undefined {
  const { settings, model, today } = requestInputs;
  const images = message.attachments.filter(({ kind }) => kind === 'image').length;
  if (images > 0 && model.images === false) {
    return `${model.name ?? model.id} cannot read images. Remove the image, or choose another model.`;
  }
  if (images > MOST_IMAGES)
    return `A message takes at most ${MOST_IMAGES} images, and this one has ${images}.`;

  const fixed = {
    conversation,
    exchange: nextExchange(conversation, message, today),
    additions: additionsOf(conversation, requestInputs),
    setup: fitSetup(conversation, requestInputs).setup,
    project:
      conversation.project ??
      (requestInputs.project && hasBegun(conversation) ? undefined : requestInputs.project),
  };
  const rates = ratesFor(conversation, model.id);
  const limits = limitsFor(settings, model);
  const tokens = tokensIn(fixedSize(fixed), rates) * ESTIMATE_MARGIN;
  return tokens > limits.budget ? explainOverflow(fixed, limits, rates) : undefined;
}

/** The message as the user wants it sent, or undefined if they would rather not. */
export async function askAboutSecrets(
  message: Outgoing,
  editor: Pick<Editor, 'askAboutSecrets'>,
  name = 'the message',
): Promise<Outgoing | undefined> {
  const texts = [
    { name, text: message.text, masked: undefined },
    ...message.attachments.filter((attachment) => attachment.kind === 'text'),
  ];
  const places = texts.flatMap(({ name, text, masked }) => {
    const found = findSecrets(text).map(({ kind, line }) => `Line ${line} of ${name}: ${kind}`);
    return found.length === 0 && masked ? `${name}: a secret, going by the rest of its file` : found;
  });
  const choice = places.length === 0 ? 'send' : await editor.askAboutSecrets(places);
  if (!choice) return undefined;
  const attachments = message.attachments.map((each) => {
    if (each.kind !== 'text') return each;
    const { masked = each.text, ...rest } = each;
    return choice === 'mask' ? { ...rest, text: maskSecrets(masked) } : rest;
  });
  return { ...message, text: choice === 'mask' ? maskSecrets(message.text) : message.text, attachments };
}
