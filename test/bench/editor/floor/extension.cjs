/** The floor: it sends the message alone, and posts each delta of the reply to a page that appends it. */
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const readline = require('node:readline');
const vscode = require('vscode');

function streamReply(text, webview) {
  const headers = { 'content-type': 'application/json', 'anthropic-version': '2023-06-01' };
  const messages = [{ role: 'user', content: text }];
  const url = `${process.env.CAIRN_FLOOR_SERVER}/v1/messages`;
  const request = http.request(url, { method: 'POST', headers }, (response) => {
    readline.createInterface({ input: response }).on('line', (line) => {
      const delta = line.startsWith('data: ') && JSON.parse(line.slice('data: '.length)).delta;
      if (delta?.type === 'text_delta') webview.postMessage(delta.text);
    });
  });
  request.end(JSON.stringify({ model: 'claude-sonnet-5-6', max_tokens: 32_000, stream: true, messages }));
}

function resolveWebviewView({ webview }) {
  webview.options = { enableScripts: true };
  webview.html = fs.readFileSync(path.join(__dirname, 'page.html'), 'utf8');
  webview.onDidReceiveMessage((text) => streamReply(text, webview));
}

exports.activate = ({ subscriptions }) => {
  subscriptions.push(
    vscode.window.registerWebviewViewProvider('floor.chat', { resolveWebviewView }),
    vscode.commands.registerCommand('floor.open', () => vscode.commands.executeCommand('floor.chat.focus')),
  );
};
