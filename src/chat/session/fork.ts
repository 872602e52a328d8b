/** Fork: a new conversation with all that came before one message, and that message in its box. */
import { entriesBefore } from '../../core/conversation/fork';
import type { Store } from '../ports/store';
import type { System } from '../ports/system';
import { isOffered } from './offers';
import { type NewEntry, stamp } from '../recording/recorder';
import type { Session } from './session';

interface Needs {
  store: Pick<Store, 'adopt'>;
  system: System;
  show: (id: string) => Promise<Session>;
}

export async function fork(original: Session, before: string, { store, system, show }: Needs): Promise<void> {
  await original.stored.refresh();
  const { conversation } = original;
  const message = conversation.exchange(before)?.message;
  if (!message) return;
  const own: NewEntry[] = [
    { type: 'forked-from', from: original.id, ...conversation.reach.onward },
    ...original.model.inherited,
  ];
  const entries = [...entriesBefore(conversation, before), ...own.map((entry) => stamp(entry, system))];
  const { id } = await store.adopt({ id: system.newId(), entries }, { persist: !original.isMemoryOnly });
  await original.recorder.record({ type: 'forked-to', to: id, before });
  const attachments = message.attachments.filter((each) => !isOffered(each));
  (await show(id)).composer.append({ text: message.text, attachments });
}
