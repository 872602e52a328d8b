/** On a small budget the workspace's tools and then the tags give way, so that the user's rules have room. */
import type { Conversation } from '../conversation/conversation';
import { utf8Length } from '../text';
import type { RequestInputs } from './request-inputs';
import { earlierCount, serialiseSetup, type Setup, setupFor } from './setup';
import { ESTIMATE_MARGIN, setupSize, tokensIn } from '../model/tokens/size';
import { limitsFor } from '../model/tokens/limits';
import { ratesFor } from '../model/tokens/rates';

export interface FittedSetup {
  setup: Setup;
  dropsTools: boolean;
  dropsTags: boolean;
  /** It is this small only until the model has answered once. */
  isProvisional?: boolean;
}

/** The most of the budget that the setup takes. Rates drift, so what it gave up returns only well below that. */
const MOST_OF_BUDGET = { toStay: 0.6, toReturn: 0.55 };
/** Kept free in a model's first request, for the date and a short message. */
const FIRST_MESSAGE_BYTES = 200;

/** The fullest setup that leaves room. A reply that is using tools keeps the one that it has. */
export function fitSetup(conversation: Conversation, given: RequestInputs, isMidReply = false): FittedSetup {
  const inputs = { ...given, earlier: earlierCount(conversation, given) };
  const { settings, model, tools, memoryTools = tools, withoutTags } = inputs;
  const { budget, setBudget } = limitsFor(settings, model);
  const whole = { setup: setupFor(inputs), dropsTools: false, dropsTags: false };
  // It fits at any rate. The panel asks at each update, so the usual case is kept cheap.
  if (setupSize(whole.setup).bytes * 2 <= budget) return whole;

  const dropsTools = memoryTools.length < tools.length;
  const leanest = {
    setup: setupFor({ settings, tools: memoryTools, withoutTags: true }),
    dropsTools,
    dropsTags: !withoutTags,
  };
  const choices = [
    whole,
    { setup: setupFor({ ...inputs, tools: memoryTools }), dropsTools, dropsTags: false },
    leanest,
  ];
  const stored = conversation.setup && serialiseSetup(conversation.setup);
  const inUse = choices.findIndex(({ setup }) => serialiseSetup(setup) === stored);
  if (isMidReply && choices[inUse]) return choices[inUse];

  const rates = ratesFor(conversation, model.id);
  const fitting = choices.filter(({ setup }, index) => {
    const share = index < inUse ? MOST_OF_BUDGET.toReturn : MOST_OF_BUDGET.toStay;
    return tokensIn(setupSize(setup), rates) * ESTIMATE_MARGIN <= budget * share;
  });
  const [fullest = leanest] = fitting;
  // A model that has not answered yet may count a token for each byte. Cairn's own text must fit even then.
  const isSafe = ({ setup }: FittedSetup): boolean =>
    setupSize(setup).bytes - utf8Length(settings.instructions) + FIRST_MESSAGE_BYTES <= setBudget;
  if (isSafe(fullest) || hasAnswered(conversation, model.id)) return fullest;
  return { ...(fitting.find(isSafe) ?? leanest), isProvisional: true };
}

function hasAnswered({ exchanges }: Conversation, model: string): boolean {
  return exchanges.some(({ rounds, setAside = [] }) =>
    [...rounds, ...setAside].some(
      ({ start, end }) => start.model === model && start.bytes > 0 && end?.outcome.kind === 'done',
    ),
  );
}
