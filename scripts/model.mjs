// `npm run model` serves a small real model on loopback, so that Cairn can be tried without a key.
import path from 'node:path';
import { startLocalModel } from '../test/eval/local-model.mjs';
import { stablePort } from './demo/demo-profile.mjs';
import { main } from './lib/main.mjs';
import { cacheFolder } from './lib/paths.mjs';

/** At 0, so small a model tends to repeat itself. */
const TEMPERATURE = 0.3;

await main(async () => {
  const port = await stablePort(path.join(cacheFolder(), 'model-port'));
  const { url, model, ended } = await startLocalModel({ port, temperature: TEMPERATURE });
  console.log(`\n${model} is served at ${url}`);
  console.log('In the editor, run "Cairn: Connect", choose "Another server" and give that address.');
  console.log('Press Ctrl+C to stop.');
  throw new Error(`llama-server ended. Its last output:\n${await ended}`);
});
