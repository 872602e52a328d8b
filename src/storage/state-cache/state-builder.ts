/** Builds the value for workspaceState, within its bound whatever it is given. */
import { Conversation } from '../../core/conversation/conversation';
import { withoutSpentFragments } from '../../core/conversation/erase';
import { characterBoundary } from '../../core/text';
import type { CatalogueRow } from '../listing/catalogue';
import type { Replica } from '../journal/replica';
import { entryForState } from './state-entries';
import { excerptOf } from './state-excerpt';
import { type State, STATE_VERSION, type StoredDraft } from './state-format';
import { isLarge, ByteBudget } from './byte-budget';

/** Under 256 KB by either reckoning, with room for the keys around the parts. */
const STATE_BYTES = 250_000;
/** A turn writes the state twice. Exchanges that the journal has as well fill it only this far. */
const USUAL_STATE_BYTES = 96_000;
/** A conversation of up to this many characters may take more, so that it is held whole. */
const USUAL_CHARACTERS = 50_000;
const TITLE_BYTES = 20_000;
const SHORTEST_DRAFT_CUT = 256;

export interface StateParts {
  currentId?: string;
  current?: Replica;
  replicas: Replica[];
  /** Newest first. */
  drafts: StoredDraft[];
  titles: CatalogueRow[];
}

export function buildState({ currentId, current, replicas, drafts, titles }: StateParts): State {
  const room = new ByteBudget(STATE_BYTES);
  const { unsaved, isWhole } = fitUnsaved(replicas, room);
  const frame = currentId === undefined ? undefined : { id: currentId, entries: [], partial: false };
  const hasCurrent = frame !== undefined && room.take([frame]);

  // A long conversation would fill any room, so drafts and titles get their shares before it.
  const keptDrafts = within(room, room.left / 2, (share) => drafts.flatMap((each) => fitDraft(each, share)));
  const keptTitles = within(room, TITLE_BYTES, (share) => titles.filter((row) => share.take([row])));
  const shown = current?.conversation ?? new Conversation();
  const notInJournal = current ? [...current.unsaved, ...current.memoryOnlyEntries] : [];
  const spare = shown.progress.characters > USUAL_CHARACTERS ? STATE_BYTES - USUAL_STATE_BYTES : 0;
  const excerpt = hasCurrent ? { ...frame, ...excerptOf(shown, notInJournal, room, spare) } : undefined;
  return {
    version: STATE_VERSION,
    unsaved,
    ...(!isWhole && { unsavedCut: true }),
    current: excerpt && { ...excerpt, entries: excerpt.entries.map(entryForState) },
    drafts: keptDrafts,
    titles: keptTitles,
  };
}

/** Whether workspaceState cannot hold all that is unsaved. */
export function exceedsStateLimit(replicas: Replica[]): boolean {
  return !fitUnsaved(replicas, new ByteBudget(STATE_BYTES)).isWhole;
}

function fitUnsaved(replicas: Replica[], room: ByteBudget): { unsaved: State['unsaved']; isWhole: boolean } {
  const unsaved: State['unsaved'] = [];
  let isWhole = true;
  for (const replica of replicas.filter((each) => each.unsaved.length > 0)) {
    const { id } = replica.journal;
    if (!room.take([{ id, entries: [] }])) return { unsaved, isWhole: false };
    const entries = withoutSpentFragments(replica.unsaved).flatMap((entry) => {
      const fitted = room.fit([entry]) ?? [];
      isWhole &&= fitted[0] === entry;
      return fitted;
    });
    unsaved.push({ id, entries: entries.map(entryForState) });
  }
  return { unsaved, isWhole };
}

function within<T>(room: ByteBudget, most: number, fill: (share: ByteBudget) => T): T {
  const bytes = Math.min(room.left, Math.floor(most));
  const share = new ByteBudget(bytes);
  const result = fill(share);
  room.left -= bytes - share.left;
  return result;
}

/** The draft whole, else without its large attachments, else the start of its text. */
function fitDraft(draft: StoredDraft, room: ByteBudget): StoredDraft[] {
  const lighter = { ...draft, attachments: draft.attachments.filter((each) => !isLarge(each)) };
  if (room.take([draft])) return [draft];
  if (room.take([lighter])) return [lighter];
  for (let length = room.left; length >= SHORTEST_DRAFT_CUT; length = Math.floor(length * 0.75)) {
    const cut = (text: string): string => text.slice(0, characterBoundary(text, length));
    const { text, handoff } = draft;
    const start = { ...draft, text: cut(text), attachments: [], handoff: handoff && cut(handoff) };
    if (room.take([start])) return [start];
  }
  return [];
}
