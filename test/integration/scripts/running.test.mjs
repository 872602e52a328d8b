// How the commands count results, and what they pass on to other programs.
import assert from 'node:assert/strict';
import { scrubbedEnv } from '../../../scripts/lib/environment.mjs';
import { runLayer } from '../../../scripts/lib/layers.mjs';

describe('a layer of npm test', () => {
  const layer = (script, needs = []) => runLayer({ needs, nodeArgs: () => ['-e', script] }, []);
  const reports = (passed, failed, code) =>
    `fs.writeFileSync(process.env.CAIRN_TEST_COUNTS, '${JSON.stringify({ passed, failed })}'); process.exit(${code})`;

  it('has the counts that mocha reports', async () => {
    assert.deepEqual(await layer(reports(3, 2, 2)), { passed: 3, failed: 2 });
  });

  const faults = {
    'runs no test': [reports(0, 0, 0), /no test/],
    'ends without results': ['process.exit(0)', /no results/],
    'crashes after its tests pass': [reports(3, 0, 7), /code 7/],
    'lacks a program': [reports(3, 0, 0), /No browser/, [() => Promise.reject(new Error('No browser'))]],
  };
  for (const [fault, [script, reason, needs]] of Object.entries(faults)) {
    it(`fails when it ${fault}`, async () => {
      const { failed, problem } = await layer(script, needs);
      assert.equal(failed, 1);
      assert.match(problem, reason);
    });
  }
});

describe("a child process's environment", () => {
  it('has what the system and downloads need, and no key', () => {
    const needed = { Path: '/bin', https_proxy: 'http://127.0.0.1:1', HF_HUB_DISABLE_XET: '1' };
    const secret = { ANTHROPIC_API_KEY: 'a', GITHUB_TOKEN: 'b', HF_TOKEN: 'c', HF_HUB_TOKEN: 'd' };
    assert.deepEqual(scrubbedEnv({ ...needed, ...secret }), needed);
  });
});
