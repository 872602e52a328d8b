/** Always allow is kept beside the history, and never in settings that a repository could bring along. */
import { join } from 'node:path';
import * as v from 'valibot';
import type { HistoryAccess } from '../chat/ports/memory';
import { readJson, remove, writeAtomically } from '../disk/file-operations';
import { explaining } from './explaining';
import { Lock } from './journal/lock';

const schema = v.object({ grantedAt: v.number() });

export function accessIn(folder: string): HistoryAccess {
  const path = join(folder, 'always-allow.json');
  return {
    async grantedAt() {
      const stored = await readJson(path);
      return v.is(schema, stored) ? stored.grantedAt : undefined;
    },
    set: (grantedAt) =>
      explaining('Always allow could not be changed', () =>
        grantedAt === undefined
          ? remove(path)
          : new Lock(folder, 'access', 'write').during(() =>
              writeAtomically(path, [JSON.stringify({ grantedAt })]),
            ),
      ),
  };
}
