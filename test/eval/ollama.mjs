/** A real Ollama on loopback, from the PATH or conda-forge, with the small model and a home of its own. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { installFromCondaForge } from '../../scripts/lib/conda.mjs';
import { cacheFolder } from '../../scripts/lib/paths.mjs';
import { findOnPath, isProgram, run } from '../../scripts/lib/programs.mjs';
import { findModelFile, freePort } from './local-model.mjs';

const MODEL = 'smol';
const START_TRIES = 300;

/**
 * Resolves to `{ url, model, stop, ended }`. `models` are the Hugging Face names to choose from, and
 * `modelfile` holds further lines of the Modelfile. The window is Ollama's own default.
 */
export async function startOllama({ models, modelfile = '', port, topK = 1, report = console.log } = {}) {
  const [program, file] = [await findOllama(report), await findModelFile(report, models)];
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'cairn-ollama-'));
  const url = `http://127.0.0.1:${port ?? (await freePort())}`;
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    USERPROFILE: home,
    OLLAMA_HOST: url,
    OLLAMA_NO_CLOUD: '1',
  };
  const server = spawn(program, ['serve'], { env, stdio: ['ignore', 'ignore', 'pipe'] });
  let lastOutput = '';
  server.stderr.on('data', (chunk) => (lastOutput = (lastOutput + chunk).slice(-2000)));
  const ended = once(server, 'close').then(() => lastOutput);
  // Only on a gentle signal does it end the process that runs the model.
  function end() {
    server.kill();
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
  process.once('exit', end);
  async function stop() {
    process.off('exit', end);
    end();
    await ended;
  }

  for (let tries = 0; !(await fetch(url).catch(() => undefined))?.ok; tries++) {
    if (tries === START_TRIES || server.exitCode !== null) throw new Error('Ollama did not start.');
    await sleep(200);
  }
  // On the OpenAI route, Ollama overrides a Modelfile's temperature with 1. A top_k of 1 is greedy all the same.
  fs.writeFileSync(path.join(home, 'Modelfile'), `FROM ${file}\nPARAMETER top_k ${topK}\n${modelfile}`);
  await run(program, ['create', MODEL, '-f', path.join(home, 'Modelfile')], { env, stdio: 'ignore' });
  return { url, model: MODEL, stop, ended };
}

async function findOllama(report) {
  const prefix = path.join(cacheFolder(), 'ollama');
  const cached = path.join(prefix, 'bin', 'ollama');
  const found = isProgram(cached) ? cached : findOnPath(['ollama']);
  if (!found)
    await installFromCondaForge(process.platform === 'darwin' ? 'ollama' : 'ollama=*=cpu*', prefix, {
      report,
    });
  return found ?? cached;
}
