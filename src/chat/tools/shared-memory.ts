/** The history's tools for other agents. Such an agent is like a new conversation to which all the others are open. */
import { Conversation } from '../../core/conversation/conversation';
import { resultText } from '../../core/prompt/turns';
import { RECORDS_MARK } from '../../core/recall/shared';
import { maskSecrets } from '../../core/secrets/secrets';
import { LookUp, type LookUpNeeds } from '../memory/look-up';
import { READ_TURNS, RECALL, TIMELINE } from './history-tools';

const MAX_BYTES = 32_000;
const ASKER = 'another-agent';

const TOOLS = [
  {
    tool: RECALL,
    description:
      "Search this project's earlier conversations with any assistant, for what was decided, tried or explained. Gives the best passages verbatim, oldest first. Dates are YYYY-MM-DD.",
  },
  {
    tool: TIMELINE,
    description:
      "This project's conversations by day, newest first, with commits, tests, changed files and what is open. Dates are YYYY-MM-DD.",
  },
  {
    tool: READ_TURNS,
    description: 'Read whole turns of a conversation, by the id and the turn numbers that recall gave.',
  },
];

export const SHARED_TOOLS = TOOLS.map(({ tool: { definition }, description }) => ({
  name: definition.name,
  description,
  inputSchema: definition.input_schema,
}));

export async function answerOtherAgent(
  store: LookUpNeeds['store'],
  { name, input, now }: { name: string; input: Record<string, unknown>; now: number },
  signal: AbortSignal,
): Promise<{ text: string; isError: boolean }> {
  const conversation = new Conversation();
  const lookUp = new LookUp(ASKER, {
    store,
    access: { scope: 'workspace' },
    permission: { ask: () => Promise.resolve(), isGiven: true },
    system: { now: () => now },
    conversation: () => conversation,
    onProgress: () => undefined,
  });
  const tool = TOOLS.find((each) => each.tool.definition.name === name)?.tool;
  const answer = await tool?.answer({
    call: { type: 'tool_use', id: ASKER, name, input },
    maxBytes: MAX_BYTES,
    signal,
    lookUp,
  });
  if (!answer || answer.isError) return { text: answer?.text ?? 'There is no such tool.', isError: true };
  const text = resultText(conversation, { call: ASKER, ...answer }, answer.sources);
  // A secret that the user chose to send to one server is not for every agent.
  return { text: `${RECORDS_MARK}\n${maskSecrets(text)}`, isError: false };
}
