/** Answers the benchmark's questions about this extension host, on a socket named after its process. */
const http = require('node:http');
const { Session } = require('node:inspector/promises');
const path = require('node:path');
const v8 = require('node:v8');
const vm = require('node:vm');
const vscode = require('vscode');

const inspector = new Session();

const ANSWERS = {
  '/cpu'() {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1000;
  },
  '/memory'() {
    v8.setFlagsFromString('--expose-gc');
    const collect = vm.runInNewContext('gc');
    // The first collection only marks buffers for release.
    collect();
    collect();
    const { heapUsed, external } = process.memoryUsage();
    return heapUsed + external;
  },
  '/new-conversation': () => vscode.commands.executeCommand('cairn.new'),
  '/marks': () => globalThis.MonacoPerformanceMarks.getMarks(),
  async '/start-profile'() {
    inspector.connect();
    await inspector.post('Profiler.enable');
    return inspector.post('Profiler.start');
  },
  async '/stop-profile'() {
    const { profile } = await inspector.post('Profiler.stop');
    inspector.disconnect();
    return profile;
  },
};

exports.activate = () => {
  http
    .createServer(async ({ url }, response) => {
      try {
        response.end(JSON.stringify({ value: await ANSWERS[url]() }));
      } catch (error) {
        response.end(JSON.stringify({ error: error.message }));
      }
    })
    .listen(path.join(process.env.CAIRN_PROBE_FOLDER, `${process.pid}.sock`));
};
