/** Reading git's HEAD reflog, which tells a commit from an amend, a pull or a rebase where HEAD alone cannot. */
import { excerpt } from '../../text';
import type { EditorEvent } from './events';

export interface ReflogLine {
  /** Where HEAD went. */
  commit: string;
  /** Milliseconds, in whole seconds. */
  at: number;
  message: string;
}

/** What earlier lines mean for later ones. */
export interface HeadState {
  rebasing: boolean;
  /** The branch that HEAD was last on. Coming back to it from a detached HEAD is no switch. */
  branch?: string;
}

const SUBJECT_LENGTH = 200;
const LINE = /^[\da-f]{40,64} ([\da-f]{40,64}) [^>\t]*> (\d+) [+-]\d{4}\t(.*)/s;
const COMMIT =
  /^(?:commit(?: \((?:initial|merge|cherry-pick)\))?|cherry-pick|revert):(?! fast-forward$) ?(.*)/s;
const MERGE = /^merge ([^:]+): Merge made by/;
/** The subject that git proposes when a pull has stopped on a conflict. */
const PULL_CONCLUDED = /^commit \(merge\): Merge (?:branch '[^']*' of |remote-tracking branch )/;
const CHECKOUT = /^checkout: moving from (\S+) to (\S+)$/;
const REBASE_STEP = /^(?:rebase|pull)[^:]*\((start|finish|abort)\):/;
const COMMIT_ID = /^[\da-f]{40,64}$/;

export function parseReflogLine(line: string): ReflogLine | undefined {
  const [, commit, seconds, message] = LINE.exec(line) ?? [];
  if (!commit || !message) return undefined;
  return { commit, at: Number(seconds) * 1000, message: message.trimEnd() };
}

export function endsRebase({ message }: ReflogLine): boolean {
  const step = REBASE_STEP.exec(message)?.[1];
  return step === 'finish' || step === 'abort';
}

/** What was checked out: a branch, but just as well a tag or a commit. The line does not say which. */
export function checkoutTarget({ message }: ReflogLine): string | undefined {
  return CHECKOUT.exec(message)?.[2];
}

/** The state after `line`, and its event if it has one. `toBranch`: its checkout target is a local branch. */
export function followReflog(
  state: HeadState,
  line: ReflogLine,
  toBranch: boolean,
): { state: HeadState; event?: EditorEvent } {
  const rebaseStep = REBASE_STEP.exec(line.message)?.[1];
  if (rebaseStep) return { state: { ...state, rebasing: rebaseStep === 'start' } };
  if (state.rebasing) return { state };

  const [, from, to] = CHECKOUT.exec(line.message) ?? [];
  if (from && to) {
    const left = COMMIT_ID.test(from) ? state.branch : from;
    if (!toBranch) return { state: { ...state, branch: left } };
    const arrived = { ...state, branch: to };
    if (left === undefined || left === to) return { state: arrived };
    return {
      state: arrived,
      event: { kind: 'branch', key: `branch-${line.commit}-${line.at}-${to}`, name: to },
    };
  }

  const subject = newCommitSubject(line.message);
  if (subject === undefined) return { state };
  const key = `commit-${line.commit}`;
  return { state, event: { kind: 'commit', key, subject: excerpt(subject, SUBJECT_LENGTH) } };
}

function newCommitSubject(message: string): string | undefined {
  if (PULL_CONCLUDED.test(message)) return undefined;
  const merged = MERGE.exec(message)?.[1];
  return merged ? `Merge ${merged}` : COMMIT.exec(message)?.[1];
}
