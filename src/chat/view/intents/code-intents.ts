/** The intents between the chat and the editor: a reply's edits, blocks and paths, and the chips on offer. */
import { testToRerun } from '../../../core/advice/milestones/events';
import type { Attachment } from '../../../core/conversation/entries';
import { hasImportedReply } from '../../../core/conversation/masked';
import type { ShellOrder } from '../../ports/shell';
import type { Sessions } from '../../session/sessions';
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
  needs: SendNeeds & { editor: Editor; workspace: Workspace; sessions: Sessions },
): HandlersOf<'offer' | 'edits' | 'run' | 'running' | 'use-code' | 'unmark-applied' | 'open-path'> {
  const { editor, workspace } = needs;

  async function onEdits(intent: Extract<Intent, { type: 'edits' }>, session: Session): Promise<unknown> {
    const { how, id, edits: ids } = intent;
    const { edits } = session;
    if (how === 'ask') {
      const text = exactEditRequest(session, id, ids);
      return text && send(view, session, { text, withDraft: false, state: 'waiting' }, needs);
    }
    if (how === 'review' || how === 'review-all') {
      // The review may outlast the view's stay in this conversation.
      const settle = (how: 'apply' | 'discard'): Promise<void> =>
        needs.sessions.use(session.id, async (open) => {
          await onEdits({ ...intent, how }, open);
          if (open.alertText) editor.showError(open.alertText);
        });
      return session.showAlert(await edits.review(id, ids, how === 'review-all' ? settle : undefined));
    }
    if (!session.isWritable) return session.showAlert(READ_ONLY);
    if (how === 'discard' || how === 'revert') return session.showAlert(await edits[how](id, ids));
    const test = how === 'test' && testToRerun(session.conversation);
    const { isDone, problem } = await edits.apply(id, ids);
    session.showAlert(problem);
    return isDone && !problem && test && run(session, test, { unlessItPasses: true });
  }

  async function run(session: Session, order: ShellOrder, options = {}): Promise<void> {
    const sendOutput = async (output: Attachment): Promise<unknown> =>
      session.isWritable &&
      send(view, session, { text: '', attachments: [output], withDraft: false, state: 'waiting' }, needs);
    const problem = await session.commands.run(order, sendOutput, options);
    if (problem) session.showAlert(problem);
  }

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
    edits: onEdits,
    run: ({ id, code, language }, session) => {
      const exchange = session.conversation.exchange(id);
      if (!exchange || hasImportedReply(session.conversation, exchange))
        return session.showAlert('Cairn does not run imported text.');
      return run(session, { code, language });
    },
    running: ({ id, how }, { commands }) => commands.answer(id, how),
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
