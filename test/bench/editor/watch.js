/**
 * Runs in every frame before its own scripts, and takes the times there, by the system's clock.
 * code-server serves webviews from the workbench's origin, so all frames write to `top.watch`.
 */
(() => {
  const BOX = 'textarea[aria-label="Message"]';
  /** Cairn's box in the page's first HTML, which the drawn panel replaces. */
  const FIRST_BOX = '#first-box';

  function watchWorkbench() {
    const watch = (window.watch = { posted: [], stored: [] });
    addEventListener('keydown', () => (watch.workbenchKeyAt = Date.now()), true);

    /** `shown` resolves to the time of the first frame with a usable box and `text`, if any, in view. */
    watch.expect = (text) => {
      watch.shown = new Promise((resolve) => (watch.expected = { text, resolve }));
    };

    // code-server keeps workspaceState in IndexedDB, under the extension's id.
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (value, key) {
      if (String(key).startsWith('cairn.')) watch.stored.push(value);
      return put.call(this, value, key);
    };
  }

  function watchPanel(watch) {
    addEventListener('message', ({ data }) => watch.posted.push(data));
    addEventListener('keydown', ({ key }) => key === 'Enter' && (watch.enterAt = Date.now()), true);
    watch.panel = window;
    watch.pageBegunAt = Date.now();
    document.addEventListener('DOMContentLoaded', () => (watch.scriptRunAt = Date.now()));
    const onLoad = ({ target }) => target.localName === 'script' && (watch.scriptRunAt = Date.now());
    document.addEventListener('load', onLoad, true);
    watch.boxShown = new Promise((resolve) => whenPainted(hasUsableBox, resolve));

    new MutationObserver((records) => {
      const { expected } = watch;
      if (!expected || !records.some((record) => brings(record, expected.text))) return;
      watch.expected = undefined;
      const isDrawn = () => hasUsableBox() && !document.querySelector(FIRST_BOX);
      whenPainted(() => isDrawn() && (!expected.text || isInView(expected.text)), expected.resolve);
    }).observe(document, { subtree: true, childList: true, characterData: true });
  }

  /** Reads only what has changed, so that watching costs next to nothing. */
  function brings({ type, target, addedNodes }, text = '') {
    const changed = type === 'characterData' ? [target] : [...addedNodes];
    return changed.some((node) => node.textContent?.includes(text));
  }

  function whenPainted(isShown, resolve) {
    requestAnimationFrame(() => {
      // A message posted from an animation frame arrives once that frame has been painted.
      const { port1, port2 } = new MessageChannel();
      const wasActive = frameElement.id === 'active-frame';
      port1.onmessage = () => {
        const paintedAt = Date.now();
        if (wasActive && isShown()) resolve(paintedAt);
        else whenPainted(isShown, resolve);
      };
      port2.postMessage(null);
    });
  }

  function hasUsableBox() {
    const box = document.querySelector(BOX);
    return box?.checkVisibility() && !box.disabled && !box.readOnly && document.readyState === 'complete';
  }

  function isInView(text) {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = walker.currentNode;
      const start = node.data.indexOf(text);
      if (start < 0) continue;
      const range = new Range();
      range.setStart(node, start);
      range.setEnd(node, start + 1);
      const { x, y, width, height } = range.getBoundingClientRect();
      if (document.elementFromPoint(x + width / 2, y + height / 2) === node.parentElement) return true;
    }
    return false;
  }

  /** The editor writes a webview's page after document.open(), which drops the listeners from before it. */
  function awaitPanel() {
    const { open } = Document.prototype;
    Document.prototype.open = function () {
      open.call(this);
      watchPanel(top.watch);
      return this;
    };
  }

  if (window === top) watchWorkbench();
  else awaitPanel();
})();
