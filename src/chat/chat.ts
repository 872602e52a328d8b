/** Which conversation this window shows, and the use cases that begin, leave or add to it. */
import { isBlank } from '../core/text';
import type { Connection } from './models/connection';
import type { Draft } from './ports/store';
import type { Ports, Services } from './services';
import { RequestInputsReader } from './models/request-inputs';
import { Session } from './session/session';
import { askAboutSecrets, whyNotSendable, type Outgoing } from './session/send-checks';

export class Chat {
  readonly services: Services;
  /** Undefined until the first conversation has been read. */
  session: Session | undefined;

  private turn: Promise<unknown> = Promise.resolve();
  private readonly listeners = new Set<() => void>();
  private isSettling = false;

  constructor(ports: Ports, connection: Connection) {
    this.services = {
      ...ports,
      connection,
      inputsReader: new RequestInputsReader(ports, connection),
      changed: () => this.changed(),
      report: (error) => report(error, ports),
    };
  }

  onChange(listener: () => void): void {
    this.listeners.add(listener);
  }

  /**
   * Runs `work` on the open conversation, after all that was asked for before it. So messages are stored
   * in the order in which they were sent, and none falls between two conversations. Never nest it.
   */
  exclusively<Result>(work: (session: Session) => Result | Promise<Result>): Promise<Result> {
    const result = this.turn.then(async () => work(await this.writableSession()));
    this.turn = result.catch(() => undefined);
    return result;
  }

  /** Only within `exclusively`. A reply that streams in the present conversation is stopped. */
  async switchTo(id: string = this.services.system.newId(), draft?: Draft): Promise<Session> {
    await this.session?.close();
    this.session = await Session.open(this.services, id);
    if (draft) this.session.composer.update(draft);
    this.changed();
    return this.session;
  }

  /** Looks again at the server and the project's instructions, for the panel's sake. */
  async refreshModelAndProject(): Promise<void> {
    const { connection, inputsReader } = this.services;
    await connection.server();
    this.changed();
    await inputsReader.refresh();
    this.changed();
  }

  /** Gives false if the message was not taken, so that it can stay in the box. */
  send(text: string, { alone = false, withDraft = true } = {}): Promise<boolean> {
    return this.exclusively(async (current) => {
      const attachments = withDraft ? current.composer.attachments : [];
      if (isBlank(text) && attachments.length === 0) return false;
      const message = await this.vet(current, {
        text: text.toWellFormed(),
        attachments,
        ...(alone && { alone }),
      });
      if (!message) return false;

      const session = current.stored.saving.kind === 'newer-format' ? await this.switchTo() : current;
      await session.queue.send({ type: 'message', ...message });
      // Another window may have cleared the conversation at this very moment.
      if (session.stored.saving.kind === 'cleared') return false;
      const { composer } = current;
      const remaining = composer.attachments.filter((each) => !attachments.includes(each));
      if (withDraft)
        composer.update({ text: composer.text === text ? '' : composer.text, attachments: remaining });
      await session.adviser.conversationBegan();
      return true;
    });
  }

  newConversation(): Promise<void> {
    return this.exclusively(async (session) => {
      await session.adviser.answer('restarted');
      const isUnused =
        session.conversation.entries.length === 0 && session.stored.saving.kind !== 'newer-format';
      if (!isUnused) await this.switchTo(await this.services.store.unusedWithDraft());
    });
  }

  open(id: string): Promise<void> {
    return this.exclusively(async (session) => {
      if (session.id === id) return;
      const present = await this.services.store.locate(id);
      if (present) await this.switchTo(present);
      else session.showAlert('That conversation is no longer in the history.');
    });
  }

  async dispose(): Promise<void> {
    await this.session?.close();
    await this.services.store.flush();
  }

  private async vet(session: Session, message: Outgoing): Promise<Outgoing | undefined> {
    const { inputsReader, editor } = this.services;
    const needsDescription = message.attachments.some(({ kind }) => kind === 'image');
    const requestInputs = needsDescription ? await inputsReader.refresh() : inputsReader.current();
    session.showAlert(whyNotSendable(message, session.conversation, requestInputs));
    return session.alertText ? undefined : askAboutSecrets(message, editor);
  }

  private async writableSession(): Promise<Session> {
    const session = this.session ?? (await this.switchTo(await this.services.store.currentId()));
    if (session.stored.saving.kind !== 'cleared') return session;
    // Another window cleared it. What is being typed here was not part of that.
    const { text, attachments } = session.composer;
    return this.switchTo(undefined, { text, attachments });
  }

  private changed(): void {
    for (const listener of this.listeners) listener();
    const { session } = this;
    if (this.isSettling || !session || !(session.isAtRest || session.stored.saving.kind === 'cleared'))
      return;
    this.isSettling = true;
    this.exclusively((current) => {
      this.isSettling = false;
      return current.isAtRest ? current.adviser.suggest() : undefined;
    }).catch(this.services.report);
  }
}

/** The log gets the stack without the message, which may quote the user. */
function report(error: unknown, { editor, system }: Ports): void {
  const known = error instanceof Error ? error : new Error(String(error));
  const frames = (known.stack ?? '').split('\n').filter((line) => /^\s+at .*:\d+:\d+\)?$/.test(line));
  system.log([known.name, ...frames].join('\n'));
  editor.showError(known.message);
}
