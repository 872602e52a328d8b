/**
 * Runs the chat against real llama.cpp and real Ollama, on both of their routes. It checks what the servers were
 * sent and what they evaluated, not how well so small a model answers. Name a server to run only that one.
 */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { main } from '../../scripts/lib/main.mjs';
import { planNext } from '../../src/chat/session/context-actions.ts';
import { inputTokens } from '../../src/core/model/tokens/usage.ts';
import { encodeCompletion } from '../../src/providers/openai/encode.ts';
import { filler } from '../support/chat-scene.mjs';
import { openChatWindow } from '../support/chat-window.mjs';
import { startLocalModel } from './local-model.mjs';
import { startOllama } from './ollama.mjs';
import { ask } from './play.mjs';

const RULE = 'Never use tabs in this project, always indent with three spaces.';
const EXCHANGES = 30;
const WINDOW = 4096;

await main(async () => {
  const servers = { 'llama.cpp': () => startLocalModel({ window: WINDOW }), ollama: startOllama };
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(servers)) {
    if (!servers[name]) throw new Error(`The servers are ${Object.keys(servers).join(' and ')}.`);
    const server = await servers[name]();
    try {
      for (const provider of ['openai', 'anthropic'])
        console.log(`${name}, ${provider}: ${await inWindow(server, provider, chatBriefly)}`);
      if (name === 'ollama')
        console.log(`${name}, anthropic: ${await inWindow(server, 'anthropic', outgrowWindow)}`);
    } finally {
      await server.stop();
    }
  }
});

async function inWindow({ url, model }, provider, check) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'cairn-local-'));
  const settings = {
    provider,
    baseUrl: provider === 'openai' ? `${url}/v1` : url,
    model,
    maxOutputTokens: 4,
  };
  const window = await openChatWindow({ root, settings, patienceMs: 1_200_000 });
  try {
    return await check(window, url);
  } finally {
    await window.close();
    fs.rmSync(root, { recursive: true });
  }
}

function counts({ conversation }) {
  return conversation.billed.map(({ end }) => inputTokens(end.usage));
}

async function chatBriefly(window) {
  const replies = [await ask(window, 'Say hello.'), await ask(window, 'Say goodbye.')];
  const [first, second] = counts(window);
  assert.ok(replies.every(Boolean) && second > first);
  assert.equal(window.session.inputs.description.window, WINDOW);

  await window.change({ maxOutputTokens: 500 });
  await window.type('Write a long story.');
  await window.until(() => window.replies[2], window.patienceMs);
  await window.do({ type: 'stop' });
  assert.equal(window.conversation.exchanges[2].rounds.at(-1).end.outcome.kind, 'stopped');
  return `replied ${JSON.stringify(replies)} to ${first} and ${second} tokens, told its window, and stopped`;
}

async function outgrowWindow(window, url) {
  await ask(window, RULE);
  for (let turn = 2; turn <= EXCHANGES; turn++)
    await ask(window, `Entry ${turn} of the diary. ${filler(680, turn)}`);
  const question = 'How do I indent?';
  const { request } = await planNext(window.session, { text: question, attachments: [] });
  const evaluated = await rendered(url, request);
  await ask(window, question);
  assert.ok(evaluated.includes(RULE), 'The rule is in the prompt that Ollama evaluates.');
  const texts = request.messages.flatMap(({ content }) => content.map(({ text }) => text));
  assert.ok(
    texts.every((text) => evaluated.includes(text)),
    'Ollama dropped nothing.',
  );

  const said = (role, text) => ({ role, content: [{ type: 'text', text }] });
  const messages = window.exchanges.flatMap(({ text }, index) => [
    said('user', text),
    said('assistant', window.replies[index]),
  ]);
  const untrimmed = await rendered(url, { ...request, messages: messages.slice(0, -1) });
  assert.ok(!untrimmed.includes(RULE), 'Without a trim, Ollama drops the rule.');
  return `after ${EXCHANGES} exchanges the rule is in the evaluated prompt, and without Cairn's trim it is not. Trimmed through turn ${window.status.trimmedThrough}; the largest request had ${Math.max(...counts(window))} tokens`;
}

/** The text that Ollama would give the model, after dropping what does not fit. Both routes share that step. */
async function rendered(url, prompt) {
  const request = encodeCompletion(prompt, { outputField: 'max_tokens', asksForUsage: false });
  const body = JSON.stringify({ ...request, stream: false, _debug_render_only: true });
  const answer = await (await fetch(`${url}/v1/chat/completions`, { method: 'POST', body })).json();
  return answer._debug_info.rendered_template;
}
