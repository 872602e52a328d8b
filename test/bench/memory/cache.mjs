/** The share of input that is read from the stand-in's simulated cache, in a long chat with the default settings. */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { openChatWindow } from '../../support/chat-window.mjs';
import { startStandIn } from '../../support/stand-in/index.mjs';
import { fillerChat } from './planted.mjs';

const EXCHANGES = 200;
/** 1,500 tokens together, at the stand-in's four bytes a token. */
const BYTES = { message: 1200, reply: 4800 };

export async function measureCache() {
  const api = await startStandIn();
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'cairn-cache-'));
  const window = await openChatWindow({
    root: path.join(folder, 'storage'),
    folder,
    settings: { baseUrl: api.url },
  });
  try {
    for (let seed = 1; seed <= EXCHANGES; seed++) {
      const pairs = fillerChat(seed);
      const textOf = (side, bytes) =>
        pairs
          .map((pair) => pair[side])
          .join(' ')
          .slice(0, bytes);
      api.script({ text: textOf(1, BYTES.reply), chunk: BYTES.reply });
      await window.say(textOf(0, BYTES.message));
    }
    const answered = api.requests.filter(({ status }) => status === 200);
    if (answered.length !== EXCHANGES)
      throw new Error(`${answered.length} of ${EXCHANGES} requests were answered.`);
    return {
      exchanges: EXCHANGES,
      trims: window.conversation.entries.filter(({ type }) => type === 'trim').length,
      read: answered.reduce((sum, { usage }) => sum + usage.cache_read_input_tokens, 0),
      input: answered.reduce((sum, { inputTokens }) => sum + inputTokens, 0),
    };
  } finally {
    await window.close();
    await api.close();
    fs.rmSync(folder, { recursive: true, force: true });
  }
}
