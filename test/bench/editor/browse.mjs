/** Browse History in a workspace with few conversations, and in one with many. */
import { History } from '../../support/history.mjs';
import { cairnWith } from './rig.mjs';
import { storedExchanges } from './workload.mjs';

const COUNTS = [10, 1000];
const EXCHANGES = 100;
const HOUR_MS = 3_600_000;
/** Typed a key at a time: common words, a rare one, a phrase, and one that is nowhere. */
const QUERIES = ['rows limit', 'ticket7', '"the header"', 'quokka'];

export function fewAndMany() {
  return COUNTS.map((count) => ({
    ...cairnWith(new History()),
    name: count.toLocaleString('en'),
    conversations: () => conversations(count),
  }));
}

function* conversations(count) {
  const pool = storedExchanges(EXCHANGES * 20);
  for (let number = 0; number < count; number++) {
    const history = new History({ startAt: Date.UTC(2026, 0, 5) + number * HOUR_MS });
    for (let turn = 0; turn < EXCHANGES; turn++) {
      const { question, answer } = pool[(number * 37 + turn) % pool.length];
      history.exchange(`${question} See ticket${number * EXCHANGES + turn}.`, answer);
    }
    yield { id: `seeded-${number}`, entries: history.entries };
  }
}

/** The first opening in a new window, the first search, and then every keystroke of the queries. */
export async function browseAndSearch(visit, _rig, profiled) {
  const { page } = visit;
  await visit.openPanel();
  await visit.settle();
  const before = await visit.memory();
  await page.keyboard.press('F1');
  // The panel passes the key on to the editor, which takes a moment.
  await page.locator('.quick-input-box input').fill('>Cairn: Browse History');
  await visit.settle();
  await page.evaluate(watchScreen);

  const timed = async (key, query) => {
    await page.evaluate((query) => top.watch.expectHistory(query), query);
    await page.keyboard.press(key);
    return page.evaluate(() => top.watch.history);
  };
  const usable = await timed('Enter');
  await visit.settle();
  const firstSearch = await timed('z', 'z');
  await visit.settle();
  const keystrokes = [];
  await profiled(async () => {
    for (const query of QUERIES) {
      // After Ctrl+A the editor selects all once more, a moment later.
      await page.evaluate(() => top.watch.panel.document.activeElement.select());
      for (const [index, key] of [...query].entries())
        keystrokes.push(await timed(key, query.slice(0, index + 1)));
    }
  });
  const hostMemory = (await visit.memory()).host - before.host;
  await visit.hidePanel();
  keystrokes.sort((a, b) => a - b);
  const keystroke = keystrokes[Math.floor(keystrokes.length / 2)];
  return [{ usable, firstSearch, keystroke, slowestKeystroke: keystrokes.at(-1), hostMemory }];
}

/** Runs in the page. `history` resolves to the time from the key to the painted rows, or to all hits of `query`. */
function watchScreen() {
  const { watch } = top;
  const { panel } = watch;
  let keyAt;
  let answered;
  for (const frame of [top, panel]) frame.addEventListener('keydown', () => (keyAt = Date.now()), true);
  panel.addEventListener('message', ({ data }) => {
    for (const { history } of data.updates ?? []) if (history && !history.busy) answered = history.query;
  });
  const frame = () => new Promise((resolve) => panel.requestAnimationFrame(() => panel.setTimeout(resolve)));
  watch.expectHistory = (query) => {
    answered = undefined;
    const isReady = () =>
      query === undefined ? panel.document.querySelector('.history-open') : answered === query;
    watch.history = (async () => {
      for (const giveUpAt = Date.now() + 90_000; !isReady();) {
        if (Date.now() > giveUpAt)
          throw new Error(`The history showed nothing for ${query ?? 'the command'}.`);
        await new Promise((resolve) => panel.setTimeout(resolve, 2));
      }
      await frame();
      return Date.now() - keyAt;
    })();
  };
}
