// Finds where an editor keeps a text: in its files and logs, or in the state that the browser holds for it.
import fs from 'node:fs';
import path from 'node:path';

function filesUnder(folder) {
  return fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name));
}

/** Empty for a lock or a temporary file that has gone since it was listed. */
function contentOf(file) {
  try {
    return fs.readFileSync(file, 'utf8');
  } catch (error) {
    if (error.code === 'ENOENT') return '';
    throw error;
  }
}

export function filesHolding(editor, text) {
  return filesUnder(editor.userData).filter((file) => contentOf(file).includes(text));
}

/** What every window has written to the Cairn output channel. */
export function cairnLog(editor) {
  return filesUnder(editor.logs)
    .filter((file) => path.basename(file) === 'Cairn.log')
    .map(contentOf)
    .join('');
}

/** The browser's stores that hold `text`. workspaceState and the webview's own state are among them. */
export function storesHolding(window, text) {
  return window.page.evaluate(async (wanted) => {
    const resultOf = (request) =>
      new Promise((resolve, reject) => {
        request.onsuccess = () => resolve(request.result);
        request.onerror = () => reject(request.error);
      });
    const holds = (value) =>
      (ArrayBuffer.isView(value) ? new TextDecoder().decode(value) : JSON.stringify(value)).includes(wanted);

    const stores = holds({ ...localStorage }) ? ['localStorage'] : [];
    for (const { name } of await indexedDB.databases()) {
      const database = await resultOf(indexedDB.open(name));
      for (const store of database.objectStoreNames) {
        const values = await resultOf(database.transaction(store).objectStore(store).getAll());
        if (values.some(holds)) stores.push(`${name}/${store}`);
      }
      database.close();
    }
    return stores;
  }, text);
}
