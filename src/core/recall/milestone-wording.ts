/** How a milestone reads on a card, in the transcript and in an export. */
import type { EntryOf } from '../conversation/entries';

type Milestone = Pick<EntryOf<'milestone'>, 'kind' | 'label'>;

const HEADINGS: Record<Milestone['kind'], string> = {
  commit: 'Committed',
  tests: 'Tests pass again',
  branch: 'Switched branch',
  marked: 'Milestone',
};

export function describeMilestone({ kind, label }: Milestone): string {
  return label ? `${HEADINGS[kind]}: ${label}` : HEADINGS[kind];
}
