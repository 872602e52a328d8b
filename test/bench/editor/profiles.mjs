/** Writes CPU profiles to test-results/, and prints where their time went. */
import fs from 'node:fs';
import { SourceMap } from 'node:module';
import path from 'node:path';
import { ROOT } from '../../../scripts/lib/paths.mjs';

const TOP = 12;
const sourceMaps = new Map();

/** Runs `work` while the page and the extension host are profiled, and gives its result. */
export async function withProfiles(visit, name, work) {
  await visit.startProfiles();
  const result = await work();
  for (const [side, profile] of Object.entries(await visit.stopProfiles())) {
    const file = path.join(ROOT, 'test-results', `${name}-${side}.cpuprofile`);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, JSON.stringify(profile));
    console.log(`\nSelf times in ${path.relative(ROOT, file)}`);
    for (const [place, ms] of selfTimes(profile).slice(0, TOP)) {
      console.log(`${ms.toFixed(1).padStart(10)} ms  ${place}`);
    }
  }
  return result;
}

function selfTimes({ nodes, samples, timeDeltas }) {
  const places = new Map(nodes.map(({ id, callFrame }) => [id, placeOf(callFrame)]));
  const times = new Map();
  for (const [index, id] of samples.entries()) {
    // A sample stands for the time until the next one.
    const place = places.get(id);
    times.set(place, (times.get(place) ?? 0) + (timeDeltas[index + 1] ?? 0) / 1000);
  }
  times.delete('(idle)');
  return [...times].sort(([, a], [, b]) => b - a);
}

function placeOf({ functionName, url, lineNumber, columnNumber }) {
  if (!url) return functionName;
  const original = sourceMapFor(url)?.findEntry(lineNumber, columnNumber);
  if (!original?.originalSource) return `${functionName || '(anonymous)'} ${path.posix.basename(url)}`;
  return `${original.originalSource.replace(/^(\.\.\/)+/, '')}:${original.originalLine + 1} ${original.name ?? ''}`;
}

/** The .vsix has no source maps, but the build that it was made from has. */
function sourceMapFor(url) {
  const [, bundle] = /cairn\.cairn-chat[^/]*\/(dist\/.+\.js)$/.exec(url) ?? [];
  if (bundle && !sourceMaps.has(bundle)) {
    sourceMaps.set(
      bundle,
      new SourceMap(JSON.parse(fs.readFileSync(path.join(ROOT, `${bundle}.map`), 'utf8'))),
    );
  }
  return sourceMaps.get(bundle);
}
