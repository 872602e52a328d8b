/** What a trim and a `recall` cost as a conversation grows, beside the cost of parsing its journal. */
import { Conversation } from '../../../src/core/conversation/conversation.ts';
import { cutTo, historyOf, quarterOf } from './policies.mjs';
import { recalled, trimByRecency } from './recall.mjs';

const RUNS = 9;
/** About what a trim at the default budget has to fill. */
const ROOM_BYTES = 400_000;
/** These words are all over the filler, which is the costly case. */
const QUERY = 'why is the parser cache slow';

/** The median processor time of `work` in milliseconds. `prepare` makes its argument, untimed. */
function median(work, prepare = () => undefined) {
  const times = Array.from({ length: RUNS }, () => {
    const argument = prepare();
    const before = process.cpuUsage();
    work(argument);
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000;
  });
  return times.sort((a, b) => a - b)[Math.floor(RUNS / 2)];
}

export function measureCost(pairs) {
  const history = historyOf(pairs);
  trimByRecency(history, quarterOf(history.conversation));
  const journal = history.entries.map((entry) => JSON.stringify(entry)).join('\n');
  const parse = () => journal.split('\n').map((line) => JSON.parse(line));
  const fresh = () => new Conversation(parse());
  return {
    parse: median(parse),
    trim: median((conversation) => cutTo(conversation, ROOM_BYTES, 'importance'), fresh),
    recall: median((conversation) => recalled(conversation, QUERY), fresh),
  };
}
