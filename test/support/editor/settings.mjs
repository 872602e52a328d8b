// The user settings of a running editor. A colour that no test shows carries a revision number, so a
// window can be asked whether it has taken in a change.
import fs from 'node:fs';
import { QUIET_SETTINGS, writeSettings } from '../../../scripts/lib/profile.mjs';

const TEST_SETTINGS = {
  ...QUIET_SETTINGS,
  'editor.minimap.enabled': false,
  'files.autoSave': 'off',
  'terminal.integrated.enablePersistentSessions': false,
  // Without the GPU, the terminal's text is in the DOM.
  'terminal.integrated.gpuAcceleration': 'off',
  'workbench.colorTheme': 'Dark Modern',
  'workbench.reduceMotion': 'on',
};

export class UserSettings {
  #files;
  #initial;
  #revision = 0;

  constructor(profile, initial) {
    // Each setting goes into both files, because its scope decides which of them the editor reads.
    this.#files = [
      { file: profile.userSettings, marker: 'debugView.valueChangedHighlight' },
      { file: profile.machineSettings, marker: 'debugView.stateLabelBackground' },
    ];
    this.#initial = { ...TEST_SETTINGS, ...initial };
    this.reset();
  }

  /** What is stored now, with whatever an extension has written. */
  read() {
    return Object.assign({}, ...this.#files.map(({ file }) => JSON.parse(fs.readFileSync(file, 'utf8'))));
  }

  change(changes) {
    this.#write({ ...this.read(), ...changes });
  }

  reset() {
    this.#write(this.#initial);
  }

  async seenBy(page) {
    const variables = this.#files.map(({ marker }) => `--vscode-${marker.replace('.', '-')}`);
    await page.waitForFunction(
      ({ variables, colour }) => {
        const style = getComputedStyle(document.querySelector('.monaco-workbench'));
        return variables.every((variable) => style.getPropertyValue(variable) === colour);
      },
      { variables, colour: this.#colour() },
      { polling: 50 },
    );
  }

  #write(settings) {
    this.#revision += 1;
    for (const { file, marker } of this.#files) {
      writeSettings(file, { ...settings, 'workbench.colorCustomizations': { [marker]: this.#colour() } });
    }
  }

  #colour() {
    return `#${this.#revision.toString(16).padStart(6, '0')}`;
  }
}
