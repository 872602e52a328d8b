// Builders for what the host sends the panel.
import { IDLE_STATUS } from '../../../src/protocol/screen.ts';

export const METER = { tokens: 1200, budget: 150000, tokensPerByte: 0.3, estimated: false };

const IDLE = {
  ...IDLE_STATUS,
  connection: { connected: true, model: 'claude-sonnet-5-6', server: 'api.anthropic.com' },
  meter: METER,
};

/** `content` is the reply's text, or its parts. */
export function reply(content, fields = {}) {
  const parts = typeof content === 'string' ? [{ kind: 'text', text: content }] : content;
  return { parts, state: 'done', canContinue: false, pinned: false, ...fields };
}

export function streaming(content = []) {
  return reply(content, { state: 'streaming' });
}

/** The exchange of that turn, whose id is `e` and the turn. `answer` is a reply or its text. */
export function exchange(turn, text, answer, fields = {}) {
  const plain = { attachments: [], pinned: false, alone: false, at: Date.UTC(2026, 0, 5) };
  const replyView = typeof answer === 'string' ? reply(answer) : answer;
  return { kind: 'exchange', id: `e${turn}`, turn, text, reply: replyView, ...plain, ...fields };
}

export function exchanges(first, last) {
  return Array.from({ length: last - first + 1 }, (_, index) =>
    exchange(first + index, `Question ${first + index}.`, `Answer ${first + index}.`),
  );
}

export function items(list, fields = {}) {
  const ids = list.map((item) => item.id);
  return { type: 'items', ids, changed: list, hasOlder: false, hasNewer: false, ...fields };
}

export function status(fields) {
  return { type: 'status', status: fields };
}

export function delta(id, text, kind = 'text') {
  return { type: 'delta', id, kind, text };
}

/** The answer to `ready`. Other fields are those of the status. */
export function snapshot({ list = [], conversation = 'c1', draft = '', paging, ...fields } = {}) {
  const lastExchange = list.findLast((item) => item.kind === 'exchange')?.id ?? null;
  return [
    { type: 'reset', conversation, draft },
    items(list, paging),
    status({ ...IDLE, lastExchange, ...fields }),
  ];
}
