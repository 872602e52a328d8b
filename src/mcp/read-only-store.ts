/** What a look-up needs of the store, straight from a workspace's folder. It takes no lock and writes nothing. */
import type { LookUpNeeds } from '../chat/memory/look-up';
import { nameOf, namesWithFiles } from '../disk/layout';
import { History } from '../history/history';
import { Journals } from '../history/journals';
import type { AskHistory } from '../history/questions';

export function readOnlyStore(folder: string): LookUpNeeds['store'] & { folder: string } {
  const history = new History(folder, { isGuest: true });
  return {
    folder,
    locate: (id) => Promise.resolve(id),
    askHistory: ((name, input) => history[name](input as never, () => Promise.resolve())) as AskHistory,
    reader: {
      keyOf: nameOf,
      keys: () => namesWithFiles(folder),
      read: (id) => new Journals(folder).read(nameOf(id)),
    },
  };
}
