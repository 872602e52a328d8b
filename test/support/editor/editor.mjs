// A real editor for tests: code-server with the .vsix installed, and a browser, all in one temporary folder.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { installExtensions, serve } from '../../../scripts/lib/code-server.mjs';
import { findCodeServer } from '../../../scripts/lib/find-code-server.mjs';
import { VSIX } from '../../../scripts/lib/paths.mjs';
import { profileAt } from '../../../scripts/lib/profile.mjs';
import { launchBrowserWithProfile } from './browser.mjs';
import { UserSettings } from './settings.mjs';
import { PATIENCE } from './until.mjs';
import { EditorWindow } from './window.mjs';

const EXTENSION_ID = 'cairn.cairn-chat';

const THEMES = {
  dark: { name: 'Dark Modern', cssClass: 'vs-dark' },
  light: { name: 'Light Modern', cssClass: 'vs' },
  'high contrast': { name: 'Default High Contrast', cssClass: 'hc-black' },
  'high contrast light': { name: 'Default High Contrast Light', cssClass: 'hc-light' },
};

export const runningEditors = new Set();

/**
 * `extensions` are .vsix files. `env` reaches the extension hosts and terminals.
 * `viewport` and `scale` shape the browser's tabs.
 */
export async function launchEditor({
  extensions = [VSIX],
  settings = {},
  env = {},
  workspaceTrust = false,
  viewport,
  scale,
} = {}) {
  const command = await findCodeServer();
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'cairn-')));
  const profile = profileAt(root);
  const userSettings = new UserSettings(profile, settings);
  const launch = {
    command,
    profile,
    env: { ...privateEnv(root), CAIRN_HISTORY_FOLDER: profile.historyFolder, ...env },
  };

  const steps = [
    serve({ ...launch, workspaceTrust }),
    launchBrowserWithProfile(path.join(root, 'browser'), { viewport, scale }),
    extensions.length > 0 && installExtensions({ ...launch, files: extensions }),
  ];
  const results = await Promise.allSettled(steps);
  const [server, browser] = results.map((result) => result.value);
  const editor = new Editor({ profile, userSettings, server, browser });
  const failure = results.find((result) => result.status === 'rejected');
  if (failure) {
    await editor.close();
    throw failure.reason;
  }
  browser.setDefaultTimeout(PATIENCE);
  runningEditors.add(editor);
  return editor;
}

function privateEnv(root) {
  const home = path.join(root, 'home');
  const tmp = path.join(root, 'tmp');
  fs.mkdirSync(tmp);
  writeFiles(home, {
    // The prompt gives the next command's number and the last one's exit code.
    '.bashrc': "PS1='[\\#:$?] '\n",
    '.gitconfig': '[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n',
  });
  return {
    PATH: process.env.PATH,
    HOME: home,
    TMPDIR: tmp,
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    EXTENSIONS_GALLERY: '{}',
    // Spares the server a login shell for each window, to learn an environment that we have just set.
    VSCODE_CLI: '1',
  };
}

function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
  }
}

class Editor {
  #settings;
  #removeRoot = () => fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  #windows = [];

  constructor({ profile, userSettings, server, browser }) {
    this.#settings = userSettings;
    this.server = server;
    this.browser = browser;
    this.root = profile.folder;
    this.globalStorage = path.join(profile.userData, 'User', 'globalStorage', EXTENSION_ID);
    this.historyFolder = profile.historyFolder;
    this.userData = profile.userData;
    this.logs = path.join(profile.userData, 'logs');
    process.once('exit', this.#removeRoot);
  }

  get windows() {
    return this.#windows.filter((window) => !window.page.isClosed());
  }

  /** Makes a new folder that holds `files`, a map from relative path to content. */
  makeFolder(files = {}, name = 'project') {
    const folder = path.join(fs.mkdtempSync(path.join(this.root, 'folder-')), name);
    fs.mkdirSync(folder);
    writeFiles(folder, files);
    return folder;
  }

  /** Opens `folder` (null for none), or else a new folder with `files`. `settings` are changed first. */
  async openWindow({ files, folder = this.makeFolder(files), settings } = {}) {
    if (settings) await this.changeSettings(settings);
    const page = await this.browser.newPage();
    const window = new EditorWindow({ page, server: this.server, folder });
    this.#windows.push(window);
    await page.goto(`${this.server.url}/?${new URLSearchParams(folder ? { folder } : { ew: 'true' })}`);
    await window.ready();
    await this.#settings.seenBy(page);
    return window;
  }

  /** Runs git outside the editor, as the same user as its terminals. */
  git(folder, ...args) {
    const env = { PATH: process.env.PATH, HOME: path.join(this.root, 'home') };
    execFileSync('git', args, { cwd: folder, env, stdio: 'pipe' });
  }

  /** Makes `folder` a repository with all its files in one commit. */
  makeRepository(folder) {
    this.git(folder, 'init');
    this.git(folder, 'add', '.');
    this.git(folder, 'commit', '-m', 'Begin');
  }

  settings() {
    return this.#settings.read();
  }

  /** Changes user settings, and resolves when every window has them. `undefined` removes one. */
  async changeSettings(changes) {
    this.#settings.change(changes);
    await Promise.all(this.windows.map((window) => this.#settings.seenBy(window.page)));
  }

  /** `theme` is dark, light, high contrast or high contrast light. */
  async setTheme(theme) {
    const { name, cssClass } = THEMES[theme];
    await this.changeSettings({ 'workbench.colorTheme': name });
    await Promise.all(
      this.windows.map(({ page }) => page.locator(`.monaco-workbench.${cssClass}`).waitFor()),
    );
  }

  /** Empties workspaceState, which a browser's editor keeps in the browser. No window may be open. */
  async forgetState() {
    const page = await this.browser.newPage();
    const devTools = await this.browser.newCDPSession(page);
    const origin = new URL(this.server.url).origin;
    await devTools.send('Storage.clearDataForOrigin', { origin, storageTypes: 'indexeddb,local_storage' });
    await page.close();
    fs.rmSync(path.join(this.userData, 'User', 'workspaceStorage'), { recursive: true, force: true });
  }

  /** Closes every window, and puts back the settings given at launch. */
  async reset() {
    await Promise.all(this.#windows.splice(0).map((window) => window.close()));
    this.#settings.reset();
  }

  async close() {
    runningEditors.delete(this);
    await Promise.all([this.browser?.close(), this.server?.stop()]);
    process.off('exit', this.#removeRoot);
    this.#removeRoot();
  }
}
