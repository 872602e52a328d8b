/** The chat as the panel and the palette drive it: each intent leads to one use case. */
import type { Attachment } from '../../core/conversation/entries';
import { earlierMessage } from '../../core/conversation/earlier-message';
import type { Intent } from '../../protocol/intents';
import type { Envelope } from '../../protocol/updates';
import type { Action } from '../../protocol/view';
import type { Chat } from '../chat';
import { Erasure } from '../history/erasure';
import { saveOthers, saveShown } from '../history/saving';
import type { Attached } from '../ports/workspace';
import type { NewEntry } from '../session/recorder';
import { redoLast, retry } from '../reply/redo';
import { startFromHandoff } from '../handoff/start-from-handoff';
import { leaveOut, takeBack, updateProject } from '../session/context-actions';
import { Presenter } from './presenter';

type Handlers = { [Type in Intent['type']]: (intent: Extract<Intent, { type: Type }>) => unknown };

const CONTINUE = 'Continue from where you were cut off.';
/** Reading a long journal would take the processor from the page. Whatever needs it sooner reads it at once. */
const FIRST_PAINT_MS = 200;
const OPENABLE_LINK = /^(https?:\/\/|mailto:)/i;

export class View {
  readonly presenter: Presenter;
  readonly erasure: Erasure;

  constructor(
    readonly chat: Chat,
    post: (envelope: Envelope) => void,
  ) {
    this.presenter = new Presenter(chat, post);
    this.erasure = new Erasure(chat);
  }

  async handle(intent: Intent): Promise<void> {
    await (this.handlers[intent.type] as (intent: Intent) => unknown)(intent);
  }

  /** Gives false if the message was not taken. */
  async send(text: string, options?: Parameters<Chat['send']>[1]): Promise<boolean> {
    this.presenter.turnPage('latest');
    return this.chat.send(text, options);
  }

  async restart(): Promise<void> {
    const session = await this.chat.exclusively((current) => current);
    const { exchanges, handoff } = session.conversation;
    if (exchanges.length === 0 && !handoff) return session.showAlert('There is nothing to hand off yet.');
    session.showAlert(undefined);
    const writing = session.handoff.write();
    this.presenter.tell({ type: 'focus', target: 'handoff' });
    await writing;
  }

  async showContext(): Promise<void> {
    await this.chat.exclusively(() => undefined);
    await this.chat.services.inputsReader.refresh();
    this.presenter.setPreviewOpen(true);
  }

  /** `take` is given the most bytes that one attachment may have. */
  async attach(take: (maxBytes: number) => Attached[] | Promise<Attached[]>): Promise<void> {
    await this.chat.exclusively(async (session) => {
      const results = await take(this.chat.services.inputsReader.attachmentMaxBytes);
      for (const result of results) {
        if (result.kind === 'attachment') session.composer.attach(result.attachment);
        if (result.kind === 'raw-image')
          this.presenter.tell({ type: 'raw-image', name: result.name, data: result.data });
      }
      session.showAlert(
        results.flatMap((result) => (result.kind === 'refused' ? result.reason : [])).join(' ') || undefined,
      );
    });
  }

  private readonly handlers: Handlers = {
    ready: () => this.shown(),

    send: async ({ text, token }) => {
      let accepted = false;
      try {
        accepted = await this.send(text);
      } finally {
        this.presenter.tell({ type: 'send-result', token, accepted });
      }
    },
    stop: () => this.chat.session?.queue.stop(),
    resume: () => this.chat.exclusively(({ queue }) => queue.resume()),
    continue: () => this.send(CONTINUE, { withDraft: false }),
    'cancel-queued': ({ id }) => this.record({ type: 'cancel', message: id }),
    draft: ({ conversation, text }) =>
      this.chat.exclusively((session) => {
        if (conversation === session.id) session.composer.update({ text });
        this.presenter.draftChanged();
      }),
    'earlier-message': ({ back }) =>
      this.chat.exclusively(({ conversation }) => {
        const message = earlierMessage(conversation, back);
        this.presenter.tell({ type: 'earlier-message', back, text: message?.text ?? null });
      }),

    pin: ({ id, speaker, on }) => this.record({ type: 'pin', message: id, speaker, on }),
    'leave-out': ({ id, on }) => this.chat.exclusively((session) => leaveOut(session, id, on)),
    delete: ({ id }) => this.confirmAndDelete(id),
    retry: ({ id }) => this.chat.exclusively((session) => retry(session, id)),
    'try-again': () => this.chat.exclusively((session) => redoLast(session, 'again')),
    'take-back': async () => {
      const text = await this.chat.exclusively(takeBack);
      if (text) this.presenter.tell({ type: 'restore-text', text });
      this.presenter.tell({ type: 'focus', target: 'message' });
    },
    'unmark-applied': ({ id }) => this.record({ type: 'applied', message: id, where: '' }),

    page: ({ to }) => this.chat.exclusively(() => this.presenter.turnPage(to)),
    find: ({ query, step }) => this.chat.exclusively(() => this.presenter.find(query, step)),
    'open-conversation': ({ id }) => this.chat.open(id),
    action: ({ action }) => this.act(action),
    'dismiss-notice': ({ id }) => this.presenter.notices.dismiss(id),
    'close-preview': () => this.presenter.setPreviewOpen(false),
    'open-raw-request': async () => {
      const { request } = await this.chat.exclusively(() => this.presenter.planDraft());
      const text = JSON.stringify(request, null, 2);
      await this.chat.services.editor.openAttachment({ kind: 'text', name: 'next-request.json', text });
    },

    card: ({ answer }) => {
      if (answer === 'handoff') return this.restart();
      if (answer === 'empty') return this.chat.newConversation();
      return this.chat.exclusively(({ adviser }) =>
        adviser.answer(answer === 'turn-off' ? 'turned-off' : answer),
      );
    },
    'handoff-edit': ({ text }) => {
      this.chat.session?.handoff.edit(text);
      this.presenter.handoffEdited(text);
    },
    'handoff-start': ({ text }) => startFromHandoff(this.chat, text),
    'handoff-cancel': () => this.chat.exclusively(({ handoff }) => handoff.cancel()),

    complete: async ({ query }) => {
      const mentions = await this.chat.services.workspace.complete(query);
      this.presenter.tell({ type: 'completions', query, mentions });
    },
    'attach-mention': ({ value }) =>
      this.attach(async (maxBytes) => [await this.chat.services.workspace.attachMention(value, maxBytes)]),
    'attach-image': ({ image }) => this.attach(() => [{ kind: 'attachment', attachment: image }]),
    'image-unreadable': ({ name }) =>
      this.attach(() => [
        { kind: 'refused', reason: `${name} is not a PNG, JPEG, GIF or WebP image that can be read.` },
      ]),
    'remove-attachment': ({ index }) =>
      this.chat.exclusively((session) => {
        session.composer.update({ attachments: session.composer.attachments.toSpliced(index, 1) });
        session.showAlert(undefined);
      }),
    'open-attachment': async ({ id, index }) => {
      const attachment = (await this.attachmentsOf(id))[index];
      if (attachment) await this.chat.services.editor.openAttachment(attachment);
    },

    copy: ({ text }) => this.chat.services.editor.copy(text),
    'open-link': ({ url }) => OPENABLE_LINK.test(url) && this.chat.services.editor.openLink(url),
    'open-path': async ({ path, line }) => {
      const { workspace, editor } = this.chat.services;
      const file = await workspace.locate(path);
      if (file) await editor.openFile(file, line);
      else editor.showError(`${path} is not a file in this workspace.`);
    },
    'use-code': async ({ how, id, code, language }) => {
      const { editor } = this.chat.services;
      const result = await editor.useCode(how, code, language);
      if (result.kind === 'refused') editor.showError(result.reason);
      if (result.kind === 'applied') await this.record({ type: 'applied', message: id, where: result.where });
    },
  };

  private async shown(): Promise<void> {
    const { chat, presenter } = this;
    presenter.ready();
    if (presenter.showsCachedTail) await chat.services.system.pause(FIRST_PAINT_MS);
    const session = await chat.exclusively(async (current) => {
      await current.stored.refresh();
      if (current.isAtRest) await current.adviser.suggest(chat.services.system.now());
      return current;
    });
    await Promise.all([chat.refreshModelAndProject(), presenter.notices.lookForLostHistory(session)]);
  }

  private record(entry: NewEntry): Promise<void> {
    return this.chat.exclusively(({ recorder }) => recorder.record(entry));
  }

  private act(action: Action): Promise<void> {
    const { chat } = this;
    switch (action) {
      case 'retry':
        return chat.exclusively((session) => redoLast(session, 'retry'));
      case 'forgetRefusals':
        chat.services.inputsReader.refusals.forget();
        return chat.refreshModelAndProject();
      case 'new':
        return chat.newConversation();
      case 'context':
        return this.showContext();
      case 'save':
        return chat.exclusively((session) => saveShown(chat.services.store, session));
      case 'saveOthers':
        return chat.exclusively(({ id }) => saveOthers(chat.services.store, id));
      case 'updateProject':
        return chat.exclusively((session) => updateProject(session, chat.services));
      default:
        return chat.services.editor.run(action);
    }
  }

  private async confirmAndDelete(id: string): Promise<void> {
    // The one on the screen now, whatever switch may be under way.
    const session = this.chat.session ?? (await this.chat.exclusively((current) => current));
    await this.erasure.confirmAndDeleteMessage(session, id);
  }

  private attachmentsOf(id: string | null): Promise<Attachment[]> {
    return this.chat.exclusively(({ conversation, composer }) => {
      const entry = id === null ? undefined : conversation.entry(id);
      return id === null ? composer.attachments : entry && 'attachments' in entry ? entry.attachments : [];
    });
  }
}
