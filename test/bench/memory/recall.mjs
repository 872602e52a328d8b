/** How many of the facts before the cut `recall` gives back. */
import { recall, recallText } from '../../../src/core/context/recall.ts';
import { replyText } from '../../../src/core/conversation/exchange.ts';
import { cutTo, historyOf, quarterOf } from './policies.mjs';

export const RESULT_BYTES = 4000;

/** Records a trim. The `recent` policy quotes nothing, so all that lies before its cut needs `recall`. */
export function trimByRecency(history, roomBytes) {
  const { through, quotes } = cutTo(history.conversation, roomBytes, 'recent');
  const figures = { budget: 0, maxMessages: 0, tokensBefore: 0, tokensAfter: 0 };
  history.add({ type: 'trim', through, quotes, cause: 'user', ...figures });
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
      if (recallText(conversation, recall(conversation, query, RESULT_BYTES)).includes(text)) found++;
    }
  }
  return { found, total };
}
