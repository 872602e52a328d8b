import assert from 'node:assert/strict';
import { LLMock } from '@copilotkit/aimock';
import { createServer, RECALL, send, text, THINKING, user } from './requests.mjs';

describe('the client, against a mock that others wrote', () => {
  const mock = new LLMock({ host: '127.0.0.1', port: 0 });
  const ask = (words, fields) =>
    send(createServer({ baseUrl: mock.url }), { messages: [user(words)], ...fields });
  before(() => mock.start());
  after(() => mock.stop());

  it('reads thinking and text', async () => {
    mock.onMessage('greet', { reasoning: 'A greeting.', content: 'Hello 🪨 there' }, { chunkSize: 1 });
    const { outcome, blocks } = await ask('greet', { thinking: THINKING });
    assert.deepEqual(outcome, { kind: 'done', stop: 'end_turn' });
    assert.deepEqual([blocks[0].thinking, blocks[1]], ['A greeting.', text('Hello 🪨 there')]);
  });

  it('reads a tool call', async () => {
    mock.onMessage('look', { toolCalls: [{ name: 'recall', arguments: '{"query":"port"}' }] });
    const { outcome, blocks } = await ask('look', { tools: [RECALL] });
    assert.deepEqual(
      [outcome.stop, blocks[0].name, blocks[0].input],
      ['tool_use', 'recall', { query: 'port' }],
    );
  });

  it('reads an error', async () => {
    mock.onMessage('hurry', { error: { type: 'rate_limit_error', message: 'Slow down' }, status: 429 });
    const { kind, detail } = (await ask('hurry')).outcome.failure;
    assert.deepEqual({ kind, detail }, { kind: 'rate-limit', detail: 'Slow down' });
  });

  it('notices a cut stream', async () => {
    mock.onMessage(
      'ramble',
      { content: 'On and on and on' },
      { chunkSize: 2, truncateAfterChunks: 4, latency: 1 },
    );
    assert.equal((await ask('ramble')).outcome.failure.kind, 'cut');
  });
});
