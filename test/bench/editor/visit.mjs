/** One window with a new extension host, and the gauges that read it from outside. */
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../support/editor/until.mjs';

const PATIENCE_MS = 90_000;
/** Longer than the delays with which the editor and Cairn write their state. */
const QUIET = { forMs: 500, mostCpuMs: 25, mostCpuMsWhileProfiling: 150 };

export class Visit {
  #window;
  #devTools;
  #probe;
  #quietCpuMs = QUIET.mostCpuMs;

  /** `subject` has the extension's id, the key that opens it, and its newest word. */
  static async begin({ editor, probeFolder }, subject, folder) {
    const visit = new Visit(await editor.openWindow({ folder }), subject);
    await visit.#attach(probeFolder);
    await visit.settle();
    return visit;
  }

  constructor(window, subject) {
    this.#window = window;
    this.page = window.page;
    this.subject = subject;
  }

  async #attach(probeFolder) {
    this.#devTools = await this.page.context().newCDPSession(this.page);
    await this.#devTools.send('Performance.enable');
    this.#probe = path.join(probeFolder, `${await this.#window.extensionHostPid()}.sock`);
    await until('the probe to start', () => fs.existsSync(this.#probe), PATIENCE_MS);
  }

  /** Resolves to the time when the panel was usable, and the milliseconds that it and each step took. */
  async openPanel() {
    await this.expect(this.subject.newestWord);
    await this.page.keyboard.press(this.subject.key);
    const usableAt = await this.shownAt();
    const [keyAt, pageAt, scriptAt, boxAt] = await this.page.evaluate(async () => {
      const { workbenchKeyAt, pageBegunAt, scriptRunAt, boxShown } = top.watch;
      return [workbenchKeyAt, pageBegunAt, scriptRunAt, await boxShown];
    });
    const steps = { toPage: pageAt - keyAt, toScript: scriptAt - pageAt, toPaint: usableAt - scriptAt };
    return { usableAt, box: boxAt - keyAt, usable: usableAt - keyAt, ...steps };
  }

  async write(text) {
    await this.page.evaluate(() => top.watch.panel.document.querySelector('textarea').focus());
    await this.page.keyboard.insertText(text);
  }

  /** New Conversation, in the side bar. */
  startConversation() {
    return this.#ask('/new-conversation');
  }

  expect(text) {
    return this.page.evaluate((text) => top.watch.expect(text), text);
  }

  /** When what was expected had been painted. */
  shownAt() {
    return this.page.evaluate((patience) => {
      const giveUp = (_, reject) =>
        setTimeout(reject, patience, new Error('The panel did not show the text.'));
      return Promise.race([top.watch.shown, new Promise(giveUp)]);
    }, PATIENCE_MS);
  }

  enterAt() {
    return this.page.evaluate(() => top.watch.enterAt);
  }

  /** Waits until neither the page nor the extension host has work left. */
  async settle() {
    const spent = async () => (await this.pageCpu()) + (await this.hostCpu());
    const isQuiet = async () => {
      const before = await spent();
      await sleep(QUIET.forMs);
      return (await spent()) - before < this.#quietCpuMs;
    };
    await until('the editor to rest', isQuiet, PATIENCE_MS);
  }

  /** Milliseconds so far, on the one thread that runs the workbench and its webviews. */
  async pageCpu() {
    const { metrics } = await this.#devTools.send('Performance.getMetrics');
    return metrics.find(({ name }) => name === 'ThreadTime').value * 1000;
  }

  hostCpu() {
    return this.#ask('/cpu');
  }

  /** Bytes in use after garbage collection. */
  async memory() {
    await this.#devTools.send('HeapProfiler.collectGarbage');
    const { usedSize } = await this.#devTools.send('Runtime.getHeapUsage');
    return { page: usedSize, host: await this.#ask('/memory') };
  }

  /** Loading the code and `activate`, by the editor's own marks. Between the two it starts other extensions. */
  async activationMs() {
    const marks = await this.#ask('/marks');
    const timeOf = (step) =>
      marks.find(({ name }) => name === `code/extHost/${step}/${this.subject.extension}`).startTime;
    const spanOf = (step) => timeOf(`did${step}`) - timeOf(`will${step}`);
    return spanOf('LoadExtensionCode') + spanOf('ActivateExtension');
  }

  /** The size of the script files that the panel had received by `time`. */
  async scriptBytes(time) {
    const urls = await this.page.evaluate((time) => {
      const { performance } = top.watch.panel;
      const isIn = ({ responseEnd }) => performance.timeOrigin + responseEnd <= time;
      return performance
        .getEntriesByType('resource')
        .filter(isIn)
        .map(({ name }) => name);
    }, time);
    const files = [...new Set(urls)].map((url) => decodeURIComponent(new URL(url).pathname));
    return files
      .filter((file) => file.endsWith('.js'))
      .reduce((sum, file) => sum + fs.statSync(file).size, 0);
  }

  /** Bytes posted to the webview, as JSON, and stored in workspaceState, since the last call. */
  takeTraffic() {
    return this.page.evaluate(() => {
      const { posted, stored } = top.watch;
      const json = posted.splice(0).map((message) => JSON.stringify(message));
      return { posted: new Blob(json).size, stored: new Blob(stored.splice(0)).size };
    });
  }

  async startProfiles() {
    this.#quietCpuMs = QUIET.mostCpuMsWhileProfiling;
    await this.#devTools.send('Profiler.enable');
    await this.#devTools.send('Profiler.start');
    await this.#ask('/start-profile');
  }

  async stopProfiles() {
    const { profile } = await this.#devTools.send('Profiler.stop');
    return { page: profile, host: await this.#ask('/stop-profile') };
  }

  /** Leaves the Explorer showing, so that the folder's next window starts without the panel. */
  async hidePanel() {
    await this.page.locator('.activitybar .codicon-explorer-view-icon').click();
    await this.settle();
  }

  async end() {
    await this.#window.close();
    fs.rmSync(this.#probe, { force: true });
  }

  async #ask(question) {
    const [response] = await once(http.get({ socketPath: this.#probe, path: question }), 'response');
    const { value, error } = await json(response);
    if (error) throw new Error(`The probe could not answer ${question}: ${error}`);
    return value;
  }
}
