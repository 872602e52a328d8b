/** What happens in the editor, and what of it a conversation records. */
import type { Conversation } from '../../conversation/conversation';
import type { EntryOf, Unstamped } from '../../conversation/entries';
import { maskSecrets } from '../../secrets/secrets';

/** `key` is the same in every window that sees the event. `tests` says what was run. */
export type EditorEvent =
  | { kind: 'commit'; key: string; subject: string }
  | { kind: 'branch'; key: string; name: string }
  | { kind: 'tests'; tests: string; passed: boolean; run?: FailedTests['run'] };

type FailedTests = EntryOf<'tests-failed'>;

/** The entry to append, if any. A test run is news only when it turns those tests red, or green again. */
export function entryForEvent(conversation: Conversation, event: EditorEvent): Unstamped | undefined {
  switch (event.kind) {
    case 'commit':
      return { type: 'milestone', kind: 'commit', label: event.subject };
    case 'branch':
      return { type: 'milestone', kind: 'branch', label: event.name };
    case 'tests': {
      const { tests, passed } = event;
      const failing = stillFailing(conversation).some((each) => each.tests === tests);
      if (passed) return failing ? { type: 'milestone', kind: 'tests', label: tests } : undefined;
      const run = event.run && maskSecrets(event.run.command) === event.run.command ? event.run : undefined;
      return failing ? undefined : { type: 'tests-failed', tests, ...(run && { run }) };
    }
  }
}

/** What a conversation that goes on from this one must know, to tell when the tests pass again. */
export function failingTests(conversation: Conversation): Unstamped[] {
  return stillFailing(conversation).map((entry) => ({
    type: 'tests-failed',
    tests: entry.tests,
    ...(entry.run && !conversation.mayBeImported(entry) && { run: entry.run }),
  }));
}

/** What Apply and test runs: the command that began to fail last. */
export function testToRerun(conversation: Conversation): FailedTests['run'] {
  return stillFailing(conversation).findLast((entry) => entry.run && !conversation.mayBeImported(entry))?.run;
}

function stillFailing({ adviceEvents }: Conversation): FailedTests[] {
  const failing = new Map<string, FailedTests>();
  for (const { entry } of adviceEvents) {
    if (entry.type === 'tests-failed') failing.set(entry.tests, entry);
    else if (entry.type === 'milestone' && entry.kind === 'tests') failing.delete(entry.label);
  }
  return [...failing.values()];
}
