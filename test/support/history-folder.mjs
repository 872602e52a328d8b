/** A workspace's history folder with hand-written journals, and the read-only view of it. */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { headerLine } from '../../src/disk/journal-format.ts';
import { History as HistoryView } from '../../src/history/history.ts';

export function writeJournal(folder, id, entries) {
  const file = path.join(folder, `${id}.jsonl`);
  fs.writeFileSync(
    file,
    headerLine({ generation: id, id }) + entries.map((entry) => `${JSON.stringify(entry)}\n`).join(''),
  );
  return file;
}

/** Call it in a `describe`. `open()` gives a view as a new window has it. */
export function useHistoryFolder() {
  const place = {
    write: (id, { entries }) => writeJournal(place.folder, id, entries),
    open(options) {
      const view = new HistoryView(place.folder, options);
      return (name, input) => view[name](input, async () => {});
    },
  };
  beforeEach(() => (place.folder = fs.mkdtempSync(path.join(os.tmpdir(), 'cairn-history-'))));
  afterEach(() => fs.rmSync(place.folder, { recursive: true }));
  return place;
}
