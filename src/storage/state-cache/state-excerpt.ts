/** Chooses the part of a conversation that workspaceState holds. The cost does not grow with its length. */
import type { Conversation } from '../../core/conversation/conversation';
import type { Entry } from '../../core/conversation/entries';
import { ENTRY_TRAITS } from '../../core/conversation/entry-traits';
import { withoutSpentFragments } from '../../core/conversation/erase';
import { type ByteBudget, totalBytes } from './byte-budget';

/** An exchange of this size is passed over, so that it does not keep out all the earlier ones. */
const HUGE_EXCHANGE = 48 * 1024;
/** A long conversation's trim points at exchanges that the state lacks, so a large one is not worth its room. */
const LARGE_TRIM = 16 * 1024;
const MAX_PASSED_OVER = 4;

/** A conversation's entries, sorted once each as they arrive. */
interface Grouping {
  /** Of the entries that are chosen one by one. */
  positions: Map<string, number>;
  /** For each message or carried pin, the position of the last entry that names it. */
  lastInGroup: Map<string, number>;
  /** For each entry, the position of the one before it in its group, or -1. Lists would take far more memory. */
  previousInGroup: number[];
  /** Entries that belong to no exchange. */
  ungrouped: Entry[];
  /** The newest entry of each standing type. */
  standing: Map<string, Entry>;
}

const groupings = new WeakMap<Conversation, Grouping>();

/**
 * The setup, the pins and the newest whole exchanges, in the journal's order and without `unsaved`.
 * The exchanges leave `spare` bytes of the room unused, as long as there is enough for one that is not huge.
 */
export function excerptOf(
  conversation: Conversation,
  unsaved: readonly Entry[],
  room: ByteBudget,
  spare: number,
): { entries: Entry[]; partial: boolean } {
  const { positions, lastInGroup, previousInGroup, ungrouped, standing } = groupingOf(conversation);
  const positionsInGroups = new Map<string, number>();
  const positionOf = ({ id }: { id: string }): number => positions.get(id) ?? positionsInGroups.get(id) ?? 0;
  const taken = new Set(unsaved.map(({ id }) => id));
  const chosen: Entry[] = [];
  let partial = false;
  const choose = (entries: readonly Entry[]): boolean => {
    const wanted = entries.filter(({ id }) => !taken.has(id));
    const fitted = room.fit(wanted);
    partial ||= fitted !== wanted;
    for (const entry of fitted ?? []) {
      taken.add(entry.id);
      chosen.push(entry);
    }
    return fitted !== undefined;
  };
  const groupOf = ({ id }: { id: string }): Entry[] => {
    const group: Entry[] = [];
    let at = lastInGroup.get(id) ?? -1;
    for (let entry; at >= 0 && (entry = conversation.entries[at]); at = previousInGroup[at] ?? -1) {
      positionsInGroups.set(entry.id, at);
      group.push(entry);
    }
    return withoutSpentFragments(group.reverse());
  };

  const { essential, trim, carried, queue, pinned, exchanges } = conversation;
  if (trim && spare > 0 && totalBytes([trim]) > LARGE_TRIM) {
    taken.add(trim.id);
    partial = true;
  }
  for (const entry of [essential, ...Object.keys(ENTRY_TRAITS).map((type) => standing.get(type))])
    if (entry) choose([entry]);
  for (const entry of conversation.reach.attached.values()) choose([entry]);
  for (const each of [...queue, ...carried.values(), ...pinned]) choose(groupOf(each));

  room.left = Math.max(room.left - spare, Math.min(room.left, HUGE_EXCHANGE));
  let nextUngrouped = ungrouped.length - 1;
  const chooseUngroupedFrom = (position: number): void => {
    for (
      let entry = ungrouped[nextUngrouped];
      entry && positionOf(entry) >= position;
      entry = ungrouped[--nextUngrouped]
    ) {
      choose([entry]);
    }
  };
  let passedOver = 0;
  let next = exchanges.length - 1;
  for (let exchange = exchanges[next]; exchange; exchange = exchanges[--next]) {
    const group = groupOf(exchange);
    chooseUngroupedFrom(positionOf(group[0] ?? exchange));
    if (choose(group)) continue;
    if (totalBytes(group) < HUGE_EXCHANGE || ++passedOver > MAX_PASSED_OVER) break;
  }
  if (next < 0) chooseUngroupedFrom(0);
  return { entries: chosen.sort((a, b) => positionOf(a) - positionOf(b)), partial };
}

/** Sorts what has arrived so far, so that a long import does not leave it all to one write of the state. */
export function prepareExcerpt(conversation: Conversation): void {
  groupingOf(conversation);
}

function groupingOf(conversation: Conversation): Grouping {
  const grouping: Grouping = groupings.get(conversation) ?? {
    positions: new Map(),
    lastInGroup: new Map(),
    previousInGroup: [],
    ungrouped: [],
    standing: new Map(),
  };
  const { positions, lastInGroup, previousInGroup, ungrouped } = grouping;
  groupings.set(conversation, grouping);
  for (const entry of conversation.entries.slice(previousInGroup.length)) {
    const position = previousInGroup.length;
    if (ENTRY_TRAITS[entry.type].isStanding) grouping.standing.set(entry.type, entry);
    const owner = ownerOf(entry);
    if (owner === undefined || entry === conversation.essential) positions.set(entry.id, position);
    previousInGroup.push(owner === undefined ? -1 : (lastInGroup.get(owner) ?? -1));
    if (owner === undefined) ungrouped.push(entry);
    else lastInGroup.set(owner, position);
  }
  return grouping;
}

function ownerOf(entry: Entry): string | undefined {
  if (entry.type === 'message' || entry.type === 'carried') return entry.id;
  return 'message' in entry ? entry.message : undefined;
}
