/** Cairn without the editor: the real chat, SDK client, store and workspace. A window is also its side bar's page. */
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { createChat } from '../../src/chat/chat.ts';
import { Connections } from '../../src/chat/models/connections.ts';
import { checkSettings } from '../../src/core/settings.ts';
import { createStore } from '../../src/storage/store.ts';
import { createWorkspace } from '../../src/workspace/workspace.ts';
import { ChatPage, trimsUnderway } from './chat-page.mjs';
import { fakeEditorFiles, writeChanges } from './editor-files.mjs';
import { inProcessWorker } from './jobs.mjs';
import { loadServer } from './load-server.mjs';
import { FakeMemento } from './memento.mjs';

/**
 * `root` is the global storage folder; `settings` are by their names after `cairn.`. Waits between retries
 * are recorded in `pauses` and skipped, unless `realPauses` is set.
 */
export function openChatWindow(options) {
  return new ChatWindow(options).load(options.remembered);
}

class ChatWindow extends ChatPage {
  pauses = [];
  logged = [];
  errors = [];
  /** What was asked of the editor, as `[name, ...arguments]`. */
  asked = [];
  /** The editor's tools that are ticked, as `{ name, invoke }`. */
  tools = [];
  /** The commands that were started. A test ends one with its `end(exitCode, output)`. */
  runs = [];
  /** What the user answers when the editor asks. */
  answers = { secrets: 'send', delete: 'here', code: { kind: 'applied', where: 'src/app.ts' } };

  constructor(options) {
    super();
    const { root, folder, trusted = true, key, idleTimeoutMs, memento = new FakeMemento() } = options;
    const { userState = new FakeMemento() } = options;
    const keys = options.keys ?? new Map(key ? [[new URL(options.settings.baseUrl).origin, key]] : []);
    this.options = { ...options, memento, userState, keys };
    this.settings = { ...options.settings };
    this.clock = { offset: 0, today: '2026-03-09', ...options.clock };
    this.files = fakeEditorFiles({ folders: folder ? [folder] : [], trusted });
    const editor = this.#editor();
    const connections = new Connections({
      keys: {
        get: async (origin) => keys.get(origin),
        set: async (origin, value) => void keys.set(origin, value),
        forget: async (origin) => void keys.delete(origin),
      },
      state: userState,
      createServer: (access) => loadServer(access, options.editorApi, { idleTimeoutMs }),
      now: () => Date.now() + this.clock.offset,
    });
    const identity = folder
      ? { uri: `file://${folder}`, name: folder.split(/[\\/]/).at(-1), path: folder }
      : { uri: '', name: 'No folder' };
    this.store = createStore({
      root,
      workspace: identity,
      memento,
      historyJob: watchingTrims((options.worker ?? inProcessWorker()).job('history')),
    });
    const workspace = createWorkspace(this.files);
    const ports = { store: this.store, workspace, editor, system: this.#system(), connections };
    const chat = createChat(ports, (envelope) => this.receive(envelope));
    this.attach(chat, chat.views.sideBar, options.patienceMs);
  }

  /** Open in Editor Tab, by default for the side bar's conversation. */
  openTab(id = this.session.id) {
    const page = new ChatPage();
    page.attach(
      this.chat,
      this.chat.views.addTab(id, (envelope) => page.receive(envelope)),
    );
    return page.load();
  }

  async change(settings) {
    Object.assign(this.settings, settings);
    await Promise.all(this.chat.sessions.all().map((session) => session.refreshModelAndProject()));
    await this.settled();
  }

  /** Closes this window and opens another on the same folder and state. */
  async reload() {
    await this.close();
    return openChatWindow({
      ...this.options,
      settings: this.settings,
      clock: this.clock,
      remembered: this.screen.conversation,
    });
  }

  async close() {
    await this.chat.dispose();
  }

  #system() {
    return {
      now: () => Date.now() + this.clock.offset,
      today: () => this.clock.today,
      newId: () => randomBytes(8).toString('hex'),
      pause: (ms, signal) => {
        this.pauses.push(ms);
        return sleep(this.options.realPauses ? ms : 1, undefined, { signal }).catch(() => undefined);
      },
      unlessSlow: async (work) => (this.isHistorySlow ? undefined : work),
      log: (line) => this.logged.push(line),
    };
  }

  #editor() {
    const dismissed = new Set();
    const asking =
      (name, answer) =>
      async (...args) => {
        this.asked.push([name, ...args]);
        return this.answers[answer];
      };
    return {
      settings: () => checkSettings((name) => this.settings[name]).settings,
      updateSettings: async (changes) => void Object.assign(this.settings, changes),
      wasDismissed: (question) => dismissed.has(question),
      dismiss: async (question) => void dismissed.add(question),
      showError: (text) => this.errors.push(text),
      askAboutSecrets: asking('askAboutSecrets', 'secrets'),
      confirmErasure: asking('confirmErasure', 'delete'),
      chooseErasures: async (choices) => {
        this.asked.push(['chooseErasures', choices]);
        return (this.answers.erasures ?? ((all) => all.filter(({ isLikely }) => isLikely)))(choices);
      },
      askForNote: async (...args) => (this.asked.push(['askForNote', ...args]), this.answers.notes?.shift()),
      pickConversation: async (summaries) =>
        summaries.find(({ title }) => title === this.answers.conversation)?.id,
      useCode: asking('useCode', 'code'),
      chooseFile: asking('chooseFile', 'file'),
      showChanges: asking('showChanges'),
      chosenTools: () =>
        this.tools.map(({ name }) => ({ name, description: name, input_schema: { type: 'object' } })),
      invokeTool: async (name, input) => this.tools.find((tool) => tool.name === name).invoke(input),
      runCommand: async (order) => {
        const run = {
          order,
          command: order.command ?? order.code,
          output: '',
          isCut: false,
          isRunning: true,
        };
        const ranToItsEnd = new Promise((resolve) => {
          run.end = (exitCode, output) =>
            resolve(!!Object.assign(run, { exitCode, output, isRunning: false }));
          run.stop = () => resolve(false);
        });
        this.runs.push(run);
        return { command: run.command, ranToItsEnd, read: () => run, stop: run.stop };
      },
      documentText: () => undefined,
      applyChanges: async (changes) => writeChanges(changes, this.files.state.unsaved),
      ...Object.fromEntries(
        ['rescue', 'run', 'copy', 'openLink', 'openFile', 'openAttachment'].map((name) => [
          name,
          asking(name),
        ]),
      ),
    };
  }
}

function watchingTrims(job) {
  return (question, options) => {
    const answer = job(question, options);
    if (question.name !== 'trim') return answer;
    trimsUnderway.add(answer);
    return answer.finally(() => trimsUnderway.delete(answer));
  };
}
