/** What `npm run test:windows` skips, and why. */

/** Each entry is the end of a file's path, or part of a test's full title or of the error that it ends with. */
const SKIPPED = {
  'esbuild does not start under Wine': ['providers/contract.test.mjs', 'webview/mermaid.test.mjs'],
  'the Wine prefix has no git': [
    'spawnSync git ENOENT',
    'repository-watcher.test.mjs',
    '@diff says why there is none',
  ],
  'the Wine prefix has no sh or tar': ['spawn sh ENOENT', 'scripts/fetching.test.mjs'],
  'Wine makes no links': [
    'follow a link only to a file',
    'do not include a link to a plain file',
    'and links to anything withheld',
    'outside, withheld or behind a link',
    'in the folder that a link leads to',
    'under another spelling of its path',
  ],
};

const counts = new Map();

export function reasonToSkip(text) {
  return Object.keys(SKIPPED).find((reason) => SKIPPED[reason].some((part) => text.includes(part)));
}

/** Counts the test as skipped if the list has an entry for `text`. */
function skips(text) {
  const reason = reasonToSkip(text);
  if (reason) counts.set(reason, (counts.get(reason) ?? 0) + 1);
  return reason !== undefined;
}

export const mochaHooks = {
  beforeAll() {
    this.test.parent.eachTest((test) => {
      const { fn } = test;
      test.pending ||= skips(test.fullTitle());
      test.fn = async function (...args) {
        try {
          await fn.apply(this, args);
        } catch (error) {
          if (skips(String(error))) this.skip();
          throw error;
        }
      };
    });
  },
  afterAll() {
    for (const [reason, count] of counts) console.log(`  ${count} skipped, because ${reason}`);
  },
};
