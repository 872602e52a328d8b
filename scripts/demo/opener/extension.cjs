// No setting or flag opens a view at start-up, so the demo's profile gets this extension too.
const vscode = require('vscode');

exports.activate = async function activate() {
  const folder = vscode.workspace.workspaceFolders?.[0];
  if (folder && vscode.window.tabGroups.activeTabGroup.tabs.length === 0) {
    await vscode.commands.executeCommand('vscode.open', vscode.Uri.joinPath(folder.uri, 'walk.mjs'));
  }
  await vscode.commands.executeCommand('cairn.open');
};
