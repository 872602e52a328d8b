// `npm run test:windows -- [unit|integration] [mocha args]` runs tests on Windows' Node, under Wine.
// What cannot run there is listed in test/support/wine/skipped.mjs.
import fs from 'node:fs';
import path from 'node:path';
import { reasonToSkip } from '../test/support/wine/skipped.mjs';
import { installFromCondaForge } from './lib/conda.mjs';
import { ensureDependencies } from './lib/dependencies.mjs';
import { scrubbedEnv } from './lib/environment.mjs';
import { main } from './lib/main.mjs';
import { cacheFolder, ROOT } from './lib/paths.mjs';
import { exitCodeOf, findOnPath, run } from './lib/programs.mjs';

const LAYERS = ['unit', 'integration'];
const NODE_VERSION = '20.20.0';
const NODE = path.join(cacheFolder(), `node-${NODE_VERSION}-windows`, 'node.exe');
const PREFIX = path.join(cacheFolder(), 'wine');
const DRIVE = path.join(PREFIX, 'drive_c');

const env = {
  ...scrubbedEnv(),
  // Wine links the Windows user's folders to those in HOME.
  HOME: PREFIX,
  // Wine reads file names in the locale's encoding.
  LC_ALL: 'C.UTF-8',
  WINEPREFIX: PREFIX,
  WINEDEBUG: '-all',
  // No offer to download Mono or Gecko, and no entries in the desktop's menu.
  WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=',
};

async function ensureNode() {
  if (fs.existsSync(NODE)) return;
  const flags = ['--platform', 'win-64', '--no-deps'];
  await installFromCondaForge(`nodejs=${NODE_VERSION}`, path.dirname(NODE), { flags });
}

async function ensurePrefix(wine) {
  const ready = path.join(PREFIX, 'ready');
  if (fs.existsSync(ready)) return;
  console.log(`Making a Wine prefix in ${PREFIX}`);
  fs.mkdirSync(PREFIX, { recursive: true });
  await run(wine, ['winecfg', '-v', 'win10'], { env, stdio: 'ignore' });
  fs.writeFileSync(ready, '');
}

/** esbuild does not start under Wine, so neither does tsx. The tests run in a copy that is compiled here. */
async function compileInto(copy) {
  const { build } = await import('esbuild');
  await build({
    absWorkingDir: ROOT,
    entryPoints: ['src/**/*.ts', 'src/**/*.tsx'],
    outbase: 'src',
    outdir: path.join(copy, 'src'),
    platform: 'node',
    format: 'cjs',
    supported: { 'dynamic-import': false },
  });
  for (const name of [
    'package.json',
    'README.md',
    'CHANGELOG.md',
    'LICENSE',
    'docs',
    'media',
    'scripts',
    'src',
    'test',
  ]) {
    fs.cpSync(path.join(ROOT, name), path.join(copy, name), { recursive: true });
  }
  for (const name of fs.readdirSync(path.join(copy, 'test'), { recursive: true })) {
    if (!name.endsWith('.mjs')) continue;
    const file = path.join(copy, 'test', name);
    const code = fs
      .readFileSync(file, 'utf8')
      .replace(/('(?:\.\.\/)+src\/[^']+)\.tsx?'/g, "$1.js'")
      .replace("from 'esbuild'", "from '#esbuild'");
    fs.writeFileSync(file, code);
  }
  const imports = { '#esbuild': './support/wine/esbuild.mjs' };
  fs.writeFileSync(path.join(copy, 'test', 'package.json'), JSON.stringify({ imports }));
  fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(copy, 'node_modules'));
}

/** Node under Wine cannot write to a Unix pipe, so it writes to a file, which is shown as it grows. */
async function runMocha(wine, copy, args) {
  const log = path.join(copy, 'output.log');
  const [output, reading] = [fs.openSync(log, 'a'), fs.openSync(log, 'r')];
  const show = () => process.stdout.write(fs.readFileSync(reading));
  const showing = setInterval(show, 200);
  const required = ['./test/support/wine/keep-alive.mjs', './test/support/wine/skipped.mjs'];
  const mocha = ['node_modules/mocha/bin/mocha.js', ...required.flatMap((file) => ['--require', file])];
  const color = process.stdout.isTTY ? '--color' : '--no-color';
  const options = ['--timeout', '180000', '--forbid-only', '--fail-zero', '--exit', color];
  const stdio = ['ignore', output, output];
  const code = await exitCodeOf(wine, [NODE, ...mocha, ...options, ...args], { cwd: copy, env, stdio });
  clearInterval(showing);
  show();
  return code;
}

/** Mocha's arguments, with each file by name. A test file among the user's arguments runs alone. */
function withFilesThatRun(args) {
  const isTest = (name) => name.endsWith('.test.mjs');
  const filesOf = (layer) =>
    fs
      .readdirSync(path.join(ROOT, 'test', layer), { recursive: true })
      .map((name) => `test/${layer}/${name}`)
      .sort();
  const [layers, rest] = LAYERS.includes(args[0]) ? [[args[0]], args.slice(1)] : [LAYERS, args];
  const files = (rest.some(isTest) ? rest : layers.flatMap(filesOf)).filter(isTest);
  const running = files.filter((file) => {
    const reason = reasonToSkip(file);
    if (reason) console.log(`${file} is skipped, because ${reason}`);
    return !reason;
  });
  if (running.length === 0) throw new Error('No test file is left to run.');
  return [...running, ...rest.filter((arg) => !isTest(arg))];
}

await main(async (args) => {
  const wine = findOnPath(['wine', 'wine64']);
  if (!wine) {
    throw new Error('Wine is not on the PATH. On Debian or Ubuntu, run: sudo apt install wine wine64');
  }
  await ensureDependencies();
  await ensureNode();
  await ensurePrefix(wine);

  const copy = fs.mkdtempSync(path.join(DRIVE, 'cairn-'));
  process.once('exit', () => fs.rmSync(copy, { recursive: true, force: true }));
  await compileInto(copy);

  return runMocha(wine, copy, withFilesThatRun(args));
});
