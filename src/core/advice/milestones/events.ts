/** What happens in the editor, and what of it a conversation records. */
import type { Conversation } from '../../conversation/conversation';
import type { Unstamped } from '../../conversation/entries';

/** `key` is the same in every window that sees the event. `tests` says what was run. */
export type EditorEvent =
  | { kind: 'commit'; key: string; subject: string }
  | { kind: 'branch'; key: string; name: string }
  | { kind: 'tests'; tests: string; passed: boolean };

/** The entry to append, if any. A test run is news only when it turns those tests red, or green again. */
export function entryForEvent(conversation: Conversation, event: EditorEvent): Unstamped | undefined {
  switch (event.kind) {
    case 'commit':
      return { type: 'milestone', kind: 'commit', label: event.subject };
    case 'branch':
      return { type: 'milestone', kind: 'branch', label: event.name };
    case 'tests': {
      const { tests, passed } = event;
      const failing = areFailing(conversation, tests);
      if (passed) return failing ? { type: 'milestone', kind: 'tests', label: tests } : undefined;
      return failing ? undefined : { type: 'tests-failed', tests };
    }
  }
}

/** What a conversation that goes on from this one must know, to tell when the tests pass again. */
export function failingTests(conversation: Conversation): Unstamped[] {
  const failed = conversation.adviceEvents.flatMap(({ entry }) =>
    entry.type === 'tests-failed' ? entry.tests : [],
  );
  return [...new Set(failed)]
    .filter((tests) => areFailing(conversation, tests))
    .map((tests) => ({ type: 'tests-failed', tests }));
}

function areFailing({ adviceEvents }: Conversation, tests: string): boolean {
  const lastResult = adviceEvents.findLast(
    ({ entry }) =>
      (entry.type === 'tests-failed' && entry.tests === tests) ||
      (entry.type === 'milestone' && entry.kind === 'tests' && entry.label === tests),
  );
  return lastResult?.entry.type === 'tests-failed';
}
