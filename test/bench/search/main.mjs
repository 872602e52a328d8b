/** Times `search_workspace` beside `git grep` on a made-up repository, and fails when it is too slow. */
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { runTool } from '../../../src/chat/tools/registry.ts';
import { createWorkspace } from '../../../src/workspace/workspace.ts';
import { fakeEditorFiles } from '../../support/editor-files.mjs';

const FILES = 20_000;
const FILES_PER_FOLDER = 20;
const RUNS = 7;
const MAX_MS = 2000;
const MAX_RATIO = 3;

const CASES = [
  { name: 'miss', query: 'nowhereToBeFound', lines: 0 },
  { name: 'miss, not ASCII', query: 'größe', lines: 0 },
  { name: 'one hit', query: 'handler19999(', lines: 1 },
  { name: '100 files', query: 'marker7;', lines: 100 },
  { name: 'every file', query: 'export function', lines: 100 },
];

function writeRepository(root) {
  for (let file = 0; file < FILES; file++) {
    const group = Math.floor(file / FILES_PER_FOLDER);
    const folder = join(root, `package${group % 40}`, `module${group}`);
    mkdirSync(folder, { recursive: true });
    const body = Array.from(
      { length: 40 },
      (_, line) => `  const value${line} = compute(input, ${file * line});`,
    );
    const lines = [
      `export function handler${file}(input) {`,
      ...body,
      `  return marker${file % 200};`,
      '}',
      '',
    ];
    writeFileSync(join(folder, `file${file}.ts`), lines.join('\n'));
  }
  writeFileSync(join(root, '.gitignore'), 'node_modules/\ndist/\n*.log\n');
  execFileSync('git', ['init', '-q'], { cwd: root });
  execFileSync('git', ['add', '-A'], { cwd: root });
}

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

async function timeTool(workspace, name, input) {
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  const start = performance.now();
  const { text } = await runTool({
    editor: { chosenTools: () => [] },
    proposer: { pendingTexts: async () => new Map() },
    workspace,
    call: { type: 'tool_use', id: 'call', name, input },
    maxBytes: 30_000,
    signal: new AbortController().signal,
  });
  const ms = performance.now() - start;
  delay.disable();
  return { text, ms, pause: delay.max / 1e6 };
}

function timeGitGrep(root, query) {
  const start = performance.now();
  const { status } = spawnSync('git', ['grep', '-n', '-F', '-e', query], { cwd: root, maxBuffer: 2 ** 28 });
  assert.ok(status === 0 || status === 1, 'git grep failed');
  return performance.now() - start;
}

/** The two take turns, so that a busy machine slows both. */
async function measure(root, workspace, { name, query, lines }) {
  const runs = [];
  for (let run = 0; run < RUNS; run++) {
    const git = timeGitGrep(root, query);
    const { text, ms, pause } = await timeTool(workspace, 'search_workspace', { query });
    assert.equal(text.match(/^package/gm)?.length ?? 0, lines, `wrong answer for "${name}"`);
    runs.push({ git, ms, pause });
  }
  const [ms, git] = [median(runs.map((run) => run.ms)), median(runs.map((run) => run.git))];
  return {
    'Cairn, ms': Math.round(ms),
    'git grep, ms': Math.round(git),
    ratio: Number((ms / git).toFixed(2)),
    'longest pause, ms': Math.round(Math.max(...runs.map((run) => run.pause))),
    met: ms <= MAX_MS && ms <= git * MAX_RATIO,
  };
}

const root = mkdtempSync(join(tmpdir(), 'cairn-search-'));
try {
  writeRepository(root);
  const workspace = createWorkspace(fakeEditorFiles({ folders: [root] }));
  const results = {};
  for (const searchCase of CASES) results[searchCase.name] = await measure(root, workspace, searchCase);
  console.log(
    `${FILES} files, medians of ${RUNS} runs. Target: ${MAX_MS} ms and ${MAX_RATIO} times git grep.`,
  );
  console.table(results);

  const listing = await timeTool(workspace, 'list_files', {});
  console.log(
    `list_files, one run: ${Math.round(listing.ms)} ms, longest pause ${Math.round(listing.pause)} ms`,
  );
  process.env.PATH = join(root, 'no-programs');
  const alone = await timeTool(workspace, 'search_workspace', { query: CASES[0].query });
  console.log(
    `A miss without git, one run: ${Math.round(alone.ms)} ms, longest pause ${Math.round(alone.pause)} ms`,
  );
  if (!Object.values(results).every(({ met }) => met)) process.exitCode = 1;
} finally {
  rmSync(root, { recursive: true, force: true });
}
