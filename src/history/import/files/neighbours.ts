/** The files around a chat's own, in which some tools keep its title or its beginning. */
import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { startOf } from './text';

const MAX_BYTES = 1 << 28;

/** Undefined if it cannot be read. A chat that is not on this disk has no path, so its neighbours' are relative. */
export function neighbourBytes(file: string): Uint8Array | undefined {
  try {
    const stats = path.isAbsolute(file) ? statSync(file) : undefined;
    return stats?.isFile() && stats.size <= MAX_BYTES ? readFileSync(file) : undefined;
  } catch {
    return undefined;
  }
}

export function neighbourText(file: string): string {
  return startOf(neighbourBytes(file) ?? new Uint8Array());
}

export function pathsUnder(folder: string, { recursive = false } = {}): string[] {
  try {
    const names = path.isAbsolute(folder) ? readdirSync(folder, { recursive, encoding: 'utf8' }) : [];
    return names.map((name) => path.join(folder, name));
  } catch {
    return [];
  }
}
