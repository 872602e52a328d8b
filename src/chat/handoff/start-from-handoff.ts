/** Begins a conversation with exactly a brief and the pins. Waiting messages and the draft go along. */
import { Conversation } from '../../core/conversation/conversation';
import type { Entry } from '../../core/conversation/entries';
import { pinsOf } from '../../core/prompt/pins';
import { inheritedModel } from '../models/own-model';
import type { Editor } from '../ports/editor';
import type { Store } from '../ports/store';
import type { System } from '../ports/system';
import { type NewEntry, stamp } from '../session/recorder';
import { askAboutSecrets, whyNotSendable } from '../session/send-checks';
import type { Session } from '../session/session';

interface Needs {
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
  needs: Needs,
): Promise<Session | undefined> {
  const isDrafted = (): boolean => old.handoff.isOpen && !old.handoff.isWriting;
  if (!isDrafted()) return undefined;
  const brief = await askAboutSecrets(
    { ...NOTHING, text: typed.toWellFormed() },
    needs.editor,
    'the handoff',
  );
  if (!brief) return undefined;

  return old.exclusively(async () => {
    if (!isDrafted()) return undefined;
    const pins = pinsOf(old.conversation).map(({ origin, speaker, text, attachments }): NewEntry => ({
      type: 'carried',
      origin,
      speaker,
      text,
      attachments,
    }));
    const handoff: NewEntry = {
      type: 'handoff',
      text: brief.text,
      from: old.id,
      ...(lookup && old.conversation.reach.onward),
    };
    const opening = [handoff, ...pins, ...inheritedModel(old.conversation)].map((entry) =>
      stamp(entry, needs.system),
    );
    old.showAlert(whyNotSendable(NOTHING, new Conversation(opening), old.inputs.current()));
    if (old.alertText) return undefined;

    const { isPaused } = old.queue;
    const fresh = await needs.show(await handOver(old, opening, needs));
    fresh.composer.append(old.composer);
    old.composer.update({ ...NOTHING, handoff: undefined });
    if (!isPaused) fresh.queue.resume();
    return fresh;
  });
}

/** Under the reply lock, so that no other window sends a waiting message while it moves. Gives the new id. */
async function handOver(old: Session, opening: Entry[], { store, system }: Needs): Promise<string> {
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
