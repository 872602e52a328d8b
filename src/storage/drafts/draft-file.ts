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

export class DraftFile {
  readonly path: string;

  constructor(
    private readonly folder: string,
    private readonly name: string,
  ) {
    this.path = join(folder, name + DRAFT);
  }

  /** Undefined if it is missing or damaged. */
  async read(): Promise<StoredDraft | undefined> {
    const text = await unlessMissing(readFile(this.path, 'utf8'));
    const parsed = v.safeParse(draftSchema, parseJson(text ?? ''));
    return parsed.success && nameOf(parsed.output.id) === this.name ? parsed.output : undefined;
  }

  /** False if the whole folder is lost, since nobody emptied the draft then. */
  async wasRemoved(): Promise<boolean> {
    return !(await statOf(this.path)) && (await statOf(this.folder)) !== undefined;
  }

  write(draft: StoredDraft): Promise<void> {
    const lock = new Lock(this.folder, this.name, 'draft');
    return lock.during(() => writeAtomically(this.path, [JSON.stringify(draft)]));
  }

  async remove(): Promise<void> {
    await remove(this.path);
    await remove(this.path + TEMPORARY);
  }
}
