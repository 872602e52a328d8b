/** Conversations as long use leaves them, written through the real store. */
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { nextExchange, planRequest } from '../../../src/core/trim/plan.ts';
import { offeredTools } from '../../../src/chat/tools/registry.ts';
import { DEFAULT_SETTINGS } from '../../../src/core/settings.ts';
import { createStore } from '../../../src/storage/store.ts';
import { createWorkspace } from '../../../src/workspace/workspace.ts';
import { fakeEditorFiles } from '../../support/editor-files.mjs';
import { History } from '../../support/history.mjs';
import { FakeMemento } from '../../support/memento.mjs';
import { storedExchanges } from './workload.mjs';

/** The last word of every seeded conversation. */
export const NEWEST_WORD = 'Latest';

const DATE = '2026-01-05';
const TOKENS_PER_BYTE = 0.25;
const FRAGMENT_LENGTH = 500;
const USUAL_REQUEST = { prefix: '', bytes: 400_000 };

/**
 * A conversation over `budget` was trimmed one exchange ago, and its restart card was declined.
 * `padding` more bytes go into the first reply.
 */
export function seededHistory(count, { budget = DEFAULT_SETTINGS['context.maxTokens'], padding = 0 } = {}) {
  const history = new History();
  const exchanges = storedExchanges(count);
  const newest = exchanges.pop();
  if (!newest) return history;
  if (padding > 0) exchanges[0].answer += ' and so on'.repeat(padding).slice(0, padding);
  for (const exchange of exchanges) addExchange(history, exchange, USUAL_REQUEST);

  const plan = planNext(history, newest.question, budget);
  for (const entry of plan.entries) history.add(entry);
  addExchange(history, { ...newest, answer: `${newest.answer}\n\n${NEWEST_WORD}` }, plan.assembly);
  if (history.conversation.trim) {
    const suggestion = history.add({ type: 'suggestion', signal: 'size', reason: 'The context was trimmed' });
    history.add({ type: 'answer', suggestion, answer: 'not-now' });
  }
  return history;
}

/** Two conversations of different lengths whose next requests have the same size. */
export function equalHistories(shortCount, longCount, budget) {
  const bytesOf = (history) => Buffer.byteLength(JSON.stringify(planNext(history, 'next', budget).request));
  const long = seededHistory(longCount, { budget });
  const padding = bytesOf(long) - bytesOf(seededHistory(shortCount, { budget }));
  return [seededHistory(shortCount, { budget, padding }), long];
}

/** Makes `history` the one conversation of the workspace in `folder`. */
export async function storeHistory({ entries }, root, folder) {
  if (entries.length > 0) await storeConversations([{ id: 'seeded', entries: [...entries] }], root, folder);
}

export async function storeConversations(records, root, folder) {
  const workspace = { uri: pathToFileURL(folder).href, name: path.basename(folder), path: folder };
  const store = createStore({ root, workspace, memento: new FakeMemento() });
  for (const record of records) await store.adopt(record, { persist: true });
  await store.flush();
}

/** With the fragments that a journal keeps of a streamed reply. */
function addExchange(history, { question, answer }, { prefix, bytes }) {
  const message = history.ask(question);
  const reply = history.add({ type: 'reply', message, model: DEFAULT_SETTINGS.model, prefix, bytes });
  for (let start = 0; start < answer.length; start += FRAGMENT_LENGTH) {
    const text = answer.slice(start, start + FRAGMENT_LENGTH);
    history.add({ type: 'fragment', message, reply, kind: 'text', text });
  }
  const [cacheRead, output] = [bytes, answer.length].map((size) => Math.round(size * TOKENS_PER_BYTE));
  history.add({
    type: 'reply-end',
    message,
    reply,
    outcome: { kind: 'done', stop: 'end_turn' },
    blocks: [{ type: 'text', text: answer }],
    usage: { input: 0, cacheRead, cacheWrite: 0, output },
  });
}

function planNext({ conversation }, text, budget) {
  const workspace = createWorkspace(fakeEditorFiles({ folders: [process.cwd()], trusted: true }));
  return planRequest(conversation, nextExchange(conversation, { text, attachments: [] }, DATE), {
    settings: { ...DEFAULT_SETTINGS, 'context.maxTokens': budget },
    model: { id: DEFAULT_SETTINGS.model },
    modelIsDescribed: true,
    tools: offeredTools(workspace.isReadable(), { chosenTools: () => [] }),
    project: undefined,
    mayUseProject: true,
    today: DATE,
  });
}
