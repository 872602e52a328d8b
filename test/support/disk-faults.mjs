/** Makes chosen file operations fail, for the code in this process that uses `node:fs/promises`. */
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const BY_PATH = [
  'open',
  'mkdir',
  'readdir',
  'readFile',
  'writeFile',
  'rename',
  'rm',
  'stat',
  'truncate',
  'unlink',
];
const BY_HANDLE = ['read', 'stat', 'writeFile', 'truncate', 'datasync', 'sync', 'close'];

/**
 * Runs `task`. `faultFor({ name, path, flags })` is asked before each operation under `folder`, and gives
 * an error code to make it fail. An open file's operations are named like `file.writeFile`.
 */
export async function withDiskFaults(folder, faultFor, task) {
  const real = { ...fs.promises };
  let isOver = false;
  const check = (name, path, flags) => {
    const code = !isOver && String(path).startsWith(folder) && faultFor({ name, path: String(path), flags });
    if (code) throw Object.assign(new Error(`${code}: ${name}`), { code });
  };
  const watchHandle = (file, path, flags) => {
    for (const name of BY_HANDLE) {
      const method = file[name].bind(file);
      file[name] = async (...args) => {
        // A close that reports an error has still closed the file.
        if (name === 'close') await method();
        check(`file.${name}`, path, flags);
        return method(...args);
      };
    }
    return file;
  };
  for (const name of BY_PATH) {
    fs.promises[name] = async (path, ...args) => {
      const flags = name === 'open' ? args[0] : args[1]?.flag;
      check(name, path, flags);
      const result = await real[name](path, ...args);
      return name === 'open' ? watchHandle(result, path, flags) : result;
    };
  }
  syncBuiltinESMExports();
  try {
    return await task();
  } finally {
    isOver = true;
    for (const name of BY_PATH) fs.promises[name] = real[name];
    syncBuiltinESMExports();
  }
}

/** No file can be made or can grow. With `copiesOnWrite`, none can be overwritten either. */
export function fullDisk({ copiesOnWrite = false } = {}) {
  return ({ name, flags }) => {
    const needsRoom =
      name === 'file.writeFile' || (name === 'writeFile' && (copiesOnWrite || flags !== 'r+'));
    return needsRoom && 'ENOSPC';
  };
}
