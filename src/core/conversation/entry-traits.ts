/** How the features treat each type of entry. The compiler refuses a new type until it has a row here. */
import type { Entry } from './entries';

interface EntryTraits {
  /** Fork copies it. The others speak of the original alone. */
  isForked: boolean;
  isExported: boolean;
  /** The newest of its type holds however old it is, so workspaceState keeps it. Earlier rows get room first. */
  isStanding: boolean;
  /** It may remove the reason for which something was turned down. */
  endsAlert: boolean;
}

export const ENTRY_TRAITS: Record<Entry['type'], EntryTraits> = {
  setup: { isForked: true, isExported: true, isStanding: true, endsAlert: false },
  title: { isForked: false, isExported: true, isStanding: true, endsAlert: false },
  star: { isForked: false, isExported: true, isStanding: true, endsAlert: false },
  imported: { isForked: true, isExported: true, isStanding: true, endsAlert: false },
  project: { isForked: true, isExported: true, isStanding: true, endsAlert: true },
  handoff: { isForked: true, isExported: true, isStanding: true, endsAlert: false },
  trim: { isForked: true, isExported: true, isStanding: true, endsAlert: true },
  model: { isForked: false, isExported: true, isStanding: true, endsAlert: false },
  carried: { isForked: true, isExported: true, isStanding: false, endsAlert: false },
  continued: { isForked: false, isExported: true, isStanding: false, endsAlert: false },
  'forked-from': { isForked: false, isExported: true, isStanding: false, endsAlert: false },
  'forked-to': { isForked: false, isExported: true, isStanding: false, endsAlert: false },
  reach: { isForked: true, isExported: true, isStanding: false, endsAlert: false },
  recalled: { isForked: true, isExported: true, isStanding: false, endsAlert: false },
  message: { isForked: true, isExported: true, isStanding: false, endsAlert: false },
  cancel: { isForked: true, isExported: true, isStanding: false, endsAlert: false },
  sent: { isForked: true, isExported: true, isStanding: false, endsAlert: false },
  reply: { isForked: true, isExported: true, isStanding: false, endsAlert: false },
  fragment: { isForked: true, isExported: true, isStanding: false, endsAlert: false },
  'reply-end': { isForked: true, isExported: true, isStanding: false, endsAlert: true },
  'tool-results': { isForked: true, isExported: true, isStanding: false, endsAlert: false },
  again: { isForked: true, isExported: true, isStanding: false, endsAlert: false },
  pin: { isForked: true, isExported: true, isStanding: false, endsAlert: true },
  'leave-out': { isForked: true, isExported: true, isStanding: false, endsAlert: true },
  'drop-images': { isForked: true, isExported: true, isStanding: false, endsAlert: false },
  'retire-thinking': { isForked: true, isExported: true, isStanding: false, endsAlert: false },
  edit: { isForked: true, isExported: true, isStanding: false, endsAlert: false },
  'edit-state': { isForked: true, isExported: true, isStanding: false, endsAlert: false },
  'way-back': { isForked: true, isExported: false, isStanding: false, endsAlert: false },
  applied: { isForked: true, isExported: true, isStanding: false, endsAlert: false },
  milestone: { isForked: true, isExported: true, isStanding: false, endsAlert: false },
  'tests-failed': { isForked: true, isExported: true, isStanding: false, endsAlert: false },
  suggestion: { isForked: false, isExported: true, isStanding: false, endsAlert: false },
  'brief-request': { isForked: true, isExported: true, isStanding: false, endsAlert: false },
  answer: { isForked: false, isExported: true, isStanding: false, endsAlert: false },
  arrived: { isForked: true, isExported: false, isStanding: false, endsAlert: false },
  note: { isForked: true, isExported: true, isStanding: false, endsAlert: false },
  erased: { isForked: true, isExported: true, isStanding: false, endsAlert: true },
  unknown: { isForked: true, isExported: true, isStanding: false, endsAlert: false },
};
