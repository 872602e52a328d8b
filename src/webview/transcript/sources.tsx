/** Where recalled passages came from, oldest first: a line for each conversation and day, folded to the best match's. */
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { RecalledSource } from '../../protocol/view';
import { post } from '../host';

/** Turn 0 is what the conversation began with. */
const placeOf = (turn?: number): string =>
  turn === undefined ? 'that day' : turn === 0 ? 'handoff' : `turn ${turn}`;

export function Sources({ sources, exchange }: { sources: RecalledSource[]; exchange: string }): VNode {
  const [isUnfolded, setUnfolded] = useState(false);
  const byDay = new Map<string, RecalledSource[]>();
  for (const source of sources.toSorted((one, other) => one.date.localeCompare(other.date))) {
    const key = `${source.from} ${source.date}`;
    const line = byDay.get(key) ?? [];
    if (!line.some(({ id }) => id === source.id))
      byDay.set(
        key,
        [...line, source].sort((one, other) => (one.turn ?? -1) - (other.turn ?? -1)),
      );
  }
  const lines = [...byDay].filter(([, line]) => isUnfolded || line.some((source) => source === sources[0]));
  return (
    <ul class="sources" aria-label="Sources">
      {lines.map(([key, line]) => (
        <li key={key}>
          <span class="clipped" title={line[0]?.title}>
            {line[0]?.title}
          </span>
          <span>{line[0]?.date}</span>
          {line.map(({ from, title, date, turn, id }, index) => (
            <button
              type="button"
              class="button link"
              aria-label={[title, date, placeOf(turn)].filter(Boolean).join(', ')}
              onClick={() => post({ type: 'open-source', from, id, at: exchange })}
            >
              {turn && line[index - 1]?.turn ? turn : placeOf(turn)}
              {index < line.length - 1 && ','}
            </button>
          ))}
          {lines.length < byDay.size && (
            <button type="button" class="button link" onClick={() => setUnfolded(true)}>
              and {byDay.size - 1} more
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}
