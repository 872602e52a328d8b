/** What quoting other conversations adds between Enter and the request. */
import { createHook } from 'node:async_hooks';
import { History } from '../../support/history.mjs';
import { inWindow, recall } from './restarts.mjs';
import { printRows } from './recall.mjs';

const SOURCES = [0, 4, 40];
const RUNS = 9;

/** Medians of the calls to the file system, and of the milliseconds. */
async function enterToRequest(window, api) {
  const runs = [];
  while (runs.length < RUNS) {
    let calls = 0;
    const hook = createHook({
      init: (_, type) => void (calls += Number(/^(FSREQ|FILEHANDLECLOSE)/.test(type))),
    });
    await window.store.flush();
    const start = performance.now();
    api.respondWith(() => (runs.push({ calls, time: performance.now() - start }), 'Noted.'));
    hook.enable();
    await window.say('Go on.');
    hook.disable();
    if (window.status.alert) throw new Error(window.status.alert.text);
  }
  const median = (name) => runs.map((run) => run[name]).sort((a, b) => a - b)[RUNS >> 1];
  return [String(median('calls')), `${median('time').toFixed(0)} ms`];
}

export async function printQuotingCost() {
  const rows = await inWindow(async (window, api) => {
    await window.change({ 'memory.scope': 'workspace' });
    const rows = [];
    let made = 0;
    for (const sources of SOURCES) {
      for (; made < sources; made++) {
        const history = new History({ idPrefix: `c${made}-` });
        history.exchange(`The job is called sweep${made}.`);
        await window.store.adopt({ id: `c${made}`, entries: history.entries }, { persist: true });
        await recall(window, api, `sweep${made}`);
      }
      rows.push([`${window.conversation.sources.size} quoted`, ...(await enterToRequest(window, api))]);
    }
    return rows;
  });
  printRows('Enter to request, by the number of conversations quoted', ['file system calls', 'clock'], rows);
}
