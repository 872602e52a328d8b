/** Has a real model answer each user turn of labelled chats through Cairn, and gives the tags of its replies. */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { tagsOf } from '../../../src/core/conversation/exchange.ts';
import { openChatWindow } from '../../support/chat-window.mjs';

const PATIENCE_MS = 10 * 60_000;

/**
 * Gives the chats as far as they were answered within `minutes`, with `tags` and `isCutOff` on each user turn.
 * The next message answers the recorded reply, so that takes the model's place in the history, with the model's tags.
 */
export async function askModel(chats, { url, model, key, minutes, maxOutputTokens }) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'cairn-signals-'));
  const settings = { baseUrl: url, model, maxOutputTokens, 'history.persist': false };
  const window = await openChatWindow({ root, settings, key, patienceMs: PATIENCE_MS, realPauses: true });
  const deadline = Date.now() + minutes * 60_000;
  const answered = [];
  try {
    for (const { turns } of chats) {
      if (Date.now() > deadline) break;
      await window.do({ type: 'action', action: 'new' });
      const played = [];
      answered.push({ turns: played });
      for (const [index, turn] of turns.entries()) {
        if (turn.role !== 'user' || Date.now() > deadline) continue;
        const recorded = turns[index + 1]?.role === 'assistant' ? [turns[index + 1]] : [];
        played.push({ ...turn, ...(await answer(window, turn.text, recorded[0]?.text)) }, ...recorded);
      }
    }
    return answered;
  } finally {
    await window.close();
    fs.rmSync(root, { recursive: true, force: true });
  }
}

async function answer(window, text, recordedReply) {
  const isTaken = await window.say(text.trim() || '(empty)');
  // A failed request is no missed tag, so it must not be counted as one.
  if (!isTaken || window.status.alert)
    throw new Error(window.status.alert?.text ?? 'A message was not taken.');
  const exchange = window.conversation.exchanges.at(-1);
  const tags = tagsOf(exchange);
  const isCutOff = exchange.rounds.at(-1).end.outcome.stop === 'max_tokens';
  if (recordedReply) {
    const message = exchange.id;
    const reply = `recorded-${message}`;
    const blocks = [{ type: 'text', text: withTags(recordedReply, tags) }];
    await window.session.recorder.record(
      { type: 'again', message },
      { type: 'reply', id: reply, message, model: '', prefix: '', bytes: 0 },
      { type: 'reply-end', message, reply, outcome: { kind: 'done', stop: 'end_turn' }, blocks },
    );
  }
  return { tags, isCutOff };
}

export function withTags(text, tags) {
  return [text, ...tags.map(({ kind, words }) => `<cairn>${kind}: ${words}</cairn>`)].join('\n');
}
