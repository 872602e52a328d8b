/** Follows one repository's HEAD reflog. It only reads files: git itself is never run. */
import { type FSWatcher, watch } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { EditorEvent } from '../../core/advice/milestones/events';
import {
  checkoutTarget,
  endsRebase,
  followReflog,
  type HeadState,
  parseReflogLine,
} from '../../core/advice/milestones/reflog';
import { serial } from '../../core/serial';
import { commonFolderOf, textOf } from '../../disk/git-folder';

/** Room for over a thousand lines between two checks. */
const TAIL_BYTES = 256 * 1024;
const REMEMBERED_LINES = 50;

export class ReflogTail {
  private readonly file: string;
  private state: HeadState = { rebasing: true };
  /** The file's identity, size and time at the last check. */
  private version?: string;
  /** The last lines that were seen. Undefined before the first check. */
  private seen?: string[];
  private watcher?: FSWatcher;
  private readonly exclusively = serial();
  private disposed = false;

  /** Of the lines that are there already, those from `since` on are reported. */
  constructor(
    private readonly gitDir: string,
    private readonly since: number,
    private readonly listener: (event: EditorEvent) => void,
  ) {
    this.file = join(gitDir, 'logs', 'HEAD');
  }

  /** Reports what is new. A reflog that cannot be read now is tried again at the next check. */
  check(): Promise<void> {
    return this.exclusively(() => this.readNewLines()).catch(() => undefined);
  }

  dispose(): void {
    this.disposed = true;
    this.watcher?.close();
  }

  private async readNewLines(): Promise<void> {
    const stats = await stat(this.file).catch(() => undefined);
    if (!stats) this.seen ??= [];
    const version = stats && `${stats.ino} ${stats.size} ${stats.mtimeMs}`;
    if (!stats || version === this.version) return;
    this.watchAfresh();

    const rebaseIsOpen = await this.isRebaseOpen();
    const lines = this.unseen(await readLastLines(this.file)).flatMap((text) => parseReflogLine(text) ?? []);
    this.version = version;
    // `git rebase --quit` leaves no line, and a rebase may have begun before the first check.
    this.state.rebasing &&= rebaseIsOpen || lines.some(endsRebase);
    for (const line of lines) {
      const target = checkoutTarget(line);
      const toBranch = target !== undefined && (await this.isBranch(target));
      const { state, event } = followReflog(this.state, line, toBranch);
      this.state = state;
      if (event && !this.disposed) this.listener(event);
    }
  }

  /** Goes by the last line seen and not by an offset, because `git gc` rewrites the file. */
  private unseen(lines: string[]): string[] {
    const { seen } = this;
    this.seen = lines.slice(-REMEMBERED_LINES);
    if (seen?.length === 0) return lines;
    const lastSeen = seen?.at(-1);
    const seenAt = lastSeen === undefined ? -1 : lines.lastIndexOf(lastSeen);
    if (seenAt >= 0) return lines.slice(seenAt + 1);
    const since = lastSeen === undefined ? this.since : timeOf(lastSeen);
    return lines.filter((text) => timeOf(text) >= since && !seen?.includes(text));
  }

  /** Afresh, since the folder may have been replaced. Where it cannot be watched, regular checks suffice. */
  private watchAfresh(): void {
    const previous = this.watcher;
    try {
      if (this.disposed) return;
      const watcher = watch(dirname(this.file), { persistent: false }, () => void this.check());
      this.watcher = watcher.on('error', () => watcher.close());
    } catch {
      this.watcher = undefined;
    } finally {
      previous?.close();
    }
  }

  private async isRebaseOpen(): Promise<boolean> {
    const folders = ['rebase-merge', 'rebase-apply'].map((name) => stat(join(this.gitDir, name)));
    return (await Promise.allSettled(folders)).some(({ status }) => status === 'fulfilled');
  }

  private async isBranch(name: string): Promise<boolean> {
    const shared = await commonFolderOf(this.gitDir);
    const loose = await stat(join(shared, 'refs', 'heads', name)).catch(() => undefined);
    if (loose?.isFile()) return true;
    return (await textOf(join(shared, 'packed-refs'))).includes(` refs/heads/${name}\n`);
  }
}

function timeOf(line: string): number {
  return parseReflogLine(line)?.at ?? 0;
}

/** A line that is still being written is left for the next check. */
async function readLastLines(file: string): Promise<string[]> {
  const handle = await open(file);
  try {
    const { size } = await handle.stat();
    const length = Math.min(size, TAIL_BYTES);
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(length), 0, length, size - length);
    const lines = buffer.toString('utf8', 0, bytesRead).split('\n');
    return lines.slice(length < size ? 1 : 0, -1);
  } finally {
    await handle.close();
  }
}
