/**
 * Locks between windows. A claimant creates an empty file whose name says who it is, and has the lock if
 * it then finds no other live claim. So no lock exists without a known owner, even for an instant, and
 * removing a dead owner's claim can never remove a new one.
 */
import { randomBytes } from 'node:crypto';
import { readFile, unlink, utimes, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, isOutOfSpace } from '../../core/file-error';
import { makeFolder, namesIn, OWNER_ONLY, statOf } from '../../disk/file-operations';
import { digest, locksFolder } from '../../disk/layout';

const HEARTBEAT_MS = 5_000;
/** For an owner on another host, a frozen one, or a process id that was used again. */
const STALE_MS = 30_000;
const PATIENCE_MS = 5_000;

/** Tells this process's claims from those of an earlier one that had the same id. */
const claimsOfThisProcess = new Set<string>();

export class LockBusy extends Error {}

export class Lock {
  private readonly folder: string;
  private readonly prefix: string;
  private readonly own = new Set<string>();

  constructor(workspaceFolder: string, subject: string, purpose: 'write' | 'draft' | 'hold' | 'describe') {
    this.folder = locksFolder(workspaceFolder);
    this.prefix = `${subject}.${purpose}.`;
  }

  /** Gives the function that releases the lock, or undefined if someone else has it. */
  async tryTake(): Promise<(() => Promise<void>) | undefined> {
    const claim = `${this.prefix}${thisHost()}.${process.pid}.${randomBytes(6).toString('hex')}`;
    const path = join(this.folder, claim);
    const touch = (): void => void utimes(path, new Date(), new Date()).catch(() => undefined);
    const heartbeat = setInterval(touch, HEARTBEAT_MS).unref();
    const release = async (): Promise<void> => {
      clearInterval(heartbeat);
      // A claim that cannot be removed goes stale.
      await unlink(path).catch(() => undefined);
      claimsOfThisProcess.delete(claim);
      this.own.delete(claim);
    };
    claimsOfThisProcess.add(claim);
    this.own.add(claim);
    try {
      await this.announce(path);
      if (!(await this.isTakenElsewhere())) return release;
    } catch (error) {
      await release();
      throw error;
    }
    await release();
    return undefined;
  }

  /** Waits for the lock, and runs `task` under it. Calls on one object must not overlap. */
  async during<T>(task: () => Promise<T>): Promise<T> {
    const deadline = performance.now() + PATIENCE_MS;
    let release = await this.tryTake();
    while (!release) {
      if (performance.now() > deadline) throw new LockBusy('another window keeps the history locked');
      // A random pause, so that two claimants who both stepped back do not meet again.
      await sleep(1 + Math.random() * 15);
      // A claim that is bound to fail would only make others step back.
      if (!(await this.isTakenElsewhere())) release = await this.tryTake();
    }
    try {
      return await task();
    } finally {
      await release();
    }
  }

  /** For erasing, which is how space is freed: goes on without the lock if the disk has no room for a claim. */
  async duringEvenIfFull<T>(task: () => Promise<T>): Promise<T> {
    let hasBegun = false;
    try {
      return await this.during(() => {
        hasBegun = true;
        return task();
      });
    } catch (error) {
      if (hasBegun || !isOutOfSpace(error) || (await this.isTakenElsewhere())) throw error;
      return task();
    }
  }

  async isTakenElsewhere(): Promise<boolean> {
    for (const claim of await namesIn(this.folder)) {
      if (!claim.startsWith(this.prefix) || this.own.has(claim)) continue;
      if (await this.isLive(claim)) return true;
      await unlink(join(this.folder, claim)).catch(() => undefined);
    }
    return false;
  }

  private async announce(path: string): Promise<void> {
    try {
      await writeFile(path, '', { mode: OWNER_ONLY });
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') throw error;
      await makeFolder(this.folder);
      await writeFile(path, '', { mode: OWNER_ONLY });
    }
  }

  private async isLive(claim: string): Promise<boolean> {
    const [host, pid] = claim.slice(this.prefix.length).split('.');
    if (host === thisHost()) {
      if (Number(pid) === process.pid) return claimsOfThisProcess.has(claim);
      if (!(await isRunning(Number(pid)))) return false;
    }
    const stats = await statOf(join(this.folder, claim));
    return stats !== undefined && Math.abs(Date.now() - stats.mtimeMs) < STALE_MS;
  }
}

function thisHost(): string {
  return digest(hostname()).slice(0, 8);
}

async function isRunning(pid: number): Promise<boolean> {
  try {
    process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
  if (process.platform !== 'linux') return true;
  // In a container without an init, a killed process stays as a zombie and still takes signals.
  const status = await readFile(`/proc/${pid}/status`, 'utf8').catch(() => '');
  return !/^State:\s+Z/m.test(status);
}
