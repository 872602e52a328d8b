/**
 * The panel's HTML. Its message box takes keys at once, and the panel's files load after it: the editor
 * shows a page only when it has loaded. `webview/first-page.ts` takes over from it.
 */

export interface PageParts {
  nonce: string;
  /** Where the policy lets styles come from. */
  styleSource: string;
  styleAddress: string;
  scriptAddress: string;
  bodyAttributes: string;
}

/** Where the composer will be. The script sets it, since the policy allows no style in the HTML. */
const BOX_STYLE = [
  'position: fixed',
  'inset: auto 12px 30px',
  'box-sizing: border-box',
  'width: calc(100% - 24px)',
  'max-width: 876px',
  'height: 56px',
  'margin: auto',
  'padding: 7px 8px',
  'resize: none',
  'outline: none',
  'border: 1px solid var(--vscode-input-border, var(--vscode-focusBorder))',
  'border-radius: 6px',
  'background: var(--vscode-input-background)',
  'color: var(--vscode-input-foreground)',
  'font: inherit',
].join(';');

const SCRIPT = `{
  const box = document.getElementById('first-box');
  const listening = new AbortController();
  const { signal } = listening;
  const held = (window.firstPage = { box, entered: [], messages: [], isComposing: false, listening });
  box.style.cssText = '${BOX_STYLE}';
  box.oninput = (event) => (held.isComposing = event.isComposing);
  box.addEventListener('compositionend', () => (held.isComposing = false));
  box.onkeydown = (event) => {
    if (event.key !== 'Enter' || event.isComposing || event.keyCode === 229) return;
    if (event.shiftKey || event.altKey) return;
    event.preventDefault();
    held.entered.push(box.value);
    box.value = '';
  };
  addEventListener('message', ({ data }) => held.messages.push(data), { signal });
  addEventListener('focus', () => box.focus(), { signal });
  if (document.hasFocus()) box.focus();

  const add = (tag, fields) => document.head.append(Object.assign(document.createElement(tag), fields));
  const run = () => add('script', { type: 'module', src: document.getElementById('script').href });
  const { href } = document.getElementById('style');
  addEventListener('load', () => add('link', { rel: 'stylesheet', href, onload: run, onerror: run }));
}`;

export function pageHtml(parts: PageParts): string {
  const { nonce, styleSource, styleAddress, scriptAddress, bodyAttributes } = parts;
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'`,
    `style-src ${styleSource}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Cairn</title>
    <link id="style" rel="preload" as="style" href="${styleAddress}">
    <link id="script" rel="modulepreload" nonce="${nonce}" href="${scriptAddress}">
  </head>
  <body ${bodyAttributes}>
    <div id="root"></div>
    <textarea id="first-box" aria-label="Message"></textarea>
    <script nonce="${nonce}">${SCRIPT}</script>
  </body>
</html>`;
}
