/** A draft's own file beside its journal. All windows share one workspaceState, so that alone would lose drafts. */
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as v from 'valibot';
import {
  parseJson,
  remove,
  statOf,
  TEMPORARY,
  unlessMissing,
  writeAtomically,
} from '../../disk/file-operations';
import { Lock } from '../journal/lock';
import { DRAFT, nameOf } from '../../disk/layout';
import { draftSchema, type StoredDraft } from '../state-cache/state-format';

/** `others` are the drafts that other windows had for the same conversation when this one was written. */
const fileSchema = v.object({ ...draftSchema.entries, others: v.fallback(v.array(draftSchema), []) });

export class DraftFile {
  readonly path: string;

  constructor(
    private readonly folder: string,
    private readonly name: string,
  ) {
    this.path = join(folder, name + DRAFT);
  }

  /** The newest. Undefined if the file is missing or damaged. */
  async read(): Promise<StoredDraft | undefined> {
    return (await this.readAll())[0];
  }

  /** Newest first. */
  async readAll(): Promise<StoredDraft[]> {
    const text = await unlessMissing(readFile(this.path, 'utf8'));
    const parsed = v.safeParse(fileSchema, parseJson(text ?? ''));
    if (!parsed.success || nameOf(parsed.output.id) !== this.name) return [];
    const { others, ...newest } = parsed.output;
    return [newest, ...others];
  }

  /** False if the whole folder is lost, since nobody emptied the draft then. */
  async wasRemoved(): Promise<boolean> {
    return !(await statOf(this.path)) && (await statOf(this.folder)) !== undefined;
  }

  change(change: (drafts: StoredDraft[]) => StoredDraft[]): Promise<void> {
    return new Lock(this.folder, this.name, 'draft').duringEvenIfFull(async () => {
      const [newest, ...others] = change(await this.readAll());
      if (!newest) return this.remove();
      await writeAtomically(this.path, [JSON.stringify({ ...newest, ...(others.length > 0 && { others }) })]);
    });
  }

  async remove(): Promise<void> {
    await remove(this.path);
    await remove(this.path + TEMPORARY);
  }
}
