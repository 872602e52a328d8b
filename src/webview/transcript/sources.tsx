/** Where recalled passages came from: a line for each conversation and day, with a link for each turn. */
import type { VNode } from 'preact';
import type { RecalledSource } from '../../protocol/view';
import { post } from '../host';

/** Turn 0 is what the conversation began with. */
const placeOf = (turn: number): string => (turn === 0 ? 'handoff' : `turn ${turn}`);

export function Sources({ sources }: { sources: RecalledSource[] }): VNode {
  const lines = new Map<string, RecalledSource[]>();
  for (const source of sources) {
    const key = `${source.from} ${source.date}`;
    const line = lines.get(key) ?? [];
    if (!line.some(({ id }) => id === source.id)) lines.set(key, [...line, source]);
  }
  return (
    <ul class="sources" aria-label="Sources">
      {[...lines].map(([key, line]) => (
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
              onClick={() => post({ type: 'open-source', from, id })}
            >
              {turn > 0 && line[index - 1]?.turn ? turn : placeOf(turn)}
              {index < line.length - 1 && ','}
            </button>
          ))}
        </li>
      ))}
    </ul>
  );
}
