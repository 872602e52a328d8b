/** Clears conversations one by one, so that one which cannot be cleared costs the others nothing. */
import type { Clearing } from '../../chat/ports/store';
import { causeOfFileError } from '../../core/file-error';
import type { Drafts } from '../drafts/drafts';
import type { Replicas } from '../journal/replicas';

export async function clearEach(
  replicas: Replicas,
  drafts: Drafts,
  ids: Iterable<string>,
): Promise<Clearing> {
  const clearing: Clearing = { cleared: [], refusals: [], leftovers: [] };
  for (const id of ids) {
    await replicas.use(id, async (replica) => {
      // Read first: once the tombstone is there, a write of the state drops the draft.
      await drafts.load(id);
      const [draft, isDraftMemoryOnly] = [drafts.get(id), drafts.isMemoryOnly(id)];
      try {
        const { leftovers, ...held } = await replica.clear();
        drafts.drop(id);
        clearing.leftovers.push(...leftovers);
        if (held.entries.length > 0 || draft)
          clearing.cleared.push({ id: replica.journal.id, ...held, draft, isDraftMemoryOnly });
      } catch (error) {
        if (replica.status !== 'cleared') clearing.refusals.push(causeOfFileError(error));
      }
    });
  }
  return clearing;
}
