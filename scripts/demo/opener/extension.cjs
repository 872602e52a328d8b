// No setting or flag opens a view at start-up, so the demo's profile gets this extension too.
const vscode = require('vscode');

exports.activate = () => vscode.commands.executeCommand('cairn.open');
