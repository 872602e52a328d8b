/** What the panel says of the model: what it lacks, what it has refused, and when its window is in doubt. */
import type { Conversation } from '../../core/conversation/conversation';
import { targetId, UNKNOWN_SERVER } from '../../core/endpoint';
import { fitSetup } from '../../core/prompt/fit-setup';
import { limitsFor } from '../../core/model/tokens/limits';
import { undercountedRounds } from '../../core/model/tokens/undercount';
import { inputTokens } from '../../core/model/tokens/usage';
import { formatCount, plural } from '../../core/text';
import type { Notice } from '../../protocol/view';
import type { RequestInputsReader } from './request-inputs';

/** A notice whose id begins with this states a lasting fact, and so is dismissed for good. */
export const LASTING = 'model ';

const SET_WINDOW = { action: 'setWindow', label: 'Set Window Size' } as const;

export function modelNotices(conversation: Conversation, inputs: RequestInputsReader): Notice[] {
  return [
    unknownServerNotice(inputs),
    undercountNotice(conversation, inputs) ?? windowNotice(inputs),
    refusalNotice(conversation, inputs),
    toolsNotice(inputs),
    smallBudgetNotice(conversation, inputs),
    effortNotice(inputs),
  ].filter((notice) => notice !== undefined);
}

function unknownServerNotice({ target }: RequestInputsReader): Notice | undefined {
  if (target.endpoint !== UNKNOWN_SERVER) return undefined;
  const text = `This conversation was held with ${target.model}, on a server that is not connected. Connect to it, or select a model to send the conversation to.`;
  const buttons: Notice['buttons'] = [
    { action: 'selectModel', label: 'Select Model' },
    { action: 'connect', label: 'Connect' },
  ];
  return { ...notice('unknown server', text, ...buttons), dismissible: false };
}

function windowNotice(inputs: RequestInputsReader): Notice | undefined {
  const { model, modelIsDescribed, settings } = inputs.current();
  if (!modelIsDescribed || model.window || settings['context.window']) return undefined;
  const text = `How large is the context window of ${model.id}? The server does not say, and may silently cut a longer request.`;
  return notice(`${LASTING}window ${targetId(inputs.target)}`, text, SET_WINDOW);
}

function undercountNotice(conversation: Conversation, inputs: RequestInputsReader): Notice | undefined {
  const { model } = inputs.current();
  const last = conversation.billed.at(-1);
  if (!last?.end?.usage || last.start.model !== model.id || last.start.server !== model.server)
    return undefined;
  const expected = undercountedRounds(conversation).get(last);
  // With a window smaller than that request, the next one is trimmed.
  if (!expected || (model.window ?? Infinity) < expected) return undefined;
  const text = `The server counted only ${formatCount(inputTokens(last.end.usage))} tokens of the last request, and Cairn sent about ${formatCount(expected)}. It may be dropping old messages silently. Give its window, and Cairn will trim and keep what matters.`;
  return { ...notice(`undercount ${targetId(inputs.target)}`, text, SET_WINDOW), severity: 'warning' };
}

function refusalNotice(
  conversation: Conversation,
  { refusals, target }: RequestInputsReader,
): Notice | undefined {
  const { features, images, maxImages } = refusals;
  const losses = [
    features.has('tools') &&
      'refused the tools, so it cannot read the workspace. Cairn looks up earlier turns for it',
    features.has('images') && 'refused images, so it is sent none',
    features.has('effort') && 'refused cairn.effort, so it works at its own level',
    [...images].some((id) => conversation.entry(id)) && 'refused an image, which is no longer sent to it',
    maxImages !== undefined && `takes at most ${plural(maxImages, 'image')}, so the oldest are left out`,
  ].filter((loss) => loss !== false);
  if (losses.length === 0) return undefined;
  const text = `${target.model} ${losses.join('. It ')}.`;
  return notice(`refusal ${targetId(target)} ${text}`, text, {
    action: 'forgetRefusals',
    label: 'Offer Them Again',
  });
}

function toolsNotice({ description, target }: RequestInputsReader): Notice | undefined {
  if (description?.tools !== false) return undefined;
  const text = `${target.model} has no tools, so it cannot read the workspace or propose edits. Cairn looks up earlier turns for it.`;
  return notice(`${LASTING}tools ${targetId(target)}`, text);
}

function smallBudgetNotice(conversation: Conversation, inputs: RequestInputsReader): Notice | undefined {
  const requestInputs = inputs.current();
  const { dropsTools, dropsTags, isProvisional } = fitSetup(conversation, requestInputs);
  const losses = [
    dropsTools && 'read the workspace',
    dropsTools && 'propose edits',
    dropsTags && 'suggest titles and restarts',
  ].filter((loss) => loss !== false);
  const last = losses.pop();
  if (!last) return undefined;
  const { budget, setBudget } = limitsFor(requestInputs.settings, requestInputs.model);
  const lost = losses.length > 0 ? `${losses.join(', ')} or ${last}` : last;
  const wayOut = budget < setBudget ? 'A larger window' : 'A larger cairn.context.maxTokens';
  const text = `With only ${formatCount(budget)} tokens for a request, the model cannot ${lost}${isProvisional ? ' in its first reply' : ''}. ${wayOut} brings that back.`;
  return notice(`small budget ${text}`, text);
}

function effortNotice({ description, target, settings }: RequestInputsReader): Notice | undefined {
  const { effort } = settings();
  if (effort === 'default' || (description?.efforts?.includes(effort) ?? true)) return undefined;
  const text = `${target.model} has no effort level "${effort}", so cairn.effort is not sent to it.`;
  return notice(`${LASTING}effort ${effort} ${targetId(target)}`, text);
}

function notice(id: string, text: string, ...buttons: Notice['buttons']): Notice {
  return { id, text, severity: 'info', buttons, dismissible: true };
}
