/**
 * A removed note or draft leaves no tombstone. So each one that arrives leaves an empty file instead, and is
 * not taken a second time from a copy that outlived the move.
 */
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { makeFolder, OWNER_ONLY, statOf } from '../../disk/file-operations';
import { digest } from '../../disk/layout';

/** A note or a draft, as it stood at one time. */
export interface Versioned {
  id: string;
  at?: number;
}

export async function hasArrived(folder: string, item: Versioned): Promise<boolean> {
  return (await statOf(pathOf(folder, item))) !== undefined;
}

export async function recordArrival(folder: string, items: Versioned[]): Promise<void> {
  if (items.length > 0) await makeFolder(join(folder, 'arrived'));
  for (const item of items) await writeFile(pathOf(folder, item), '', { mode: OWNER_ONLY });
}

function pathOf(folder: string, { id, at }: Versioned): string {
  return join(folder, 'arrived', digest(JSON.stringify([id, at])));
}
