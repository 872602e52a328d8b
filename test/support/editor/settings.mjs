// The user settings of a running editor. code-server notices changes to its machine settings only, so
// that is where they go. A colour that no test shows carries a revision number, which tells when a window
// has taken in a change.
import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from '../../../scripts/lib/paths.mjs';
import { QUIET_SETTINGS, writeSettings } from '../../../scripts/lib/profile.mjs';

const TEST_SETTINGS = {
  ...QUIET_SETTINGS,
  // A swatch would read as a character of its line.
  'editor.colorDecorators': false,
  'editor.minimap.enabled': false,
  'files.autoSave': 'off',
  'terminal.integrated.enablePersistentSessions': false,
  'terminal.integrated.stickyScroll.enabled': false,
  // Without the GPU, the terminal's text is in the DOM.
  'terminal.integrated.gpuAcceleration': 'off',
  'workbench.colorTheme': 'Dark Modern',
  'workbench.reduceMotion': 'on',
};

const MARKER = 'debugView.valueChangedHighlight';

const readJson = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));

function isApplicationScoped(name) {
  if (name === 'http.proxy') return true;
  const sections = [readJson(path.join(ROOT, 'package.json')).contributes?.configuration].flat();
  return sections.some((section) => section?.properties[name]?.scope === 'application');
}

export class UserSettings {
  #profile;
  #initial;
  #revision = 0;

  constructor(profile, initial) {
    this.#profile = profile;
    this.#initial = { ...TEST_SETTINGS, ...initial };
    this.reset();
  }

  /** What is stored now, with whatever an extension has written. */
  read() {
    return { ...readJson(this.#profile.userSettings), ...readJson(this.#profile.machineSettings) };
  }

  /** A change to an application-scoped setting reaches only the windows that load afterwards. */
  change(changes) {
    this.#write({ ...this.read(), ...changes });
  }

  reset() {
    this.#write(this.#initial);
  }

  async seenBy(page) {
    await page.waitForFunction(
      ({ variable, colour }) =>
        getComputedStyle(document.querySelector('.monaco-workbench')).getPropertyValue(variable) === colour,
      { variable: `--vscode-${MARKER.replace('.', '-')}`, colour: this.#colour() },
      { polling: 50 },
    );
  }

  #write(settings) {
    this.#revision += 1;
    const application = {};
    const machine = {};
    for (const [name, value] of Object.entries(settings)) {
      (isApplicationScoped(name) ? application : machine)[name] = value;
    }
    machine['workbench.colorCustomizations'] = { [MARKER]: this.#colour() };
    writeSettings(this.#profile.userSettings, { ...TEST_SETTINGS, ...application });
    writeSettings(this.#profile.machineSettings, machine);
  }

  #colour() {
    return `#${this.#revision.toString(16).padStart(6, '0')}`;
  }
}
