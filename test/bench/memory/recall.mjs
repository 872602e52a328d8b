/** How many of the facts before the cut `recall` gives back. */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { replyText } from '../../../src/core/conversation/exchange.ts';
import { recallText } from '../../../src/core/recall/render.ts';
import { buildIndex } from '../../../src/history/index/conversation-index.ts';
import { Lexicon } from '../../../src/history/index/segment.ts';
import { Audience } from '../../../src/history/items.ts';
import { pack, RESULT_BYTES } from '../../../src/history/recall/pack.ts';
import { splitPhrasings } from '../../../src/history/recall/query.ts';
import { rank } from '../../../src/history/recall/rank.ts';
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

const indexes = new WeakMap();

/** The conversation as the ranker takes it, with no journal behind it. */
export function searched(conversation, name = 'own', lastTurn = Infinity) {
  const { length } = conversation.entries;
  if (indexes.get(conversation)?.length !== length)
    indexes.set(conversation, {
      length,
      index: buildIndex(conversation, { lexicon: new Lexicon(), linesOf: () => ({ start: 0, end: 0 }) }),
    });
  const { index } = indexes.get(conversation);
  return {
    name,
    index,
    isSearched: (item) =>
      index.audiences[item] === Audience.all && index.turns[item] > 0 && index.turns[item] <= lastTurn,
  };
}

/** What `recall` gives of the turns before the cut. */
export function recalled(conversation, query, roomBytes = RESULT_BYTES) {
  const passages = rank(
    [searched(conversation, 'own', conversation.cutOf(conversation.trim))],
    splitPhrasings(query),
  );
  const own = passages.map((passage) => ({ ...passage, conversation: undefined }));
  return { quotes: pack(own, conversation, new Map(), roomBytes), layout: 'dated' };
}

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
