/** Leads each intent of a page to one use case, in the conversation that the page showed at the time. */
import { earlierMessage } from '../../../core/conversation/earlier-message';
import type { Intent, PageMessage } from '../../../protocol/intents';
import type { Action } from '../../../protocol/view';
import { handoffHandlers } from './handoff-intents';
import type { Erasure } from '../../history/erasure';
import { historyHandlers } from './history-intents';
import type { Access } from '../../memory/access';
import { saveOthers, saveShown } from '../../history/saving';
import { attachMemoryMention, isMemoryMention, withMemoryMentions } from '../../session/attach-chat';
import { memoryHandlers, remember } from './memory-intents';
import type { Notes } from '../../memory/notes';
import type { Editor } from '../../ports/editor';
import type { Store } from '../../ports/store';
import type { System } from '../../ports/system';
import type { Workspace } from '../../ports/workspace';
import { redoLast, retry } from '../../session/redo';
import { leaveOut, planNext, takeBack, updateProject } from '../../session/context-actions';
import { fork } from '../../session/fork';
import type { Milestones } from '../../session/milestones';
import type { Sending } from '../../session/send';
import type { Session } from '../../session/session';
import type { Sessions } from '../../session/sessions';
import { codeHandlers, type HandlersOf } from './code-intents';
import { warmUp } from '../../session/warm-up';
import type { View } from '../view';
import { attach, send, showContext } from '../view-actions';
import type { Views } from '../views';

export interface IntentNeeds {
  sessions: Sessions;
  views: Views;
  erasure: Erasure;
  access: Access;
  milestones: Milestones;
  notes: Notes;
  store: Store;
  workspace: Workspace;
  editor: Editor;
  system: System;
  report: (error: unknown) => void;
}

export type Handlers = HandlersOf<Exclude<Intent['type'], 'ready' | 'focused'>>;

const SLASH_COMMANDS = {
  new: 'new',
  restart: 'restart',
  clear: 'clear',
  export: 'export',
  history: 'browse',
  model: 'selectModel',
} as const;
const PICKER_ACTIONS: Action[] = ['connect', 'selectModel', 'setWindow', 'export'];
const CONTINUE = 'Continue from where you were cut off.';
/** Reading a long journal would take the processor from the page. Whatever needs it sooner reads it at once. */
const FIRST_PAINT_MS = 200;
const OPENABLE_LINK = /^(https?:\/\/|mailto:)/i;

/** Gives the function that takes this view's messages. */
export function intentsOf(view: View, needs: IntentNeeds): (message: PageMessage) => Promise<void> {
  const { sessions, views, system } = needs;
  const handlers = handlersOf(view, needs);
  return async ({ conversation, intent }) => {
    if (intent.type === 'ready') return pageLoaded(view, views, system, intent.remembered);
    if (intent.type === 'focused') return intent.on ? views.markUsed(view) : undefined;
    // A page asks for these by itself.
    if (intent.type !== 'page' && intent.type !== 'history-recent') views.markUsed(view);
    const handle = handlers[intent.type] as (intent: Intent, session: Session) => unknown;
    try {
      await sessions.use(conversation || (await view.current()).id, (session) => handle(intent, session));
    } finally {
      if (endsInBox(intent)) view.presenter.tell({ type: 'focus', target: 'message' });
    }
  };
}

/** Most of these open a picker, which gives the focus to the open file when it closes. The next key would go there. */
function endsInBox(intent: Intent): boolean {
  if (intent.type === 'slash') return intent.command !== 'history' && intent.command !== 'restart';
  if (intent.type === 'action') return PICKER_ACTIONS.includes(intent.action);
  if (intent.type === 'attach-mention') return isMemoryMention(intent.value);
  return intent.type === 'remember' || intent.type === 'take-back';
}

async function pageLoaded(view: View, views: Views, system: System, remembered?: string): Promise<void> {
  const { presenter } = view;
  presenter.ready();
  if (remembered && remembered !== presenter.shownId) await view.resume(remembered);
  else if (presenter.showsCachedTail) await system.pause(FIRST_PAINT_MS);
  const session = await view.current();
  views.markRead();
  await session.stored.refresh();
  await session.exclusively(async () => session.isAtRest && session.adviser.suggest(system.now()));
  await Promise.all([session.refreshModelAndProject(), presenter.notices.lookForLostHistory(session)]);
}

function handlersOf(view: View, needs: IntentNeeds): Handlers {
  const { erasure, store, workspace, editor, system } = needs;
  const { presenter } = view;
  const show = (id: string): Promise<Session> => view.show(id);
  const unanswered = new Map<number, Sending>();
  const answerSend = (token: number, accepted: boolean): void => {
    if (unanswered.delete(token)) presenter.tell({ type: 'send-result', token, accepted });
  };

  return {
    ...historyHandlers(view, needs),
    ...memoryHandlers(view, needs),
    ...handoffHandlers(view, needs, { store, editor, system, show }),

    send: async ({ text, token }, session) => {
      const sending: Sending = { text, author: presenter, state: 'waiting' };
      unanswered.set(token, sending);
      try {
        answerSend(token, await send(view, session, sending, needs));
      } finally {
        answerSend(token, false);
      }
    },
    withdraw: ({ token }) => {
      const sending = unanswered.get(token);
      if (sending?.state !== 'waiting') return;
      sending.state = 'withdrawn';
      answerSend(token, false);
    },
    stop: (_, { queue }) => queue.stop(),
    resume: (_, { queue }) => queue.resume(),
    continue: (_, session) =>
      send(view, session, { text: CONTINUE, withDraft: false, state: 'waiting' }, needs),
    'cancel-queued': ({ id }, { recorder }) => recorder.record({ type: 'cancel', message: id }),
    draft: ({ text }, session) => {
      session.composer.update({ text }, presenter);
      session.related.typed(text);
      presenter.draftChanged();
      warmUp(session, text).catch(needs.report);
    },
    'earlier-message': ({ back }, { conversation }) =>
      presenter.tell({
        type: 'earlier-message',
        back,
        text: earlierMessage(conversation, back)?.text ?? null,
      }),

    pin: ({ id, speaker, on }, { recorder }) => recorder.record({ type: 'pin', message: id, speaker, on }),
    'leave-out': ({ id, on }, session) => leaveOut(session, id, on),
    delete: ({ id }, session) => erasure.confirmAndDeleteMessage(session, id),
    fork: ({ id }, session) => fork(session, id, { store, system, show }),
    retry: ({ id }, session) => retry(session, id),
    'try-again': (_, session) => redoLast(session, 'again'),
    'take-back': async (_, session) => {
      const text = await takeBack(session);
      if (text && view.session === session) presenter.tell({ type: 'restore-text', text });
      else if (text) session.composer.append({ text, attachments: [] });
    },

    page: ({ to }) => presenter.turnPage(to),
    find: ({ query, step }) => presenter.find(query, step),
    'open-conversation': ({ id }) => view.open(id),
    action: ({ action }, session) => act(action, view, session, needs),
    slash: async ({ command, text }, session) => {
      if (command !== 'remember') return editor.run(SLASH_COMMANDS[command]);
      const isSaved = await remember(needs.notes, { text, conversation: session.id }, session);
      if (!isSaved && text) session.composer.append({ text: `/remember ${text}`, attachments: [] });
    },
    'dismiss-notice': ({ id }) => presenter.notices.dismiss(id),
    'close-preview': () => presenter.setPreviewOpen(false),
    'open-raw-request': async (_, session) => {
      const { request } = await planNext(session, session.outgoing);
      return editor.openAttachment({
        kind: 'text',
        name: 'next-request.json',
        text: JSON.stringify(await session.inputs.encode(request), null, 2),
      });
    },

    complete: async ({ query }) =>
      presenter.tell({
        type: 'completions',
        query,
        mentions: withMemoryMentions(query, await workspace.complete(query)),
      }),
    'attach-mention': ({ value }, session) =>
      isMemoryMention(value)
        ? attachMemoryMention(session, value, store, editor)
        : attach(view, session, async (maxBytes) => [await workspace.attachMention(value, maxBytes)]),
    'attach-image': ({ image }, session) =>
      attach(view, session, () => [{ kind: 'attachment', attachment: image }]),
    'image-unreadable': ({ name }, session) =>
      attach(view, session, () => [
        { kind: 'refused', reason: `${name} is not a PNG, JPEG, GIF or WebP image that can be read.` },
      ]),
    'remove-attachment': ({ index }, session) => {
      session.composer.update({ attachments: session.composer.attachments.toSpliced(index, 1) });
      session.showAlert(undefined);
    },
    'open-attachment': ({ id, index }, { conversation, composer }) => {
      const owner = id === null ? composer : conversation.entry(id);
      const attachment = owner && 'attachments' in owner && owner.attachments[index];
      return attachment && editor.openAttachment(attachment);
    },

    copy: ({ text }) => editor.copy(text),
    'open-link': ({ url }) => OPENABLE_LINK.test(url) && editor.openLink(url),
    ...codeHandlers(view, needs),
  };
}

function act(
  action: Action,
  view: View,
  session: Session,
  { sessions, store, editor }: Pick<IntentNeeds, 'sessions' | 'store' | 'editor'>,
): unknown {
  switch (action) {
    case 'retry':
      return redoLast(session, 'retry');
    case 'forgetRefusals':
      session.inputs.refusals.forget();
      return sessions.all().forEach((each) => each.changed());
    case 'countMonth': {
      const { today, settings } = session.inputs.current();
      return session.monthCost.count(session, today, settings.cache).then(() => session.changed());
    }
    case 'save':
      return saveShown(store, session);
    case 'saveOthers':
      return saveOthers(store, session.id);
    case 'new':
      return view.startNew();
    case 'context':
      return showContext(view, session);
    case 'updateProject':
      return updateProject(session);
    default:
      return editor.run(action);
  }
}
