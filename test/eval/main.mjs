/** `npm run eval`: what a real model remembers through Cairn's chat, with and without history or a look-up. */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { main } from '../../scripts/lib/main.mjs';
import { normaliseAddress } from '../../src/core/server-address.ts';
import { targetOf } from '../../src/core/endpoint.ts';
import { DEFAULT_SETTINGS } from '../../src/core/settings.ts';
import { openChatWindow } from '../support/chat-window.mjs';
import { startStandIn } from '../support/stand-in/index.mjs';
import { asksAgain, CONVERSATIONS, TWO_HANDOFFS_BACK } from './conversations.mjs';
import { startLocalModel } from './local-model.mjs';
import { ask, handOff, markToolsRefused, playPast } from './play.mjs';
import { startToolModel } from './tool-model.mjs';
import { evaluateTools } from './tools.mjs';

const CASES = { ...CONVERSATIONS, ...TWO_HANDOFFS_BACK };
const USAGE = `Usage: npm run eval -- [--url ADDRESS [--model ID]] [--only ${Object.keys(CASES)}] [--answers] [--tools]
The key for that address is taken from CAIRN_EVAL_KEY.`;

const PATIENCE_MS = 10 * 60_000;
/** A small model on a processor writes slowly, and may never stop. */
const LOCAL_OUTPUT_TOKENS = { answer: 150, brief: 400, call: 80 };
const MODES = { 'with history': { alone: false }, 'without history': { alone: true } };
const SCOPES = { 'with the look-up': 'trail', 'without the look-up': 'conversation' };

await main(async (args) => {
  const options = readOptions(args);
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'cairn-eval-'));
  process.once('exit', () => fs.rmSync(root, { recursive: true, force: true }));
  if (options.tools) return runToolCases(options, root);
  const server = options.server ?? {
    ...(await startLocalModel()),
    outputTokens: LOCAL_OUTPUT_TOKENS,
    dropsTools: true,
  };
  const script = await startStandIn();
  console.log(`${server.model} at ${server.url} answers the last question of each conversation.`);
  console.log('The replies before it are scripted, and patterns judge the answers.\n');
  try {
    const results = [];
    for (const name of options.only) {
      const conversation = CASES[name];
      const evaluate = name in TWO_HANDOFFS_BACK ? compareLookUp : compareHistory;
      results.push(await evaluate(conversation, { server, script, root: path.join(root, name) }));
      printResult(conversation, results.at(-1), options);
    }
    printTotals(results);
  } finally {
    await Promise.all([script.close(), server.stop?.()]);
  }
  return 0;
});

async function runToolCases(options, root) {
  const server = options.server ?? { ...(await startToolModel()), outputTokens: LOCAL_OUTPUT_TOKENS.call };
  try {
    await evaluateTools(server, root);
  } finally {
    await server.stop?.();
  }
  return 0;
}

function readOptions(args) {
  const options = {
    url: { type: 'string' },
    model: { type: 'string' },
    only: { type: 'string', default: Object.keys(CASES).join() },
    answers: { type: 'boolean' },
    tools: { type: 'boolean' },
  };
  const { url, model, only, answers, tools } = parseArgs({ args, options }).values;
  const names = only.split(',');
  if ((model && !url) || !names.every((name) => Object.hasOwn(CASES, name))) throw new Error(USAGE);
  if (url === undefined) return { only: names, answers, tools };
  // As a setting, a bad address would give way to the default one.
  const address = normaliseAddress(url);
  if (!address) throw new Error(`--url must be an http or https address.\n${USAGE}`);
  const server = { url: address, model: model ?? DEFAULT_SETTINGS.model, key: process.env.CAIRN_EVAL_KEY };
  return { only: names, answers, tools, server };
}

/** Plays the past, and hands `finish` the window, which is then connected to the real model. */
async function afterPast(conversation, { server, script, root }, finish) {
  const real = { baseUrl: server.url, model: server.model };
  const settings = { ...conversation.settings, ...real };
  const window = await openChatWindow({
    root,
    settings,
    key: server.key,
    patienceMs: PATIENCE_MS,
    realPauses: true,
  });
  try {
    await window.change({ baseUrl: script.url, model: DEFAULT_SETTINGS.model });
    await playPast(window, script, conversation);
    await window.change({ ...real, maxOutputTokens: server.outputTokens?.brief });
    await window.session.model.choose(targetOf(window.chat.editor.settings()));
    return await finish(window);
  } finally {
    await window.close();
  }
}

async function judged(window, conversation, options) {
  const answer = await ask(window, conversation.question, options);
  return { answer, isRight: conversation.isRight(answer), asksAgain: asksAgain(conversation, answer) };
}

function compareHistory(conversation, place) {
  return afterPast(conversation, place, async (window) => {
    const handoff = conversation.then === 'handoff' ? await handOff(window) : undefined;
    await window.change({ maxOutputTokens: place.server.outputTokens?.answer });
    const turns = {};
    for (const [mode, options] of Object.entries(MODES))
      turns[mode] = await judged(window, conversation, options);
    return { handoff, turns };
  });
}

/** Each way has a history of its own, so that neither sees the other's answer. */
async function compareLookUp(conversation, { server, script, root }) {
  const turns = {};
  for (const [mode, scope] of Object.entries(SCOPES)) {
    const place = { server, script, root: path.join(root, scope) };
    turns[mode] = await afterPast(conversation, place, async (window) => {
      await window.change({ 'memory.scope': scope, maxOutputTokens: server.outputTokens?.answer });
      if (server.dropsTools) markToolsRefused(window);
      const turn = await judged(window, conversation);
      const { recalled, rounds } = window.conversation.exchanges.at(-1);
      const hasPassages =
        !!recalled || rounds.some(({ results }) => results?.some(({ quotes }) => quotes?.length));
      return { ...turn, remark: scope === 'trail' && !hasPassages ? ', nothing recalled' : '' };
    });
  }
  return { turns };
}

function printResult({ title, question }, { handoff, turns }, options) {
  const verdicts = Object.entries(turns).map(([mode, { isRight, asksAgain, remark = '' }]) =>
    `${mode}: ${isRight ? 'right' : 'wrong'}${asksAgain ? ', asks again' : ''}${remark}`.padEnd(44),
  );
  console.log(`${title.padEnd(32)}${verdicts.join('')}`.trimEnd());
  if (handoff) {
    console.log(
      handoff.failure ? `  Cairn wrote the brief. ${handoff.failure}` : '  The model wrote the brief.',
    );
  }
  if (!options.answers) return;
  const answers = Object.entries(turns).map(([mode, { answer }]) => [mode, answer]);
  for (const [label, text] of [
    ...(handoff ? [['brief', handoff.brief]] : []),
    ['question', question],
    ...answers,
  ]) {
    console.log(`  ${label}:\n${text.replace(/^/gm, '    ')}`);
  }
  console.log();
}

function printTotals(results) {
  console.log();
  for (const mode of Object.keys({ ...MODES, ...SCOPES })) {
    const turns = results.flatMap((result) => result.turns[mode] ?? []);
    const count = (field) => `${turns.filter((turn) => turn[field]).length} of ${turns.length}`;
    if (turns.length > 0)
      console.log(
        `${mode.padEnd(22)}correct recalls: ${count('isRight')}    asks again: ${count('asksAgain')}`,
      );
  }
}
