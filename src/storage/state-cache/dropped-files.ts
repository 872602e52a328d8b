/** Keeps a dropped active file dropped over a reload, for the conversations in which that was done last. */
import * as v from 'valibot';
import type { DroppedFile } from '../../chat/ports/store';
import type { Memento } from './state-writer';

const KEY = 'cairn.droppedFiles';
const MOST_KEPT = 20;
const schema = v.fallback(v.array(v.tuple([v.string(), v.array(v.string())])), []);

export function droppedFileIn(memento: Memento, id: string): DroppedFile {
  const all = (): [string, string[]][] => v.parse(schema, memento.get(KEY));
  let current = new Map(all()).get(id);
  return {
    get: () => current,
    set(marks) {
      current = marks;
      const kept = [...all().filter(([other]) => other !== id), ...(marks ? [[id, marks]] : [])];
      memento.update(KEY, kept.slice(-MOST_KEPT)).then(undefined, () => undefined);
    },
  };
}
