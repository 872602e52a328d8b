/** A real model on loopback: conda-forge's llama.cpp with a small model from Hugging Face, both cached. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { installFromCondaForge } from '../../scripts/lib/conda.mjs';
import { download } from '../../scripts/lib/download.mjs';
import { scrubbedEnv } from '../../scripts/lib/environment.mjs';
import { firstThatWorks } from '../../scripts/lib/fallbacks.mjs';
import { cacheFolder } from '../../scripts/lib/paths.mjs';
import { findOnPath, isProgram, run } from '../../scripts/lib/programs.mjs';
import { CHECKPOINT_FILES, convertToGguf } from './gguf.mjs';

/** The larger first. */
const MODELS = ['HuggingFaceTB/SmolLM2-360M-Instruct', 'HuggingFaceTB/SmolLM2-135M-Instruct'];
export const WINDOW = 8192;
const START_LIMIT_MS = 120_000;
const POLL_MS = 200;
const LLAMA_CPP_ADVICE =
  'Put llama.cpp (https://github.com/ggml-org/llama.cpp) or micromamba on the PATH, and run this again.';
const MODEL_ADVICE = 'Check the network, or name a mirror in HF_ENDPOINT.';

/** Resolves to `{ url, model, stop, ended }` once the server answers. */
export async function startLocalModel({ window = WINDOW, port, temperature = 0, report = console.log } = {}) {
  const [programs, file] = [await findLlamaCpp(report), await findModelFile(report)];
  return serve(programs, file, { window, port: port ?? (await freePort()), temperature });
}

/** The model as a GGUF file, fetched and converted if need be. */
export async function findModelFile(report, models = MODELS) {
  const cached = models.map(modelFile).find((candidate) => fs.existsSync(candidate));
  if (cached) return cached;
  const programs = await findLlamaCpp(report);
  const sources = Object.fromEntries(models.map((name) => [name, () => fetchModel(name, programs, report)]));
  return firstThatWorks('a model from Hugging Face', sources, MODEL_ADVICE);
}

/** The folder that holds llama.cpp's programs. */
async function findLlamaCpp(report) {
  const prefix = path.join(cacheFolder(), 'llama.cpp');
  const programs = path.join(prefix, process.platform === 'win32' ? 'Library' : '', 'bin');
  if (isProgram(programIn(programs, 'llama-server'))) return programs;
  const installed = findOnPath(['llama-server']);
  if (installed && isProgram(programIn(path.dirname(installed), 'llama-quantize')))
    return path.dirname(installed);

  // Elsewhere the default build may bring gigabytes of GPU libraries.
  const build = process.platform === 'darwin' ? 'llama.cpp' : 'llama.cpp=*=cpu*';
  await firstThatWorks(
    'llama.cpp',
    { 'conda-forge': () => installFromCondaForge(build, prefix, { report }) },
    LLAMA_CPP_ADVICE,
  );
  return programs;
}

function programIn(folder, name) {
  return path.join(folder, process.platform === 'win32' ? `${name}.exe` : name);
}

function modelFile(name) {
  return path.join(cacheFolder(), 'models', `${path.posix.basename(name)}.gguf`);
}

async function fetchModel(name, programs, report) {
  const target = modelFile(name);
  const scratch = `${target}.partial`;
  const inScratch = (file) => path.join(scratch, file);
  fs.mkdirSync(scratch, { recursive: true });
  try {
    const source = `${process.env.HF_ENDPOINT ?? 'https://huggingface.co'}/${name}/resolve/main`;
    for (const file of CHECKPOINT_FILES) await download(`${source}/${file}`, inScratch(file), { report });
    report(`Converting it to ${target}`);
    convertToGguf(scratch, inScratch('full.gguf'));
    // Eight bits run much faster on a CPU than bfloat16 does.
    const quantize = [inScratch('full.gguf'), inScratch('small.gguf'), 'Q8_0'];
    await run(programIn(programs, 'llama-quantize'), quantize, { stdio: 'ignore' });
    fs.renameSync(inScratch('small.gguf'), target);
    return target;
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

async function serve(programs, file, { window, port, temperature }) {
  const model = path.basename(file, '.gguf');
  const url = `http://127.0.0.1:${port}`;
  const options = {
    model: file,
    alias: model,
    host: '127.0.0.1',
    port,
    'ctx-size': window,
    parallel: 1,
    temp: temperature,
  };
  const args = [...Object.entries(options).flatMap(([name, value]) => [`--${name}`, `${value}`]), '--jinja'];
  const server = spawn(programIn(programs, 'llama-server'), args, {
    env: scrubbedEnv(),
    stdio: ['ignore', 'ignore', 'pipe'],
  });

  let lastOutput = '';
  let hasEnded = false;
  server.stderr.on('data', (chunk) => (lastOutput = (lastOutput + chunk).slice(-2000)));
  server.on('error', (error) => (lastOutput = error.message));
  const ended = new Promise((resolve) => server.once('close', resolve)).then(() => (hasEnded = true));
  // It has nothing to save, and a gentler signal waits for the reply in progress.
  const kill = () => server.kill('SIGKILL');
  process.once('exit', kill);
  async function stop() {
    process.off('exit', kill);
    kill();
    await ended;
  }

  const deadline = Date.now() + START_LIMIT_MS;
  while (!(await isHealthy(url))) {
    if (hasEnded || Date.now() > deadline) {
      await stop();
      throw new Error(`llama-server did not start. Its last output:\n${lastOutput}`);
    }
    await sleep(POLL_MS);
  }
  return { url, model, stop, ended: ended.then(() => lastOutput) };
}

async function isHealthy(url) {
  const response = await fetch(`${url}/health`).catch(() => undefined);
  await response?.body?.cancel();
  return response?.ok;
}

export async function freePort() {
  const probe = net.createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}
