/** The intents between the chat and the editor: a reply's edits, blocks and paths, and the chips on offer. */
import { fitSetup } from '../../../core/prompt/fit-setup';
import { standingProposals } from '../../../core/conversation/proposals';
import type { Intent } from '../../../protocol/intents';
import type { Editor } from '../../ports/editor';
import type { Workspace } from '../../ports/workspace';
import type { Session } from '../../session/session';
import { PROPOSE_EDIT } from '../../tools/edit-tools';
import type { View } from '../view';
import { attach, send, type SendNeeds } from '../view-actions';

export type HandlersOf<Types extends Intent['type']> = {
  [Type in Types]: (intent: Extract<Intent, { type: Type }>, session: Session) => unknown;
};

const READ_ONLY = 'This conversation cannot be written to, so its edits cannot be applied.';

export function codeHandlers(
  view: View,
  needs: SendNeeds & { editor: Editor; workspace: Workspace },
): HandlersOf<'offer' | 'edits' | 'use-code' | 'unmark-applied' | 'open-path'> {
  const { editor, workspace } = needs;
  return {
    offer: ({ how }, session) => {
      const { offers, composer } = session;
      if (how === 'drop-file') return offers.drop();
      if (how === 'drop-command') return workspace.forgetFailedCommand();
      if (how === 'attach-command')
        return attach(view, session, async (maxBytes) =>
          offers.failedCommand ? [await workspace.attachTerminal('failure', maxBytes)] : [],
        );
      const shown = offers.shown(composer.attachments);
      return shown && editor.openAttachment(shown.attachment);
    },
    edits: async ({ how, id, edits: ids }, session) => {
      if (how === 'ask') {
        const text = exactEditRequest(session, id, ids);
        return text && send(view, session, { text, withDraft: false, state: 'waiting' }, needs);
      }
      if (how !== 'review' && !session.isWritable) return session.showAlert(READ_ONLY);
      session.showAlert((await session.edits[how](id, ids)) ?? undefined);
    },
    'use-code': async ({ how, id, code, language }, { edits }) => {
      const problem = await edits.useBlock(how, id, code, language);
      if (problem) editor.showError(problem);
    },
    'unmark-applied': ({ id }, { edits }) => edits.unmark(id),
    'open-path': async ({ path, line }) => {
      const files = await workspace.locate(path);
      if (files.length === 0) return editor.showError(`${path} is not a file in this workspace.`);
      const file = files.length === 1 ? files[0] : await editor.chooseFile(files);
      if (file) await editor.openFile(file, line);
    },
  };
}

function exactEditRequest({ conversation, inputs }: Session, id: string, ids: string[]): string | undefined {
  const exchange = conversation.exchange(id);
  const entry = exchange && standingProposals(exchange).find((each) => ids.includes(each.entry.id))?.entry;
  if (!entry?.refusal) return undefined;
  const { tools } = fitSetup(conversation, inputs.current()).setup;
  const form = tools.includes(PROPOSE_EDIT.definition)
    ? 'with propose_edit'
    : 'as a unified diff with lines of context';
  return `${entry.refusal} Give that change as an exact edit, ${form}, and leave nothing out.`;
}
