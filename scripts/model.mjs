// `npm run model` serves a small real model on loopback, so that Cairn can be tried without a key.
import path from 'node:path';
import { startLocalModel, WINDOW } from '../test/eval/local-model.mjs';
import { startOllama } from '../test/eval/ollama.mjs';
import { stablePort } from './demo/demo-profile.mjs';
import { main } from './lib/main.mjs';
import { cacheFolder } from './lib/paths.mjs';
import { findOnPath } from './lib/programs.mjs';

/** With no randomness, so small a model tends to repeat itself. */
const TEMPERATURE = 0.3;
const TOP_K = 3;

await main(async () => {
  const port = await stablePort(path.join(cacheFolder(), 'model-port'));
  // conda-forge's llama.cpp is built for old processors, and is slower than its Ollama. The user's own build is not.
  // Installing Ollama has not been tried on Windows.
  const { url, model, ended } = await (findOnPath(['llama-server']) || process.platform === 'win32'
    ? startLocalModel({ port, temperature: TEMPERATURE })
    : startOllama({ port, topK: TOP_K, modelfile: `PARAMETER num_ctx ${WINDOW}\n` }));
  console.log(`\n${model} is served at ${url}`);
  console.log('In the editor, run "Cairn: Connect", choose "Another server" and give that address.');
  console.log('Press Ctrl+C to stop.');
  throw new Error(`The server ended. Its last output:\n${await ended}`);
});
