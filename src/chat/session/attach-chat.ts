/** `@chat` and `@history`: opening other conversations to this one, and closing them again. */
import { WHOLE_WORKSPACE } from '../../core/conversation/reach';
import { briefQuotes } from '../../core/handoff/brief-quotes';
import type { Editor } from '../ports/editor';
import type { Store } from '../ports/store';
import type { Mention } from '../ports/workspace';
import type { Session } from './session';

const CHAT = { value: 'chat', detail: 'Attach a past conversation' };
const HISTORY = { value: 'history', detail: "Let the model look up all of this workspace's conversations" };
const MEMORY_MENTIONS: Mention[] = [CHAT, HISTORY].map((each) => ({ ...each, needsChoice: true }));

export function isMemoryMention(value: string): boolean {
  return MEMORY_MENTIONS.some((mention) => mention.value === value);
}

/** A keyword goes before the files once it is typed whole. A file that is named like one needs a name of its own. */
export function withMemoryMentions(query: string, files: Mention[]): Mention[] {
  const keywords = MEMORY_MENTIONS.filter(({ value }) => value.startsWith(query.toLowerCase()));
  const others = files.map((file) =>
    isMemoryMention(file.value) ? { ...file, value: `./${file.value}` } : file,
  );
  return isMemoryMention(query) ? [...keywords, ...others] : [...others, ...keywords];
}

export function attachMemoryMention(
  session: Session,
  value: string,
  store: Pick<Store, 'list' | 'reader'>,
  editor: Pick<Editor, 'pickConversation'>,
): Promise<void> {
  // A message that is sent straight after it must wait for it.
  return session.composer.inOrder(async () => {
    if (value === HISTORY.value) return open(session, WHOLE_WORKSPACE, []);
    const others = (await store.list()).filter(({ id }) => id !== session.id);
    if (others.length === 0) return session.showRemark('This workspace has no other conversation to attach.');
    const id = await editor.pickConversation(others);
    if (id !== undefined) await attachChat(session, id, store);
  });
}

export async function attachChat(
  session: Session,
  id: string,
  { reader }: Pick<Store, 'reader'>,
): Promise<void> {
  if (id === session.id) return session.showAlert('A conversation cannot be attached to itself.');
  const read = await reader.read(id);
  if (!read) return session.showAlert('That conversation is no longer in the history.');
  await open(session, id, briefQuotes(read.conversation, id));
}

export async function takeBackReach(session: Session, to: string): Promise<void> {
  if (session.conversation.reach.attached.has(to))
    await session.recorder.record({ type: 'reach', to, on: false, quotes: [] });
}

async function open(session: Session, to: string, quotes: ReturnType<typeof briefQuotes>): Promise<void> {
  if (session.conversation.reach.attached.has(to)) return;
  await session.recorder.record({ type: 'reach', to, on: true, quotes });
  await session.refreshSources();
}
