/** Says what a run of tool calls did, such as "Read 4 files, searched twice". */
import { plural } from '../../core/text';

interface Call {
  name: string;
  subject: string;
  isError: boolean;
}

const times = (count: number): string => (count === 1 ? '' : count === 2 ? ' twice' : ` ${count} times`);
const recalled = (): string => 'looked up earlier turns';

const WORDING = new Map<string, (calls: Call[]) => string>([
  ['read_file', (calls) => `read ${plural(new Set(calls.map(({ subject }) => subject)).size, 'file')}`],
  ['search_workspace', ({ length }) => `searched${times(length)}`],
  ['list_files', () => 'listed files'],
  ['recall', recalled],
  ['read_turns', recalled],
  ['propose_edit', ({ length }) => `proposed ${plural(length, 'edit')}`],
]);

export function describeSteps(calls: Call[]): string {
  const done = calls.filter(({ isError }) => !isError);
  const others = done.filter(({ name }) => !WORDING.has(name));
  const failed = calls.length - done.length;
  const phrases = [...new Set(done.map(({ name }) => name))].flatMap(
    (name) => WORDING.get(name)?.(done.filter((call) => call.name === name)) ?? [],
  );
  if (others.length > 0) phrases.push(`made ${plural(others.length, 'tool call')}`);
  if (failed > 0) phrases.push(`${plural(failed, done.length > 0 ? 'other call' : 'call')} failed`);
  const text = [...new Set(phrases)].join(', ') || 'thinking';
  return text.charAt(0).toUpperCase() + text.slice(1);
}
