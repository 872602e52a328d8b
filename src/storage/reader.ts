/** Reads conversations for a look-up or a search: their text alone, taking no lock and writing nothing. */
import type { ConversationReader } from '../chat/ports/memory';
import { Conversation } from '../core/conversation/conversation';
import { unclearedJournals } from './listing/catalogue';
import { Journal } from './journal/journal';
import type { Replica } from './journal/replica';
import type { Replicas } from './journal/replicas';
import { type JournalFile, journalFile, nameOf } from '../disk/layout';

export function createReader(folder: string, replicas: Replicas): ConversationReader {
  return {
    keyOf: nameOf,
    versionOf: async (id) => versionOf(await journalFile(folder, nameOf(id)), replicas.find(id)),

    async keys() {
      const onlyHere = replicas.all().filter(({ memoryOnly, unsaved }) => memoryOnly || unsaved.length > 0);
      const files = await unclearedJournals(folder);
      return [...new Set([...files, ...onlyHere.map(({ journal }) => journal)].map(({ name }) => name))];
    },

    async read(id) {
      const replica = replicas.find(id);
      if (replica) {
        await replica.load();
        const { status, isNew, conversation, journal } = replica;
        return status === 'cleared' || isNew ? undefined : { conversation, isDamaged: journal.isDamaged };
      }
      const journal = new Journal(folder, id);
      const conversation = new Conversation();
      await journal.read({
        isWritingOver: false,
        textOnly: true,
        onRestart: () => {},
        onEntry: (entry) => conversation.add(entry),
      });
      const isGone = journal.status === 'cleared' || (journal.size === 0 && !journal.hasPartialLine);
      return isGone ? undefined : { conversation, isDamaged: journal.isDamaged };
    },
  };
}

function versionOf(file: JournalFile | undefined, replica: Replica | undefined): string | undefined {
  const onlyHere = replica && (replica.memoryOnlyEntries.at(-1) ?? replica.unsaved.at(-1));
  return file || onlyHere ? [file?.size, file?.modifiedAt, onlyHere?.id].join(' ') : undefined;
}
