/** The tools with which the model looks up what it is not sent. */
import * as v from 'valibot';
import { line } from '../../core/model/tool-input';
import type { DateRange } from '../../history/history';
import { defineTool, type HistoryRun } from './tool';

const NO_WORDS = 'must be words to look for.';
const NOT_A_TURN = 'must be the number of a turn.';
const turn = v.pipe(v.number(NOT_A_TURN), v.integer(NOT_A_TURN), v.minValue(0, NOT_A_TURN));
const NOT_A_DATE = 'must be a date, as YYYY-MM-DD.';
const date = v.optional(v.pipe(v.string(NOT_A_DATE), v.regex(/^\d{4}-\d\d-\d\d$|^$/, NOT_A_DATE)));
const wording = { did: 'looked up earlier turns' };

/** Models often count back from today, and such a range would hold no day. */
function rangeOf({ from, to }: DateRange): DateRange {
  return from && to && to < from ? { from: to, to: from } : { from, to: to || undefined };
}

export const RECALL = defineTool({
  name: 'recall',
  description:
    'Find what was said or decided about a subject, in earlier conversations and the turns left out of this one. Gives the best passages verbatim, oldest first. Give dates (YYYY-MM-DD) only if the user names a time.',
  input: {
    query: v.pipe(
      v.string(NO_WORDS),
      v.regex(/\S/, NO_WORDS),
      v.description('Keywords. Separate other phrasings with |'),
    ),
    from: date,
    to: date,
  },
  reads: 'history',
  wording,
  answer: (input, run: HistoryRun) => run.lookUp.recall({ ...input, ...rangeOf(input) }, run),
});

export const READ_TURNS = defineTool({
  name: 'read_turns',
  description:
    'Only after recall: read the whole turns that it pointed to, by number. Omit conversation for this one.',
  input: {
    conversation: v.optional(v.string('must be an id that recall gave.')),
    from: turn,
    to: v.optional(turn),
  },
  reads: 'history',
  wording,
  answer: ({ conversation: id = '', from, to = from }, run: HistoryRun) =>
    run.lookUp.readTurns({ id, from, to }, run),
});

export const TIMELINE = defineTool({
  name: 'timeline',
  description:
    'What the user worked on, day by day (yesterday, last week): conversations, commits, tests, changed files and what is open. Dates are YYYY-MM-DD; omit them for the latest days.',
  input: { from: date, to: date, path: v.optional(line(1000)) },
  reads: 'history',
  wording: { did: 'looked at the timeline' },
  answer: ({ path, ...dates }, run: HistoryRun) =>
    run.lookUp.timeline({ ...rangeOf(dates), path: path?.replace(/^\.?\/|\/$|^\.$/g, '') }, run),
});
