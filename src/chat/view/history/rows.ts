/** Conversations as the rows of the history screen. */
import { marked } from '../../../history/search/marks';
import type { QueryPart } from '../../../history/search/query';
import { plural } from '../../../core/text';
import { dayOf } from '../../../protocol/day';
import type { HistoryRow } from '../../../protocol/history';
import type { Summary } from '../../ports/store';
import { UNTITLED } from '../../history/report';
import type { ListedHit } from './search';

export interface RowInputs {
  now: number;
  /** Such as "current" or "replying". */
  remarkOn: (id: string) => string | undefined;
}

/** `summaries` are newest first. A trail stands where its newest conversation would. */
export function rowsByDay(summaries: readonly Summary[], limit: number, inputs: RowInputs): HistoryRow[] {
  const rows: HistoryRow[] = [];
  for (const trail of trailsOf(summaries)) {
    if (rows.length >= limit) break;
    const day = dayOf(trail[0]?.activeAt ?? 0, inputs.now);
    for (const [index, summary] of trail.entries())
      rows.push({ ...rowOf(summary, [], day, inputs), day, continuesTrail: index > 0 });
  }
  return rows;
}

export function rowOfHit(
  { summary, ...found }: ListedHit,
  query: readonly QueryPart[],
  inputs: RowInputs,
): HistoryRow {
  return { ...rowOf(summary, query, undefined, inputs), ...found };
}

export function sizeOf({ exchanges, bytes }: Summary): string {
  const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
  return `${plural(exchanges, 'exchange')} · ${size}`;
}

function rowOf(
  summary: Summary,
  query: readonly QueryPart[],
  heading: string | undefined,
  inputs: RowInputs,
): HistoryRow {
  const { id, title, activeAt, source, origin, milestones, lastMilestone, starred = false } = summary;
  const day = dayOf(activeAt, inputs.now);
  const facts = [inputs.remarkOn(id), day !== heading && day, source, origin?.by, sizeOf(summary)];
  return {
    id,
    title: marked(title || UNTITLED, query),
    facts: facts.filter(Boolean).join(' · '),
    starred,
    ...(milestones > 0 && {
      milestones: [plural(milestones, 'milestone'), lastMilestone].filter(Boolean).join(' · '),
    }),
  };
}

/** Those that came from one conversation stay together, even once that is deleted. */
function trailsOf(summaries: readonly Summary[]): Iterable<Summary[]> {
  const origins = new Map(summaries.map(({ id, origin }) => [id, origin?.id]));
  const trails = new Map<string, Summary[]>();
  for (const summary of summaries) {
    // A set, since the links of an edited file may run in a circle.
    const line = new Set([summary.id]);
    for (const id of line) line.add(origins.get(id) ?? id);
    const root = [...line].at(-1) ?? summary.id;
    if (!trails.get(root)?.push(summary)) trails.set(root, [summary]);
  }
  return trails.values();
}
