/** `npm run bench:follow`: the processor time of one round of following, with nothing new and with one new turn. */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { followChats } from '../../../src/chat/history/follow-chats.ts';
import { openChatWindow } from '../../support/chat-window.mjs';
import { claudeLog } from '../../support/claude-log.mjs';
import { threadWorker } from '../../support/jobs.mjs';

const LOGS = { own: 200, others: 1800 };
const LONG_TURNS = 1000;
const ANSWER = 'The cache is read before the lock is taken. '.repeat(220);
const ROUNDS = 7;
/** A file counts as changed for two seconds. */
const SETTLE_MS = 2500;

const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'cairn-follow-')));
const [home, folder] = ['home', 'project'].map((name) => path.join(root, name));
fs.mkdirSync(folder);
for (let number = 0; number < LOGS.own + LOGS.others; number++)
  claudeLog(home, number < LOGS.own ? folder : root, `log${number}`).talk(`Question ${number}`, ANSWER);
const long = claudeLog(home, folder, 'long');
for (let turn = 0; turn < LONG_TURNS; turn++) long.talk(`Question ${turn}`, ANSWER);

const window = await openChatWindow({ root: path.join(root, 'storage'), folder });
const worker = threadWorker({ idleMs: 60_000 });
const importer = { findChatFiles: worker.job('findChatFiles'), readChatFile: worker.job('readChatFile') };
const roots = { home, userFolder: home, variables: {}, folders: [folder] };

/** On all threads. */
async function timeRound(change) {
  change?.();
  await sleep(SETTLE_MS);
  const before = process.cpuUsage();
  await followChats(importer, roots, window.chat, new AbortController().signal);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

async function printMedian(label, change) {
  const times = [];
  while (times.length < ROUNDS) times.push(await timeRound(change));
  console.log(`${label}: ${times.sort((a, b) => a - b)[ROUNDS >> 1].toFixed(0)} ms`);
}

try {
  await timeRound();
  await printMedian(`Nothing new in ${LOGS.own + LOGS.others} logs`);
  const size = `${(fs.statSync(long.file).size / 1e6).toFixed(0)} MB`;
  await printMedian(`One new turn in a log of ${size}`, () => long.talk('And now?', 'Done.'));
  const longest = Math.max(...(await window.store.list()).map(({ exchanges }) => exchanges));
  if (longest !== LONG_TURNS + ROUNDS) throw new Error(`The long chat has ${longest} exchanges.`);
} finally {
  worker.dispose();
  await window.close();
  fs.rmSync(root, { recursive: true });
}
