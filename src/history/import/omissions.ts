/** What another tool's file may hold that is left out, and counted. */
import { plural } from '../../core/text';

const OMISSIONS = {
  unknown: ['unknown record', ''],
  damaged: ['damaged line', ''],
  file: ['file', ' without readable chats'],
  empty: ['empty conversation', ''],
  branch: ['message', ' of a branch that an edit replaced'],
  beginning: ['missing file', ' with the beginning of a chat'],
  subagent: ['record', ' of a subagent'],
  image: ['image', ' that the file lacks or that cannot be sent'],
} as const;

export type Omission = keyof typeof OMISSIONS;
export type Skipped = Map<Omission, number>;

/** Such as "2 unknown records". */
export function describeOmission(omission: Omission, count: number): string {
  const [noun, detail] = OMISSIONS[omission];
  return plural(count, noun) + detail;
}
