/** Begins a conversation with the pins, and either a brief or the exchange that changed the topic. Waiting messages and the draft go along. */
import { openCard, taggedCause } from '../../core/advice/advice';
import { failingTests } from '../../core/advice/milestones/events';
import { Conversation } from '../../core/conversation/conversation';
import type { Entry } from '../../core/conversation/entries';
import { buildBrief } from '../../core/handoff/brief';
import { withPurpose } from '../../core/handoff/draft';
import { attachedAfter, movedEntries } from '../../core/handoff/move';
import { pinsOf } from '../../core/prompt/pins';
import { isBlank } from '../../core/text';
import type { Editor } from '../ports/editor';
import type { Store } from '../ports/store';
import type { System } from '../ports/system';
import { type NewEntry, stamp } from '../recording/recorder';
import { askAboutSecrets, whyNotSendable } from '../recording/send-checks';
import type { Session } from './session';

export interface StartNeeds {
  store: Pick<Store, 'adopt'>;
  editor: Pick<Editor, 'askAboutSecrets'>;
  system: System;
  /** Shows the new conversation in the old one's place. */
  show: (id: string) => Promise<Session>;
}

const NOTHING = { text: '', attachments: [] };

/** Gives the new conversation's session, if one began. */
export async function startFromHandoff(
  old: Session,
  { text: typed, lookup }: { text: string; lookup: boolean },
  needs: StartNeeds,
): Promise<Session | undefined> {
  const isDrafted = (): boolean => old.handoff.isOpen && !old.handoff.isWriting;
  if (!isDrafted()) return undefined;
  const brief = await askAboutSecrets(
    { ...NOTHING, text: withPurpose(typed, old.handoff.purpose).toWellFormed() },
    needs.editor,
    'the handoff',
  );
  if (!brief) return undefined;

  const text = isBlank(brief.text) ? '' : brief.text;
  return old.exclusively(async () =>
    isDrafted()
      ? begin(old, { text, typed: old.handoff.typedIn(text), lookup, moved: [] }, needs)
      : undefined,
  );
}

/**
 * Goes on at once, with Cairn's own brief. Gives undefined where it is better to open the old conversation: it has
 * no exchange to hand off, or something is under way there.
 */
export function pickUp(old: Session, needs: StartNeeds): Promise<Session | undefined> {
  return old.exclusively(async () => {
    if (old.conversation.exchanges.length === 0 || !old.isAtRest || !old.isWritable) return undefined;
    await old.inputs.refresh();
    return begin(old, { text: buildBrief(old.conversation), typed: [], lookup: true, moved: [] }, needs);
  });
}

/** Gives the new conversation's session, if the card for a new topic is still open. */
export function moveToNewConversation(old: Session, needs: StartNeeds): Promise<Session | undefined> {
  return old.exclusively(async () => {
    await old.stored.refresh();
    const { conversation } = old;
    const card = openCard(conversation);
    const first = card?.signal === 'topic' && old.isAtRest && taggedCause(conversation, card)?.exchange;
    if (!first) return undefined;
    return begin(
      old,
      { text: '', typed: [], lookup: true, moved: movedEntries(conversation, first, old.id) },
      needs,
    );
  });
}

async function begin(
  old: Session,
  { text, typed, lookup, moved }: { text: string; typed: string[]; lookup: boolean; moved: Entry[] },
  needs: StartNeeds,
): Promise<Session | undefined> {
  const { conversation } = old;
  const pins = pinsOf(conversation)
    .filter(({ origin }) => !moved.some(({ id }) => id === origin))
    .map(({ origin, speaker, text, attachments }): NewEntry => ({
      type: 'carried',
      origin,
      speaker,
      text,
      attachments,
    }));
  const requestInputs = old.inputs.current();
  const handoff: NewEntry = {
    type: 'handoff',
    text,
    from: old.id,
    date: requestInputs.today,
    ...(typed.length > 0 && { typed }),
    ...(lookup && conversation.reach.onward),
  };
  const own = [handoff, ...pins, ...old.model.inherited, ...failingTests(conversation)];
  const firstMoved = conversation.exchanges.findIndex(({ id }) => id === moved[0]?.id);
  const staying = firstMoved < 0 ? conversation.exchanges.length : firstMoved;
  const opening = [
    ...own.map((entry) => stamp(entry, needs.system)),
    ...attachedAfter(conversation, staying),
    ...moved,
  ];
  old.showAlert(whyNotSendable(NOTHING, new Conversation(opening), requestInputs));
  if (old.alertText) return undefined;

  const { isPaused } = old.queue;
  const fresh = await needs.show(await handOver(old, opening, needs));
  fresh.composer.append(old.composer);
  old.composer.update(NOTHING);
  if (old.handoff.isOpen) old.composer.update({ handoff: undefined, handoffState: undefined });
  if (!isPaused) fresh.queue.resume();
  return fresh;
}

/** Under the reply lock, so that no other window sends a waiting message while it moves. Gives the new id. */
async function handOver(old: Session, opening: Entry[], { store, system }: StartNeeds): Promise<string> {
  const release = await old.stored.lockForReply();
  try {
    await old.stored.refresh();
    const waiting = release ? [...old.conversation.queue] : [];
    const record = { id: system.newId(), entries: [...opening, ...waiting] };
    const { id } = await store.adopt(record, { persist: !old.isMemoryOnly });
    await old.adviser.answer('restarted');
    const cancellations = waiting.map((message): NewEntry => ({ type: 'cancel', message: message.id }));
    await old.recorder.record(...cancellations, { type: 'continued', to: id });
    return id;
  } finally {
    await release?.();
  }
}
