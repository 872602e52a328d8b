/** How many of the facts before the cut `recall` gives back. */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { replyText } from '../../../src/core/conversation/exchange.ts';
import { RESULT_BYTES } from '../../../src/core/recall/pack.ts';
import { chooseRecalled, search } from '../../../src/core/recall/recall.ts';
import { recallText } from '../../../src/core/recall/render.ts';
import { runAtOnce } from '../../../src/core/recall/steps.ts';
import { cutTo, historyOf, quarterOf } from './policies.mjs';

export const share = (count, total) =>
  `${total ? ((100 * count) / total).toFixed(1) : '-'}% (${count}/${total})`;

export function printRows(title, heads, rows) {
  const line = ([name, ...cells]) => name.padEnd(32) + cells.map((cell) => cell.padStart(20)).join('');
  console.log(['', title, line(['', ...heads]), ...rows.map(line)].join('\n'));
}

export async function inScratchFolder(work) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'cairn-memory-'));
  try {
    return await work(folder);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

export const recalled = (conversation, query, roomBytes = RESULT_BYTES) => ({
  quotes: chooseRecalled(conversation, runAtOnce(search(conversation, [], query)), roomBytes),
  layout: 'dated',
});

export const recalledText = (conversation, query, roomBytes) =>
  recallText(conversation, recalled(conversation, query, roomBytes));

function addTrim(history, { through, quotes }) {
  const figures = { budget: 0, maxMessages: 0, tokensBefore: 0, tokensAfter: 0 };
  history.add({ type: 'trim', through, quotes, cause: 'user', ...figures });
}

/** Puts the whole conversation behind the cut. */
export function trimAll(history) {
  addTrim(history, { through: history.conversation.exchanges.at(-1).id, quotes: [] });
}

/** Records a trim. The `recent` policy quotes nothing, so all that lies before its cut needs `recall`. */
export function trimByRecency(history, roomBytes) {
  addTrim(history, cutTo(history.conversation, roomBytes, 'recent'));
}

export function countRecalled(cases) {
  let found = 0;
  let total = 0;
  for (const { pairs, wanted } of cases) {
    const history = historyOf(pairs);
    const { conversation } = history;
    trimByRecency(history, quarterOf(conversation));
    const trimmed = conversation.exchanges
      .slice(0, conversation.cutOf(conversation.trim))
      .map((exchange) => `${exchange.message.text}\n${replyText(exchange)}`)
      .join('\n');
    for (const { text, query } of wanted.filter((fact) => trimmed.includes(fact.text))) {
      total++;
      if (recalledText(conversation, query).includes(text)) found++;
    }
  }
  return { found, total };
}
