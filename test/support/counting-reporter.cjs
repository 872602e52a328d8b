// Mocha's spec reporter, which also leaves its counts in the file that `npm test` names.
const fs = require('node:fs');
const { reporters } = require('mocha');

module.exports = class CountingReporter extends reporters.Spec {
  constructor(runner, options) {
    super(runner, options);
    runner.on('retry', (test, error) => console.log(`    Failed once: ${test.fullTitle()}\n${error.stack}`));
    runner.once('end', () => {
      const { passes: passed, failures: failed } = runner.stats;
      fs.writeFileSync(process.env.CAIRN_TEST_COUNTS, JSON.stringify({ passed, failed }));
    });
  }
};
