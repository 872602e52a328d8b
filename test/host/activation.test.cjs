// The manifest against the running editor.
const assert = require('node:assert/strict');
const vscode = require('vscode');

const extension = vscode.extensions.getExtension('cairn.cairn-chat');
const { commands, keybindings } = extension.packageJSON.contributes;

/** Users bind keys to these ids, so none may change. */
const PUBLISHED = [
  ...['open', 'connect', 'disconnect', 'selectModel', 'new', 'restart', 'milestone'],
  ...['history', 'clear', 'undoClear', 'export', 'import', 'recover', 'copyAsPrompt'],
  ...['context', 'trim', 'askOnce', 'addSelection', 'addFile'],
];

describe('The extension', () => {
  it('loads only its first file until one of its commands is used', async () => {
    const isWired = () => Object.keys(require.cache).some((file) => /dist[\\/]wiring\.js$/.test(file));
    await extension.activate();
    assert.equal(isWired(), false);
    await vscode.commands.executeCommand('cairn.undoClear');
    assert.equal(isWired(), true);
  });

  it('registers exactly the commands of its manifest, the published ones among them', async () => {
    await extension.activate();
    // The editor adds commands of its own for the view, under the view's id.
    const registered = (await vscode.commands.getCommands()).filter((id) =>
      /^cairn\.(sideBar\.|review\.)?\w+$/.test(id),
    );
    assert.deepEqual(registered.sort(), commands.map(({ command }) => command).sort());
    assert.deepEqual(
      PUBLISHED.filter((name) => !registered.includes(`cairn.${name}`)),
      [],
    );
  });

  it('binds no key that the editor binds, except while the chat has the focus', async () => {
    const uri = vscode.Uri.parse('vscode://defaultsettings/keybindings.json');
    const text = (await vscode.workspace.openTextDocument(uri)).getText();
    const bindings = [...text.matchAll(/"key": "(.+?)",\s+"command": "(.+?)"/g)];
    const isOurs = ([, , command]) => command.startsWith('cairn.');
    const all = bindings.filter(isOurs).map(([, key]) => key);
    assert.equal(all.length, keybindings.length);
    const inChat = keybindings.flatMap(({ when, key, mac }) =>
      when === 'cairn.chatFocus' ? [key, mac] : [],
    );
    const ours = all.filter((key) => !inChat.includes(key));

    const others = bindings.filter((binding) => !isOurs(binding));
    assert.ok(others.length > 500);
    const collisions = others.filter(([, key]) => ours.includes(key) || ours.includes(key.split(' ')[0]));
    assert.deepEqual(
      collisions.map(([, key, command]) => `${key}: ${command}`),
      [],
    );
  });
});
