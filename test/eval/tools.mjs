/** `npm run eval -- --tools`: whether a real model's first call is the right tool, with usable input. */
import fs from 'node:fs';
import path from 'node:path';
import { openChatWindow } from '../support/chat-window.mjs';
import { FILES, TOOL_CASES } from './tool-cases.mjs';

const PATIENCE_MS = 10 * 60_000;

export async function evaluateTools(server, root) {
  const folder = path.join(root, 'shop');
  for (const [name, text] of Object.entries(FILES)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }

  console.log(`${server.model} at ${server.url} is judged by its first call.`);
  for (const [half, cases] of Object.entries(TOOL_CASES)) {
    const counts = { 'a call': 0, 'the right tool': 0, 'usable input': 0 };
    console.log();
    for (const [message, { tool, isUsable }] of Object.entries(cases)) {
      const store = fs.mkdtempSync(path.join(root, 'store-'));
      const { call, result, text, offered } = await firstRound(message, server, { root: store, folder });
      if (!offered.some(({ name }) => name === tool)) throw new Error(`The model was not offered ${tool}.`);
      const isRightTool = call?.name === tool;
      const isRight = isRightTool && !result.isError && isUsable(call.input);
      if (call) counts['a call']++;
      if (isRightTool) counts['the right tool']++;
      if (isRight) counts['usable input']++;
      console.log(`${isRight ? 'right' : 'wrong'}  ${tool.padEnd(14)}${message}`);
      console.log(`       ${call?.name ?? 'no call:'} ${JSON.stringify(call?.input ?? text)}`);
      if (result?.isError) console.log(`       ${result.text}`);
    }
    const totals = Object.entries(counts).map(([label, count]) => `${label}: ${count}`);
    console.log(`Of ${Object.keys(cases).length} ${half} cases, ${totals.join(', ')}`);
  }
}

/** The folder is the same in every case, and so is the system prompt, which the server then has cached. */
async function firstRound(message, { url, model, key, outputTokens }, place) {
  const settings = {
    provider: 'openai',
    baseUrl: `${url.replace(/\/v1$/, '')}/v1`,
    model,
    maxOutputTokens: outputTokens,
  };
  const window = await openChatWindow({ ...place, settings, key, patienceMs: PATIENCE_MS, realPauses: true });
  try {
    await window.type(message);
    const hasResults = () => window.conversation.exchanges[0]?.rounds.some(({ results }) => results);
    await window.until(() => hasResults() || !window.session.isWorking, PATIENCE_MS);
    await window.do({ type: 'stop' });
    const { end, results } =
      window.conversation.exchanges[0].rounds.find(({ end }) => end?.outcome.kind === 'done') ?? {};
    // A failed request is no wrong answer.
    if (!end) throw new Error(window.status.alert?.text ?? 'No reply came.');
    const call = end.blocks.find(({ type }) => type === 'tool_use');
    return { call, result: results?.[0], text: window.replies[0], offered: window.conversation.setup.tools };
  } finally {
    await window.close();
  }
}
