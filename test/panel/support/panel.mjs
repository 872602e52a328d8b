// The panel in plain Chromium, with the test as its host.
import assert from 'node:assert/strict';
import * as v from 'valibot';
import { pageMessageSchema } from '../../../src/protocol/intents.ts';
import { envelopeSchema } from '../../../src/protocol/updates.ts';
import { launchBrowser } from '../../support/editor/browser.mjs';
import { servePanel } from './site.mjs';
import { snapshot } from './views.mjs';

class Panel {
  /** Uncaught errors and breaches of the content policy. */
  problems = [];
  requests = [];
  number = 0;

  async start() {
    [this.site, this.browser] = await Promise.all([servePanel(), launchBrowser()]);
    this.page = await this.browser.newPage();
    this.page.setDefaultTimeout(20_000);
    this.page.on('pageerror', (error) => this.problems.push(error.message));
    this.page.on('request', (request) => this.requests.push(request.url()));
    await this.page.exposeFunction('reportProblem', (problem) => this.problems.push(problem));
    await this.page.addInitScript(() => {
      window.intents = [];
      window.acquireVsCodeApi = () => ({
        postMessage: (message) =>
          !['focused', 'history-recent'].includes(message.intent.type) &&
          window.intents.push(structuredClone(message)),
        setState: (state) => (window.savedState = state),
      });
      window.addEventListener('securitypolicyviolation', (event) =>
        window.reportProblem(event.violatedDirective),
      );
    });
    this.box = this.page.getByRole('textbox', { name: 'Message' });
    this.log = this.page.getByRole('log', { name: 'Conversation' });
    this.questions = this.page.getByRole('article', { name: 'You' });
    this.replies = this.page.getByRole('article', { name: 'Assistant' });
  }

  async stop() {
    await this.browser?.close();
    this.site?.close();
  }

  /** Loads the page and leaves its `ready` unanswered. */
  async load() {
    this.requests = [];
    await this.page.setViewportSize({ width: 400, height: 700 });
    await this.page.goto(`${this.site.origin}/index.html`);
    await this.next('ready');
  }

  async open(state = {}) {
    await this.load();
    await this.tell(...snapshot(state));
    if (state.list?.length) await this.page.locator('.item').first().waitFor({ state: 'attached' });
    await this.drawn();
  }

  /** Sends one envelope, and resolves when it has been drawn. */
  async tell(...updates) {
    await this.deliver(v.parse(envelopeSchema, { number: ++this.number, updates }));
  }

  async deliver(data) {
    await this.page.evaluate((json) => window.postMessage(JSON.parse(json)), JSON.stringify(data));
    await this.drawn();
  }

  async drawn() {
    await this.page.evaluate(
      () => new Promise((resolve) => setTimeout(() => requestAnimationFrame(() => setTimeout(resolve)))),
    );
  }

  /** Waits for the oldest intent of that type that has not been taken, and takes it. */
  async next(type) {
    const handle = await this.page.waitForFunction((type) => {
      const index = window.intents.findIndex(({ intent }) => intent.type === type);
      return index >= 0 && window.intents.splice(index, 1)[0];
    }, type);
    return this.#opened(await handle.jsonValue());
  }

  /** Takes every intent so far, or those of one type. */
  async take(type) {
    const intents = await this.page.evaluate((type) => {
      const taken = window.intents.filter(({ intent }) => !type || intent.type === type);
      window.intents = window.intents.filter((intent) => !taken.includes(intent));
      return taken;
    }, type);
    return intents.map((message) => this.#opened(message));
  }

  /** `addressee` is the conversation that the intent last taken named. */
  #opened(message) {
    const { conversation, intent } = v.parse(pageMessageSchema, message);
    this.addressee = conversation;
    return intent;
  }

  button(name, within = this.page) {
    return within.getByRole('button', { name, exact: true });
  }

  /** Clicks a button and resolves to the intents that this sent. */
  async press(name, within) {
    await this.take();
    await this.button(name, within).click();
    return this.take();
  }

  focusedName() {
    return this.page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.id);
  }
}

/** Call inside `describe`. A test fails if the page throws or breaches its content policy. */
export function usePanel() {
  const panel = new Panel();
  before(() => panel.start());
  after(() => panel.stop());
  afterEach(() => assert.deepEqual(panel.problems.splice(0), []));
  return panel;
}
