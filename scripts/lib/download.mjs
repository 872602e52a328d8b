// Downloads a file, or unpacks a .tar.gz so that the target folder is either whole or absent.
import fs from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { run } from './programs.mjs';

const MEGABYTE = 1024 * 1024;
const PROGRESS_STEP = 10 * MEGABYTE;

/** The archive's one top folder becomes `target`. The options are those of `download`. */
export async function unpackFromUrl(url, target, options) {
  fs.mkdirSync(path.dirname(target), { recursive: true });
  const scratch = fs.mkdtempSync(`${target}.partial-`);
  const removeScratch = () => fs.rmSync(scratch, { recursive: true, force: true });
  process.once('exit', removeScratch);
  try {
    const archive = path.join(scratch, 'archive.tar.gz');
    const unpacked = path.join(scratch, 'unpacked');
    await download(url, archive, options);
    fs.mkdirSync(unpacked);
    await run('tar', ['-xzf', archive, '-C', unpacked, '--strip-components=1'], { stdio: 'ignore' });
    fs.rmSync(target, { recursive: true, force: true });
    fs.renameSync(unpacked, target);
  } finally {
    process.off('exit', removeScratch);
    removeScratch();
  }
}

/** A server that is silent for `patience` ms is given up. */
export async function download(url, file, { report = console.log, patience = 30_000 } = {}) {
  report(`Downloading ${url}`);
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(), patience);

  async function* withProgress(response) {
    const total = Number(response.headers.get('content-length'));
    const ofTotal = total > 0 ? ` of ${Math.round(total / MEGABYTE)}` : '';
    let received = 0;
    let reported = 0;
    for await (const chunk of response.body) {
      timer.refresh();
      received += chunk.length;
      if (received - reported >= PROGRESS_STEP) {
        reported = received;
        report(`  ${Math.round(received / MEGABYTE)}${ofTotal} MB`);
      }
      yield chunk;
    }
  }

  try {
    const response = await fetch(url, { signal: silence.signal });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    await pipeline(withProgress(response), fs.createWriteStream(file));
  } catch (error) {
    const reason = silence.signal.aborted ? 'the server went silent' : (error.cause ?? error).message;
    throw new Error(`could not download ${url} (${reason})`, { cause: error });
  } finally {
    clearTimeout(timer);
  }
}
