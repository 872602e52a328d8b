// One editor window: a browser tab with an extension host of its own.
import { ExtensionHost } from './extension-host.mjs';
import { Prompts } from './prompts.mjs';
import { until } from './until.mjs';

const WEBVIEW = 'iframe.webview.ready[src*="extensionId=cairn.cairn-chat"]';
const LOADING = { timeout: 90_000, polling: 50 };

export class EditorWindow extends Prompts {
  #host;

  constructor({ page, server, folder }) {
    super(page);
    this.#host = new ExtensionHost(server, page);
    this.folder = folder;
    this.sideBar = page.locator('.part.sidebar');
    this.activeTab = page.locator('.editor-group-container.active .tab.active');
    this.code = page.locator('.editor-group-container.active .monaco-editor .view-lines').last();
    /** Cairn's panel as a FrameLocator, which stays good when the view or the window reloads. */
    this.panel = page.frameLocator(WEBVIEW).frameLocator('#active-frame');
  }

  /** Resolves when the extensions' commands and views are registered. */
  async ready() {
    const marks = ['code/didStartWorkbench', 'code/didLoadExtensions'];
    const reached = (marks) => marks.every((mark) => performance.getEntriesByName(mark).length > 0);
    await this.page.waitForFunction(reached, marks, LOADING);
  }

  /** Runs Open Chat, and resolves to the panel once its message box shows. */
  async openChat() {
    await this.command('Cairn: Open Chat');
    // Within `main`, since the page has a box before the panel is drawn.
    await this.panel.getByRole('main').getByRole('textbox', { name: 'Message', exact: true }).waitFor();
    return this.panel;
  }

  /** The page of the 'side-bar' or of the 'tab' that shows, for when both do. */
  view(place) {
    const frame =
      place === 'tab'
        ? `${WEBVIEW}:not([src*="purpose=webviewView"])`
        : `${WEBVIEW}[src*="purpose=webviewView"]`;
    return this.page.frameLocator(frame).frameLocator('#active-frame');
  }

  /** The panel as a Frame, for `evaluate`. It is good until the view reloads. */
  async panelFrame() {
    const body = await this.panel.locator('body').elementHandle();
    return body.ownerFrame();
  }

  /** Opens a file of the folder through Go to File, and resolves when its tab is the active one. */
  async openFile(name) {
    await this.quickOpen(name, name);
    await this.activeTab.filter({ hasText: name }).waitFor();
  }

  /** The lines that the active editor draws. */
  codeLines() {
    return this.code.evaluate((view) =>
      [...view.children]
        .sort((one, other) => one.offsetTop - other.offsetTop)
        .map((line) => line.textContent.replaceAll('\u00a0', ' ')),
    );
  }

  /** What the clipboard gets when `copy` runs. */
  async copiedBy(copy) {
    await this.page.evaluate(() => navigator.clipboard.writeText(''));
    await copy();
    return until('the clipboard to be filled', () =>
      this.page.evaluate(() => navigator.clipboard.readText()),
    );
  }

  async reload() {
    await Promise.all([this.page.waitForEvent('load', LOADING), this.command('Developer: Reload Window')]);
    await this.ready();
  }

  extensionHostPid() {
    return until('the extension host to run', () => this.#host.pid());
  }

  /** `kill -9` of this window's extension host. The editor then starts another by itself. */
  async killExtensionHost() {
    const killed = await this.extensionHostPid();
    this.#host.kill();
    await until('the extension host to end', () => this.#host.pid() !== killed);
  }

  /** `kill -9` of the extension host, then Reload Window. */
  async crashAndRecover() {
    await this.killExtensionHost();
    await this.reload();
  }

  /** Types a line into a real bash, and resolves to `{ succeeded }` when the command has ended. */
  async runInTerminal(line) {
    const terminal = this.page.locator('.terminal-wrapper.active .xterm');
    if (!(await terminal.isVisible())) await this.command('Terminal: Create New Terminal');
    const waitingPrompt = async () => {
      const rows = await terminal.locator('.xterm-rows').first().innerText();
      return /\[(?<number>\d+):(?<code>\d+)\]\s*$/.exec(rows)?.groups;
    };
    // Shell integration has started once it marks a prompt.
    await terminal.locator('.terminal-command-decoration').first().waitFor({ state: 'attached' });
    const before = await until('a prompt', waitingPrompt);

    await terminal.locator('textarea').first().focus();
    await this.page.keyboard.type(line);
    await this.page.keyboard.press('Enter');
    const after = await until('the command to end', async () => {
      const prompt = await waitingPrompt();
      return prompt?.number !== before.number && prompt;
    });
    return { succeeded: after.code === '0' };
  }

  /** Drags the side bar's edge. The editor allows no less than 170 pixels. */
  async resizeSideBar(width) {
    const box = await this.sideBar.boundingBox();
    const middle = box.y + box.height / 2;
    await this.page.mouse.move(box.x + box.width, middle);
    await this.page.mouse.down();
    await this.page.mouse.move(box.x + width, middle, { steps: 2 });
    await this.page.mouse.up();
    await this.page.mouse.move(0, 0);
    await until(`a side bar of ${width} px`, async () => (await this.sideBar.boundingBox()).width === width);
  }

  screenshot(file) {
    return this.page.screenshot({ path: file });
  }

  screenshotSideBar(file) {
    return this.sideBar.screenshot({ path: file });
  }

  async close() {
    await this.page.close();
    // The server would keep the host for hours, in case the tab came back.
    this.#host.kill();
  }
}
