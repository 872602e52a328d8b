/** What is done in one visit, and the samples that it gives. `profiled` runs the part that is timed. */
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../support/editor/until.mjs';
import { ENDLESS_REPLY, LONG_REPLY, LONG_REPLY_END } from './workload.mjs';

const TURNS_A_VISIT = 6;
/** An editor in which replies stream never rests, so this stands in for waiting until it does. */
const PAUSE_MS = 600;

/** An earlier visit, which fills workspaceState and the browser's caches. */
export async function warmUp(visit) {
  await visit.openPanel();
  await visit.settle();
  await visit.hidePanel();
}

export async function openCold(visit, rig, profiled) {
  const before = await visit.memory();
  await visit.settle();
  const { usableAt, ...times } = await profiled(async () => {
    const opening = await visit.openPanel();
    await visit.settle();
    return opening;
  });
  const sample = {
    activation: await visit.activationMs(),
    ...times,
    script: await visit.scriptBytes(usableAt),
    ...(await memoryAdded(visit, before)),
  };
  await visit.hidePanel();
  return [sample];
}

export async function streamLongReply(visit, rig, profiled) {
  const { api, editor } = rig;
  const before = await visit.memory();
  await visit.openPanel();
  await visit.settle();
  await visit.write('hello');
  await visit.settle();
  await visit.takeTraffic();
  const journals = journalsIn(editor.historyFolder);

  const deltas = LONG_REPLY.text.length / LONG_REPLY.chunk;
  const gate = api.gate('text', LONG_REPLY.text.length - LONG_REPLY.chunk);
  let startedAt;
  api.script(() => {
    startedAt = Date.now();
    return { ...LONG_REPLY, gate };
  });
  const lastDelta = gate.reached.then(() => releasedAt(gate));
  await visit.expect(LONG_REPLY_END);
  const timings = await profiled(async () => {
    const [pageCpu, hostCpu] = [await visit.pageCpu(), await visit.hostCpu()];
    await visit.page.keyboard.press('Enter');
    const [shownAt, lastDeltaAt] = await Promise.all([visit.shownAt(), lastDelta]);
    await visit.settle();
    return {
      pageCpu: (await visit.pageCpu()) - pageCpu,
      hostCpu: (await visit.hostCpu()) - hostCpu,
      lag: shownAt - lastDeltaAt,
      pace: ((deltas - 1) * 1000) / (lastDeltaAt - startedAt),
    };
  });
  return [
    {
      ...timings,
      ...(await visit.takeTraffic()),
      ...(await memoryAdded(visit, before)),
      request: api.requests.at(-1).bytes,
      journal: bytesWritten(journals, journalsIn(editor.historyFolder)),
    },
  ];
}

export async function takeShortTurns(visit, rig, profiled) {
  await visit.openPanel();
  const { toRequest: firstToRequest } = await shortTurn(visit, rig, 0);
  return profiled(async () => {
    const samples = [];
    for (let turn = 1; turn <= TURNS_A_VISIT; turn++)
      samples.push({ ...(await shortTurn(visit, rig, turn)), firstToRequest });
    return samples;
  });
}

/** The reply begins once the request has settled, so that neither time includes the other's work. */
async function shortTurn(visit, rig, number) {
  const word = `Answer${number}`;
  const gate = rig.api.gate('headers');
  rig.api.script({
    text: `${word} is short, and it comes in a few deltas.`,
    thinking: false,
    delayMs: 20,
    gate,
  });
  await visit.write(`Question ${number}`);
  await visit.settle();
  await visit.takeTraffic();
  await visit.expect(word);
  await visit.page.keyboard.press('Enter');
  const release = gate.reached.then(() => visit.settle()).then(() => releasedAt(gate));
  const [shownAt, firstByteAt] = await Promise.all([visit.shownAt(), release]);
  await visit.settle();
  return {
    toRequest: rig.requestAt - (await visit.enterAt()),
    toScreen: shownAt - firstByteAt,
    request: rig.api.requests.at(-1).bytes,
    ...(await visit.takeTraffic()),
  };
}

/** The message is typed as soon as the panel is drawn, while the journal may still be unread. */
export async function sendOnOpening(visit, rig, profiled) {
  // The next round looks for the same last word.
  rig.api.script({ text: visit.subject.newestWord, thinking: false });
  return profiled(async () => {
    const { usableAt, usable } = await visit.openPanel();
    await send(visit, rig, 'hello');
    const toRequest = rig.requestAt - (usableAt - usable);
    await visit.settle();
    await visit.hidePanel();
    return [{ toRequest }];
  });
}

/** Five conversations are begun either way. `subject.streams` of their replies go on during the turns. */
export async function takeTurnsBesideOthers(visit, rig, profiled) {
  const { others, streams } = visit.subject;
  let ended = 0;
  await visit.openPanel();
  for (let other = 0; other < others; other++) {
    await answered(visit, rig, `Other${other}`, other < streams ? ENDLESS_REPLY : {});
    void rig.api.requests.at(-1).closed.then(() => ended++);
    await visit.startConversation();
    await sleep(PAUSE_MS);
  }
  return profiled(async () => {
    const samples = [];
    for (let turn = 1; turn <= TURNS_A_VISIT * 2; turn++) {
      await answered(visit, rig, `Answer${turn}`);
      samples.push({ toRequest: rig.requestAt - (await visit.enterAt()) });
      await sleep(PAUSE_MS);
    }
    if (others - ended !== streams) throw new Error(`${others - ended} replies ran, and not ${streams}.`);
    return samples;
  });
}

/** Resolves when the reply's first word is on the screen. */
async function answered(visit, rig, word, reply = {}) {
  rig.api.script({ ...reply, text: `${word} ${reply.text ?? 'is short.'}`, thinking: false });
  await visit.expect(word);
  await send(visit, rig, 'Go on', PAUSE_MS);
  await visit.shownAt();
}

/** Resolves when the request has arrived. */
async function send(visit, { api }, text, pauseMs = 0) {
  const { length } = api.requests;
  await visit.write(text);
  await sleep(pauseMs);
  await visit.page.keyboard.press('Enter');
  await until('the request', () => api.requests.length > length);
}

function releasedAt(gate) {
  gate.release();
  return Date.now();
}

async function memoryAdded(visit, before) {
  // The page's watcher holds every posted message until it is taken.
  await visit.takeTraffic();
  const { page, host } = await visit.memory();
  return { pageHeap: page - before.page, hostMemory: host - before.host };
}

function journalsIn(root) {
  const names = fs.existsSync(root) ? fs.readdirSync(root, { recursive: true }) : [];
  const journals = names.filter((name) => name.endsWith('.jsonl'));
  return new Map(journals.map((name) => [name, fs.statSync(path.join(root, name))]));
}

/** A journal that was replaced counts whole. */
function bytesWritten(before, after) {
  const kept = (name, { ino }) => (before.get(name)?.ino === ino ? before.get(name).size : 0);
  return [...after].reduce((sum, [name, stats]) => sum + stats.size - kept(name, stats), 0);
}
