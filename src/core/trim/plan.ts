/** The one function that builds a request. Sending, the meter and Show Context all call it. */
import { Conversation } from '../conversation/conversation';
import type { EntryOf, Unstamped } from '../conversation/entries';
import { awaitsTools, type Exchange, newExchange } from '../conversation/exchange';
import type { RequestInputs } from '../prompt/request-inputs';
import { untoldReports } from '../prompt/edit-report';
import type { Prompt } from '../model/api';
import { additionsOf } from '../prompt/additions';
import { assemble, type Assembly, type PromptParts, tokensOf } from '../prompt/assemble';
import { fitSetup } from '../prompt/fit-setup';
import { limitsFor } from '../model/tokens/limits';
import { explainOverflow } from '../prompt/overflow';
import type { Cut, Project } from '../prompt/preamble';
import { ratesFor } from '../model/tokens/rates';
import { promptFrom } from '../prompt/request';
import { earlierCount, serialiseSetup, type Setup } from '../prompt/setup';
import { ESTIMATE_MARGIN, type Rates } from '../model/tokens/size';
import { isLongerThan, QUICK_TO_PLAN } from './long';
import { decideTrim, type TrimDecision, type TrimDemand } from './trim';

/** As a multiple of the budget. */
const FAR_OVER_BUDGET = 2;

export interface Plan {
  /** What must be recorded for the conversation to give this request again: a setup, a trim. */
  entries: Unstamped<EntryOf<'setup' | 'project' | 'trim'>>[];
  request: Prompt;
  setup: Setup;
  assembly: Assembly;
  cut: Cut | undefined;
  tokens: number;
  rates: Rates;
  budget: number;
  /** Why the request cannot be brought within the budget. It must then not be sent. */
  overflow?: string;
  decision: TrimDecision;
  /** Its trim was deferred, so `tokens` is an estimate and it must not be sent. */
  awaitsTrim: boolean;
}

/** `given` is the trim as it was decided elsewhere. A `deferred` one leaves a long conversation's trim open. */
export function planRequest(
  conversation: Conversation,
  exchange: Exchange,
  requestInputs: RequestInputs,
  demand?: TrimDemand,
  given?: TrimDecision,
): Plan {
  const { settings, model } = requestInputs;
  const entries: Plan['entries'] = [];
  const { setup } = fitSetup(conversation, requestInputs, exchange.rounds.some(awaitsTools));
  if (!conversation.setup || serialiseSetup(conversation.setup) !== serialiseSetup(setup)) {
    const earlier = earlierCount(conversation, requestInputs);
    entries.push({ type: 'setup', ...setup, ...(earlier !== undefined && { earlier }) });
  }
  const newProject = changeOfProject(conversation, exchange, requestInputs);
  if (newProject) entries.push({ type: 'project', ...newProject });

  const project = newProject ?? conversation.project;
  const rates = ratesFor(conversation, model.id);
  const limits = limitsFor(settings, model);
  const { trim: cut, thinkingEra } = conversation;
  const additions = additionsOf(conversation, requestInputs);
  let promptParts: PromptParts = {
    conversation,
    exchange,
    setup,
    project,
    additions,
    cut,
    thinkingEra,
    model,
  };
  const mayDefer = given?.kind === 'deferred';
  const mostCharacters = Math.max(QUICK_TO_PLAN, (FAR_OVER_BUDGET * limits.budget) / rates.plain);
  const isFarOver =
    given !== undefined &&
    given.kind !== 'none' &&
    !exchange.message.alone &&
    isLongerThan(conversation, mostCharacters, conversation.cutOf(cut));
  // Even putting such a request together takes too long, so it is left empty until its trim is known.
  let assembly = assemble(isFarOver ? { ...promptParts, conversation: new Conversation() } : promptParts);
  const decision =
    given && (isFarOver || !mayDefer)
      ? given
      : decideTrim({ promptParts, assembly, requestInputs, rates, demand, mayDefer });
  if (decision.kind === 'trim') {
    promptParts = { ...promptParts, cut: decision.entry, thinkingEra: thinkingEra + 1 };
    assembly = assemble(promptParts);
    entries.push({ ...decision.entry, tokensAfter: Math.round(tokensOf(assembly, rates)) });
  }
  const awaitsTrim = decision.kind === 'deferred';
  const tokens = tokensOf(assembly, rates);
  const isEstimate = awaitsTrim && (isFarOver || tokens * ESTIMATE_MARGIN > limits.budget);
  return {
    decision,
    awaitsTrim,
    entries,
    request: promptFrom(setup, assembly.pieces, settings, model),
    setup,
    assembly,
    cut: promptParts.cut,
    tokens: Math.round(isEstimate ? limits.budget * settings['context.trimTo'] : tokens),
    rates,
    budget: limits.budget,
    overflow: decision.kind === 'impossible' ? explainOverflow(promptParts, limits, rates) : undefined,
  };
}

/** The exchange that `message` would begin if it were sent now. */
export function nextExchange(
  conversation: Conversation,
  message: Pick<EntryOf<'message'>, 'text' | 'attachments' | 'alone'> & { id?: string; at?: number },
  today: string,
): Exchange {
  const applied = message.alone
    ? []
    : [...conversation.untoldApplied].map(([id, where]) => ({ message: id, where }));
  const edits = message.alone ? [] : untoldReports(conversation);
  const entry: EntryOf<'message'> = { type: 'message', id: '', at: 0, ...message };
  return newExchange(
    entry,
    { date: today, applied, ...(edits.length > 0 && { edits }) },
    conversation.exchanges.length + 1,
  );
}

/** Whether a request has carried this conversation to a model. Until then it can take in project instructions. */
export function hasBegun({ exchanges }: Conversation): boolean {
  return exchanges.some(
    ({ message, rounds, setAside = [] }) =>
      !message.alone && [...rounds, ...setAside].some(({ start }) => start.bytes > 0),
  );
}

/** The instructions are taken at the start of a conversation. Later changes are only offered. */
function changeOfProject(
  conversation: Conversation,
  exchange: Exchange,
  requestInputs: RequestInputs,
): Project | undefined {
  const { project } = conversation;
  if (!requestInputs.mayUseProject)
    return project?.text ? { name: project.name, text: '', cut: false } : undefined;
  if (project || !requestInputs.project || exchange.message.alone) return undefined;
  return hasBegun(conversation) ? undefined : requestInputs.project;
}
