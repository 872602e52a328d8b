/** Which conversation this window shows, and the use cases that begin, leave or add to it. */
import { isBlank } from '../core/text';
import type { Connection } from './models/connection';
import type { Draft } from './ports/store';
import type { Ports, Services } from './services';
import { Surroundings } from './models/request-inputs';
import { Thread } from './session/session';
import { clearedOfSecrets, objectionTo, type Outgoing } from './session/send-checks';

export class Chat {
  readonly services: Services;
  /** Undefined until the first conversation has been read. */
  thread: Thread | undefined;

  private turn: Promise<unknown> = Promise.resolve();
  private readonly listeners = new Set<() => void>();
  private isSettling = false;

  constructor(ports: Ports, connection: Connection) {
    this.services = {
      ...ports,
      connection,
      surroundings: new Surroundings(ports, connection),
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
  inTurn<Result>(work: (thread: Thread) => Result | Promise<Result>): Promise<Result> {
    const result = this.turn.then(async () => work(await this.writableThread()));
    this.turn = result.catch(() => undefined);
    return result;
  }

  /** Only within `inTurn`. A reply that streams in the present conversation is stopped. */
  async switchTo(id: string = this.services.system.newId(), draft?: Draft): Promise<Thread> {
    await this.thread?.close();
    this.thread = await Thread.open(this.services, id);
    if (draft) this.thread.composer.update(draft);
    this.changed();
    return this.thread;
  }

  /** Looks again at the server and the project's instructions, for the panel's sake. */
  async lookAround(): Promise<void> {
    const { connection, surroundings } = this.services;
    await connection.server();
    this.changed();
    await surroundings.refresh();
    this.changed();
  }

  /** Gives false if the message was not taken, so that it can stay in the box. */
  send(text: string, { alone = false, withDraft = true } = {}): Promise<boolean> {
    return this.inTurn(async (current) => {
      const attachments = withDraft ? current.composer.attachments : [];
      if (isBlank(text) && attachments.length === 0) return false;
      const message = await this.vet(current, {
        text: text.toWellFormed(),
        attachments,
        ...(alone && { alone }),
      });
      if (!message) return false;

      const thread = current.stored.saving.kind === 'newer-format' ? await this.switchTo() : current;
      await thread.queue.send({ type: 'message', ...message });
      // Another window may have cleared the conversation at this very moment.
      if (thread.stored.saving.kind === 'cleared') return false;
      const { composer } = current;
      const remaining = composer.attachments.filter((each) => !attachments.includes(each));
      if (withDraft)
        composer.update({ text: composer.text === text ? '' : composer.text, attachments: remaining });
      await thread.adviser.conversationBegan();
      return true;
    });
  }

  newConversation(): Promise<void> {
    return this.inTurn(async (thread) => {
      await thread.adviser.answer('restarted');
      const isUnused =
        thread.conversation.entries.length === 0 && thread.stored.saving.kind !== 'newer-format';
      if (!isUnused) await this.switchTo(await this.services.store.unusedWithDraft());
    });
  }

  open(id: string): Promise<void> {
    return this.inTurn(async (thread) => {
      if (thread.id === id) return;
      const present = await this.services.store.locate(id);
      if (present) await this.switchTo(present);
      else thread.object('That conversation is no longer in the history.');
    });
  }

  async dispose(): Promise<void> {
    await this.thread?.close();
    await this.services.store.flush();
  }

  private async vet(thread: Thread, message: Outgoing): Promise<Outgoing | undefined> {
    const { surroundings, editor } = this.services;
    const needsDescription = message.attachments.some(({ kind }) => kind === 'image');
    const circumstances = needsDescription ? await surroundings.refresh() : surroundings.current();
    thread.object(objectionTo(message, thread.conversation, circumstances));
    return thread.objection ? undefined : clearedOfSecrets(message, editor);
  }

  private async writableThread(): Promise<Thread> {
    const thread = this.thread ?? (await this.switchTo(await this.services.store.currentId()));
    if (thread.stored.saving.kind !== 'cleared') return thread;
    // Another window cleared it. What is being typed here was not part of that.
    const { text, attachments } = thread.composer;
    return this.switchTo(undefined, { text, attachments });
  }

  private changed(): void {
    for (const listener of this.listeners) listener();
    const { thread } = this;
    if (this.isSettling || !thread || !(thread.isAtRest || thread.stored.saving.kind === 'cleared')) return;
    this.isSettling = true;
    this.inTurn((current) => {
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
