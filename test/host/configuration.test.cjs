// Cairn's settings, read from and written to the editor's own.
const assert = require('node:assert/strict');
const vscode = require('vscode');
const { loadSource } = require('./source.cjs');

const { Global, Workspace } = vscode.ConfigurationTarget;
const section = () => vscode.workspace.getConfiguration('cairn');

describe('Configuration', () => {
  const { Configuration } = loadSource('editor/ports/configuration.ts');
  let configuration;

  beforeEach(() => (configuration = new Configuration()));
  afterEach(async () => {
    configuration.dispose();
    for (const target of [Global, Workspace]) await section().update('model', undefined, target);
  });

  it('has the defaults that the manifest shows', () => {
    const { DEFAULT_SETTINGS } = loadSource('core/settings.ts');
    const shown = Object.keys(DEFAULT_SETTINGS).map((name) => [name, section().inspect(name).defaultValue]);
    assert.deepEqual(JSON.parse(JSON.stringify(Object.fromEntries(shown))), DEFAULT_SETTINGS);
    assert.deepEqual(configuration.get(), DEFAULT_SETTINGS);
  });

  it('takes up a change without a reload', async () => {
    configuration.get();
    const changed = new Promise((resolve) => configuration.onDidChange(resolve));
    await section().update('model', 'another-model', Global);
    await changed;
    assert.equal(configuration.get().model, 'another-model');
  });

  it('writes to the user settings, unless the workspace overrides them', async () => {
    await configuration.update({ model: 'for-the-user' });
    assert.equal(section().inspect('model').workspaceValue, undefined);
    await section().update('model', 'overriding', Workspace);
    await configuration.update({ model: 'chosen' });
    assert.equal(configuration.get().model, 'chosen');
    assert.equal(section().inspect('model').globalValue, 'for-the-user');
  });
});
