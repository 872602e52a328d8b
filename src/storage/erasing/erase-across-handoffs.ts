/** Erasing across the conversations that handoffs link, since a handoff copies text from one to the next. */
import type { Conversation } from '../../core/conversation/conversation';
import type { Entry } from '../../core/conversation/entries';
import { folded, tracesOf, withoutTraces } from '../../core/handoff/brief-redaction';
import { causeOfFileError } from '../../core/file-error';
import { idAfter } from '../adopt';
import { retrying } from '../../disk/file-operations';
import { NEWER_FORMAT } from '../journal/replica';
import type { Replicas } from '../journal/replicas';

interface Step {
  id: string;
  messageIds: string[];
  brief?: string;
}

/**
 * Erases the messages from conversation `id`; their pins and their traces in the briefs of the later
 * conversations; and from the earlier ones, the cancelled original of a message that a handoff took along.
 * The farthest copy goes first and the message itself last, so that after a failure it is there to delete again.
 * Gives sentences on what could not be removed afterwards.
 */
export async function eraseWithCopies(
  replicas: Replicas,
  id: string,
  messageIds: string[],
): Promise<string[]> {
  const source = (await find(replicas, id))?.conversation;
  if (!source) return [];
  if (source.essential) throw new Error(NEWER_FORMAT);
  const copies = [
    ...(await laterCopies(replicas, source, messageIds)),
    ...(await earlierCopies(replicas, source, messageIds)),
  ];
  const steps: Step[] = [...copies.reverse(), { id, messageIds }];
  const leftovers: string[] = [];
  for (const step of steps) {
    try {
      leftovers.push(
        ...(await replicas.use(step.id, (replica) => replica.erase(step.messageIds, step.brief))),
      );
    } catch (error) {
      if (step === steps[0]) throw error;
      const partly = 'Some of its copies in other conversations are already gone';
      throw new Error(`${causeOfFileError(error)}. ${partly}`, { cause: error });
    }
  }
  return leftovers;
}

/** Follows Undo to the id that a conversation has now. Rejects if it cannot be read. */
export async function find(
  replicas: Replicas,
  id: string,
): Promise<{ id: string; conversation: Conversation } | undefined> {
  const { status, isNew, conversation } = await replicas.use(id, async (replica) => {
    await replica.load();
    return replica;
  });
  if (status === 'cleared') return find(replicas, idAfter(id));
  return isNew ? undefined : { id, conversation };
}

async function laterCopies(replicas: Replicas, source: Conversation, messageIds: string[]): Promise<Step[]> {
  const later = new Set(successorsIn(source.entries));
  if (later.size === 0) return [];
  const traces = tracesOf(source, messageIds);
  const texts = new Set(traces.texts.filter((text) => text !== ''));
  const erased = new Set(messageIds);
  const linked = [source];
  // A pin that came through a conversation since cleared names an origin that is gone, so its text decides.
  const isCopy = (entry: Entry): boolean =>
    entry.type === 'carried' &&
    (erased.has(entry.origin) ||
      (!linked.some((member) => member.entry(entry.origin)) && texts.has(folded(entry.text))));
  const steps: Step[] = [];
  for (const member of later) {
    const found = await find(replicas, member);
    if (!found) {
      for (const next of await successorsOfCleared(replicas, member, isCopy)) later.add(next);
      continue;
    }
    const { entries, handoff } = found.conversation;
    for (const next of successorsIn(entries)) later.add(next);
    // A fork has copies of the brief and the pins with which its original began.
    for (const entry of entries) if (entry.type === 'forked-to') later.add(entry.to);
    // Move to new conversation copies a message with its id.
    const isMoved = ({ type, id }: Entry): boolean => type === 'message' && erased.has(id);
    const copies = entries.filter((entry) => isCopy(entry) || isMoved(entry)).map((copy) => copy.id);
    for (const copy of copies) erased.add(copy);
    linked.push(found.conversation);
    const brief = handoff && withoutTraces(handoff.text, traces);
    if (copies.length > 0 || brief !== handoff?.text) steps.push({ id: found.id, messageIds: copies, brief });
  }
  return steps;
}

/** A cleared conversation no longer says where it was continued, so all the others are asked. */
async function successorsOfCleared(
  replicas: Replicas,
  gone: string,
  isCopy: (entry: Entry) => boolean,
): Promise<string[]> {
  const successors: string[] = [];
  for (const name of await replicas.names()) {
    // Most are no relatives, so one that cannot be read does not stop the erasure.
    const found = await retrying(() => find(replicas, name)).catch(() => undefined);
    const from = found?.conversation.handoff?.from;
    if (!found || from === undefined) continue;
    const isSuccessor =
      from === gone ||
      found.conversation.forkedFrom?.entry.from === gone ||
      (found.conversation.entries.some(isCopy) && !(await find(replicas, from)));
    if (isSuccessor) successors.push(found.id);
  }
  return successors;
}

async function earlierCopies(
  replicas: Replicas,
  source: Conversation,
  messageIds: string[],
): Promise<Step[]> {
  const steps: Step[] = [];
  const earlier = new Set(source.handoff ? [source.handoff.from] : []);
  for (const member of earlier) {
    const found = await find(replicas, member);
    const originals = messageIds.filter((message) => found?.conversation.entry(message)?.type === 'message');
    if (!found || originals.length === 0) break;
    if (found.conversation.handoff) earlier.add(found.conversation.handoff.from);
    steps.push({ id: found.id, messageIds: originals });
  }
  return steps;
}

function successorsIn(entries: readonly Entry[]): string[] {
  return entries.flatMap((entry) => (entry.type === 'continued' ? entry.to : []));
}
