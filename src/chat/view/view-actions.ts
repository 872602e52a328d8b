/** What both a button in a view and a command of the palette can do. */
import type { Editor } from '../ports/editor';
import type { Attached } from '../ports/workspace';
import type { Milestones } from '../session/milestones';
import { type Sending, sendMessage } from '../session/send';
import type { Session } from '../session/session';
import type { View } from './view';

export interface SendNeeds {
  editor: Pick<Editor, 'askAboutSecrets'>;
  milestones: Milestones;
}

/** Gives false if the message was not taken, so that it can stay in the box. */
export async function send(
  view: View,
  session: Session,
  sending: Sending,
  needs: SendNeeds,
): Promise<boolean> {
  if (view.session === session) {
    view.presenter.turnPage('latest');
    view.presenter.setPreviewOpen(false);
  }
  const target = await sendMessage(session, sending, needs.editor, () => view.writable());
  if (target) await needs.milestones.wroteIn(target);
  return target !== undefined;
}

/** `take` is given the most bytes that one attachment may have. */
export function attach(
  { presenter }: View,
  session: Session,
  take: (maxBytes: number) => Attached[] | Promise<Attached[]>,
): Promise<void> {
  return session.composer.inOrder(async () => {
    const results = await take(session.inputs.attachmentMaxBytes);
    for (const result of results) {
      if (result.kind === 'attachment') session.composer.attach(result.attachment, result.isExcerpt);
      if (result.kind === 'raw-image')
        presenter.tell({ type: 'raw-image', name: result.name, data: result.data });
    }
    const refusals = results.flatMap((result) => (result.kind === 'refused' ? result.reason : []));
    session.showAlert(refusals.join(' ') || undefined);
  });
}

export async function restart({ presenter }: View, session: Session): Promise<void> {
  const { exchanges, handoff } = session.conversation;
  if (exchanges.length === 0 && !handoff) return session.showRemark('There is nothing to hand off yet.');
  session.showAlert(undefined);
  const writing = session.handoff.open();
  presenter.tell({ type: 'focus', target: 'handoff' });
  await writing;
}

export async function showContext({ presenter }: View, session: Session): Promise<void> {
  await session.inputs.refresh();
  presenter.setPreviewOpen(true);
}
