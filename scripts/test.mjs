// `npm test` runs every layer; `npm test -- LAYER [mocha args]` runs one. The last line sums them.
import { ensureDependencies } from './lib/dependencies.mjs';
import { LAYERS, runLayer } from './lib/layers.mjs';
import { main } from './lib/main.mjs';

const tally = ({ passed, failed }) => `${passed} passed, ${failed} failed`;

await main(async ([chosen, ...args]) => {
  const names = Object.keys(LAYERS);
  if (chosen && !names.includes(chosen)) {
    throw new Error(`There is no layer "${chosen}". The layers are: ${names.join(', ')}.`);
  }
  await ensureDependencies();

  const total = { passed: 0, failed: 0 };
  const summary = [];
  for (const name of chosen ? [chosen] : names) {
    console.log(`\n=== ${name} ===`);
    const started = performance.now();
    const result = await runLayer(LAYERS[name], args);
    const seconds = Math.round((performance.now() - started) / 1000);
    total.passed += result.passed;
    total.failed += result.failed;
    summary.push(`${name.padEnd(12)} ${tally(result)} (${seconds} s)`);
    if (result.problem) summary.push(result.problem.replace(/^/gm, '  '));
  }
  console.log(['', ...summary, '', tally(total)].join('\n'));
  return total.failed === 0 ? 0 : 1;
});
