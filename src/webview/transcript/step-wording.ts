/** Says what a run of tool calls did, such as "Read 4 files, searched twice". */
import { plural } from '../../core/text';
import type { StepWording } from '../../protocol/view';

interface Call {
  wording?: StepWording;
  subject: string;
  isError: boolean;
}

export function describeSteps(calls: Call[]): string {
  const done = calls.filter(({ isError }) => !isError);
  const others = done.filter(({ wording }) => !wording);
  const failed = calls.length - done.length;
  const wordings = new Map(done.flatMap(({ wording }) => (wording ? [[wording.did, wording]] : [])));
  const phrases = [...wordings.values()].map((wording) =>
    phraseFor(
      wording,
      done.filter((call) => call.wording?.did === wording.did),
    ),
  );
  if (others.length > 0) phrases.push(`made ${plural(others.length, 'tool call')}`);
  // A miss that the model has worked around is no news. It shows when the line is unfolded.
  if (failed > 0 && calls.at(-1)?.isError) phrases.push(`${plural(failed, 'attempt')} gave no result`);
  const text = phrases.join(', ') || 'thinking';
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function phraseFor({ did, counts }: StepWording, calls: Call[]): string {
  const count = counts === 'file' ? new Set(calls.map(({ subject }) => subject)).size : calls.length;
  if (!counts || (counts === 'time' && count === 1)) return did;
  return `${did} ${counts === 'time' && count === 2 ? 'twice' : plural(count, counts)}`;
}
