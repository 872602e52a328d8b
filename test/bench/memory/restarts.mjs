/** What one `recall` returns after ten restarts, and what the restarts save. It runs the whole chat. */
import path from 'node:path';
import { openChatWindow } from '../../support/chat-window.mjs';
import { startStandIn } from '../../support/stand-in/index.mjs';
import { HELD_OUT_STYLES, TUNING_STYLES } from './facts.mjs';
import { fillerChat, plant } from './planted.mjs';
import { inScratchFolder, printRows, share } from './recall.mjs';

const EXCHANGES = 10;
const RESTARTS = 10;
const PATIENCE_MS = 120_000;
const GROUPS = { 'tuned on': TUNING_STYLES, 'held out': HELD_OUT_STYLES };

/** The facts lie in the first conversation. Each later one has others of its own, which compete for the brief. */
function conversationsWith(facts, rivals, seed) {
  return Array.from({ length: RESTARTS + 1 }, (_, place) => {
    const own = place === 0 ? facts : rivals.filter((_, at) => at % RESTARTS === place - 1);
    return plant(fillerChat(seed * 100 + place, EXCHANGES), own, seed * 100 + place).pairs;
  });
}

export async function inWindow(work) {
  const api = await startStandIn();
  try {
    return await inScratchFolder(async (folder) => {
      const root = path.join(folder, 'storage');
      const window = await openChatWindow({
        root,
        folder,
        settings: { baseUrl: api.url },
        patienceMs: PATIENCE_MS,
      });
      return work(window, api).finally(() => window.close());
    });
  } finally {
    await api.close();
  }
}

/** Gives the size of each request, in bytes. */
async function play(window, api, pairs) {
  const sizes = [];
  for (const [message, text] of pairs) {
    api.script({ text, chunk: text.length, thinking: false });
    await window.say(message);
    if (window.status.alert) throw new Error(window.status.alert.text);
    sizes.push(api.requests.at(-1).bytes);
  }
  return sizes;
}

async function restart(window, api) {
  // When the model fails, Cairn writes the brief.
  api.script({ status: 529 });
  await window.do({ type: 'card', answer: 'handoff' });
  if (!window.session.handoff.failure) throw new Error('Cairn did not write the brief.');
  await window.do({ type: 'handoff-start', text: window.screen.handoff });
}

export async function recall(window, api, query) {
  api.script({ tools: [{ name: 'recall', input: { query } }] }, 'Looked.');
  await window.say('Please look it up.');
  const result = api.requests
    .at(-1)
    .body.messages.at(-1)
    .content.find(({ type }) => type === 'tool_result');
  return result.content;
}

function withRestarts(conversations, facts) {
  return inWindow(async (window, api) => {
    const sizes = [];
    for (const [place, pairs] of conversations.entries()) {
      if (place > 0) await restart(window, api);
      sizes.push(await play(window, api, pairs));
    }
    const brief = window.conversation.handoff.text;
    let found = 0;
    for (const { text, query } of facts) if ((await recall(window, api, query)).includes(text)) found++;
    return { sizes, found, inBrief: facts.filter(({ text }) => brief.includes(text)).length };
  });
}

function withoutRestarts(conversations) {
  return inWindow(async (window, api) => {
    const sizes = [];
    for (const pairs of conversations) sizes.push(await play(window, api, pairs));
    return sizes;
  });
}

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

export async function printRestarts() {
  const all = Object.values(GROUPS).flatMap(Object.values).flat();
  const rows = [];
  let seed = 0;
  for (const [name, styles] of Object.entries(GROUPS)) {
    const runs = [];
    for (const facts of Object.values(styles)) {
      const rivals = all.filter((fact) => !facts.includes(fact));
      const conversations = conversationsWith(facts, rivals, ++seed);
      runs.push({
        ...(await withRestarts(conversations, facts)),
        never: await withoutRestarts(conversations),
      });
    }
    const count = (field) => share(sum(runs.map((run) => run[field])), Object.values(styles).flat().length);
    const ratio = (pick) => {
      const bytes = (field) => sum(runs.flatMap((run) => pick(run[field])));
      return (bytes('sizes') / bytes('never')).toFixed(3);
    };
    rows.push([
      name,
      count('found'),
      count('inBrief'),
      ratio((each) => each.flat()),
      ratio((each) => each.at(-1)),
    ]);
  }
  printRows(
    `Facts from ${RESTARTS} conversations back, and request bytes over never restarting (goal: 95%, under 0.2)`,
    ['one recall returns', 'still in the brief', 'all requests', `the last ${EXCHANGES}`],
    rows,
  );
}
