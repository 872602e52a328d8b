/** Follows the repositories in which some folders lie, including those that are created later. */
import type { EditorEvent } from '../../core/advice/milestones/events';
import { serial } from '../../core/serial';
import { gitFolderAround } from '../../disk/git-folder';
import { ReflogTail } from './reflog-tail';

/** Finds new repositories, and stands in for file events where there are none, as on a network drive. */
const CHECK_EVERY_MS = 2000;
/** A repository is often found because of a commit, which is then a moment old. */
const RECENT_MS = 10_000;

export class RepositoryWatcher {
  private readonly tails = new Map<string, ReflogTail>();
  private readonly startedAt = Date.now();
  private readonly exclusively = serial();
  private timer?: NodeJS.Timeout;
  private disposed = false;

  constructor(
    private readonly folders: () => Iterable<string>,
    private readonly listener: (event: EditorEvent) => void,
  ) {
    void this.check();
  }

  /** Checks now, without waiting for the timer. Resolves when all that has happened is reported. */
  check(): Promise<void> {
    return this.exclusively(async () => {
      clearTimeout(this.timer);
      const gitDirs = await Promise.all([...new Set(this.folders())].map(gitFolderAround));
      if (this.disposed) return;
      this.follow(new Set(gitDirs.filter((gitDir) => gitDir !== undefined)));
      await Promise.all([...this.tails.values()].map((tail) => tail.check()));
      if (!this.disposed) this.timer = setTimeout(() => void this.check(), CHECK_EVERY_MS).unref();
    });
  }

  dispose(): void {
    this.disposed = true;
    clearTimeout(this.timer);
    this.follow(new Set());
  }

  private follow(gitDirs: Set<string>): void {
    for (const [gitDir, tail] of this.tails) {
      if (gitDirs.has(gitDir)) continue;
      tail.dispose();
      this.tails.delete(gitDir);
    }
    // Reflog times are whole seconds. The second of the start is past for a repository that was there already.
    const start = this.timer ? this.startedAt - (this.startedAt % 1000) : this.startedAt;
    const since = Math.max(start, Date.now() - RECENT_MS);
    for (const gitDir of gitDirs) {
      if (!this.tails.has(gitDir)) this.tails.set(gitDir, new ReflogTail(gitDir, since, this.listener));
    }
  }
}
