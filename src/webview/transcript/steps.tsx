/** A reply's parts, with each run of thinking and tool calls folded into one line in plain words. */
import type { VNode } from 'preact';
import type { ReplyPart } from '../../protocol/view';
import { Fold } from '../controls/fold';
import { Part } from './part';
import { Sources } from './sources';
import { describeSteps } from './step-wording';

interface PartsProps {
  parts: ReplyPart[];
  exchange: string;
  isStreaming: boolean;
}

export function Parts({ parts, exchange, isStreaming }: PartsProps): VNode {
  const growing = isStreaming ? parts.at(-1) : undefined;
  const draw = (part: ReplyPart, index: number): VNode => (
    <Part key={index} part={part} exchange={exchange} isGrowing={part === growing} />
  );
  return (
    <>
      {runsOf(parts).map((run, index) => {
        const [first] = run;
        if (first?.kind === 'text') return draw(first, index);
        const calls = run.filter((part) => part.kind === 'tool');
        const sources = calls.flatMap((call) => call.sources ?? []);
        const isWorking = growing !== undefined && run.includes(growing);
        return (
          <div key={index} class="steps">
            {run.length === 1 ? (
              run.map(draw)
            ) : (
              <Fold title={describeSteps(calls) + (isWorking ? '…' : '')}>{run.map(draw)}</Fold>
            )}
            {sources.length > 0 && <Sources sources={sources} exchange={exchange} />}
          </div>
        );
      })}
    </>
  );
}

/** Each text by itself, and all that stands between two texts together. */
function runsOf(parts: ReplyPart[]): ReplyPart[][] {
  const runs: ReplyPart[][] = [];
  for (const part of parts) {
    const last = runs.at(-1);
    if (last && part.kind !== 'text' && last[0]?.kind !== 'text') last.push(part);
    else runs.push([part]);
  }
  return runs;
}
