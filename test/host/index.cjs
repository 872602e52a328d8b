// Runs the *.test.cjs files of this folder inside the extension host, which calls `run`.
const fs = require('node:fs');
const path = require('node:path');
const { Mocha } = require('mocha');
const CountingReporter = require('../support/counting-reporter.cjs');

exports.run = async function run() {
  const { files, ...options } = JSON.parse(process.env.CAIRN_HOST_OPTIONS);
  const mocha = new Mocha({
    reporter: CountingReporter,
    timeout: 60_000,
    forbidOnly: true,
    forbidPending: true,
    ...options,
  });
  const all = fs
    .readdirSync(__dirname)
    .filter((name) => name.endsWith('.test.cjs'))
    .sort()
    .map((name) => path.join(__dirname, name));
  for (const file of files.length > 0 ? files : all) mocha.addFile(file);

  const failures = await new Promise((resolve) => mocha.run(resolve));
  if (failures > 0) throw new Error(`${failures} failed in the extension host.`);
};
