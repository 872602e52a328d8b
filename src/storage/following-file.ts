/** How far other tools' chats have been followed, and which of them the user does not want. */
import { join } from 'node:path';
import * as v from 'valibot';
import type { Following, FollowingStore } from '../chat/ports/importer';
import { readJson, writeAtomically } from '../disk/file-operations';
import { serial } from '../core/serial';
import { Lock } from './journal/lock';

const schema = v.object({ checkedAt: v.number(), unticked: v.array(v.string()) });

export function followingIn(folder: string): FollowingStore {
  const path = join(folder, 'following.json');
  const inOrder = serial();
  const read = async (): Promise<Following> => {
    const stored = await readJson(path);
    return v.is(schema, stored) ? stored : { checkedAt: 0, unticked: [] };
  };
  return {
    read,
    change: (change) =>
      inOrder(() =>
        new Lock(folder, 'following', 'write').during(async () =>
          writeAtomically(path, [JSON.stringify(change(await read()))]),
        ),
      ),
    tryLock: () => new Lock(folder, 'following', 'hold').tryTake(),
  };
}
