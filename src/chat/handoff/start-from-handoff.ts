/** Begins a conversation with exactly a brief and the pins. Waiting messages and the draft go along. */
import { pinsOf } from '../../core/prompt/pins';
import { Conversation } from '../../core/conversation/conversation';
import type { Entry } from '../../core/conversation/entries';
import type { Chat } from '../chat';
import { type NewEntry, stamp } from '../session/recorder';
import type { Session } from '../session/session';
import { askAboutSecrets, whyNotSendable } from '../session/send-checks';

const NOTHING = { text: '', attachments: [] };

export function startFromHandoff(chat: Chat, typed: string): Promise<void> {
  return chat.exclusively(async (old) => {
    const { editor, system, inputsReader } = chat.services;
    if (!old.handoff.isOpen || old.handoff.isWriting) return;
    const brief = await askAboutSecrets({ ...NOTHING, text: typed.toWellFormed() }, editor, 'the handoff');
    if (!brief) return;

    const pins = pinsOf(old.conversation).map(({ origin, speaker, text, attachments }): NewEntry => ({
      type: 'carried',
      origin,
      speaker,
      text,
      attachments,
    }));
    const handoff: NewEntry = { type: 'handoff', text: brief.text, from: old.id };
    const opening = [handoff, ...pins].map((entry) => stamp(entry, system));
    old.showAlert(whyNotSendable(NOTHING, new Conversation(opening), inputsReader.current()));
    if (old.alertText) return;

    const { isPaused } = old.queue;
    const { text, attachments } = old.composer;
    const id = await handOver(chat, old, opening);
    old.composer.update({ ...NOTHING, handoff: undefined });
    const fresh = await chat.switchTo(id, { text, attachments });
    if (!isPaused) fresh.queue.resume();
  });
}

/** Under the hold, so that no other window sends a waiting message while it moves. Gives the new id. */
async function handOver(chat: Chat, old: Session, opening: Entry[]): Promise<string> {
  const { store, system } = chat.services;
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
