/** What the buttons of the restart card and of the handoff do. */
import { briefAsPrompt } from '../../../core/export/copy-as-prompt';
import { withPurpose } from '../../../core/handoff/draft';
import type { Editor } from '../../ports/editor';
import type { Milestones } from '../../session/milestones';
import { askAboutSecrets } from '../../recording/send-checks';
import type { Session } from '../../session/session';
import type { Sessions } from '../../session/sessions';
import type { Handlers } from './intents';
import type { View } from '../view';
import { restart } from '../view-actions';
import {
  moveToNewConversation,
  pickUp,
  startFromHandoff,
  type StartNeeds,
} from '../../session/start-from-handoff';

type HandoffHandlers = Pick<Handlers, 'card' | 'pick-up' | Extract<keyof Handlers, `handoff-${string}`>>;

export function handoffHandlers(
  view: View,
  {
    milestones,
    sessions,
    editor,
  }: { milestones: Milestones; sessions: Sessions; editor: Pick<Editor, 'copy'> },
  needs: StartNeeds,
): HandoffHandlers {
  const goOnIn = async (fresh: Session | undefined): Promise<void> => fresh && milestones.wroteIn(fresh);
  return {
    card: ({ answer }, session) => {
      if (answer === 'handoff') return restart(view, session);
      if (answer === 'empty') return view.startNew();
      if (answer === 'move') return moveToNewConversation(session, needs).then(goOnIn);
      return session.adviser.answer(answer === 'turn-off' ? 'turned-off' : answer);
    },
    'pick-up': async ({ id }, empty) => {
      if (view.session !== empty) return;
      const fresh = await sessions.use(id, (old) => pickUp(old, needs));
      if (!fresh) return view.open(id);
      fresh.composer.append(empty.composer);
      empty.composer.update({ text: '', attachments: [] });
      await goOnIn(fresh);
    },
    'handoff-edit': ({ text }, { handoff }) => {
      view.presenter.handoffEdited(text);
      handoff.edit(text);
    },
    'handoff-purpose': ({ text }, { handoff }) => handoff.setPurpose(text),
    'handoff-lookup': ({ on }, { handoff }) => handoff.setLookup(on),
    'handoff-rewrite': async (_, { handoff }) => {
      const purpose = await askAboutSecrets(
        { text: handoff.purpose, attachments: [] },
        needs.editor,
        'the purpose',
      );
      if (purpose && handoff.isOpen) await handoff.write(purpose.text.trim());
    },
    'handoff-start': (brief, session) => startFromHandoff(session, brief, needs).then(goOnIn),
    'handoff-copy': ({ text }, { conversation, handoff }) =>
      editor.copy(briefAsPrompt(conversation, withPurpose(text, handoff.purpose))),
    'handoff-cancel': (_, session) => session.exclusively(() => Promise.resolve(session.handoff.cancel())),
  };
}
