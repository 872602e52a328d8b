/** The tools with which the model looks up what it is not sent. */
import * as v from 'valibot';
import { defineTool } from './tool';

const NO_WORDS = 'must be words to look for.';
const NOT_A_TURN = 'must be the number of a turn.';
const turn = v.pipe(v.number(NOT_A_TURN), v.integer(NOT_A_TURN), v.minValue(0, NOT_A_TURN));
const wording = { did: 'looked up earlier turns' };

export const RECALL = defineTool({
  name: 'recall',
  description:
    'Search the turns left out of this conversation, and earlier conversations that are open to it. Gives the best passages verbatim, oldest first.',
  input: {
    query: v.pipe(
      v.string(NO_WORDS),
      v.regex(/\S/, NO_WORDS),
      v.description('Keywords. Separate other phrasings with |'),
    ),
  },
  reads: 'history',
  wording,
  answer: ({ query }, { lookUp, conversation, maxBytes, signal }) =>
    lookUp.recallFor(conversation, query, maxBytes, signal),
});

export const READ_TURNS = defineTool({
  name: 'read_turns',
  description: 'Read whole turns that recall pointed to. Omit conversation for this one.',
  input: {
    conversation: v.optional(v.string('must be an id that recall gave.')),
    from: turn,
    to: v.optional(turn),
  },
  reads: 'history',
  wording,
  answer: ({ conversation: id = '', from, to = from }, { lookUp, conversation, maxBytes, signal }) =>
    lookUp.readTurns(conversation, { id, from, to }, maxBytes, signal),
});
