import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { Readable } from 'node:stream';
import { loadServer } from '../../support/load-server.mjs';
import { KEY, prompt } from '../../support/providers.mjs';

const event = (value) => `data: ${JSON.stringify(value)}\n\n`;
const WORDS = 'on and '.repeat(10_000);
const STREAMS = {
  anthropic: {
    text: event({ type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: WORDS } }),
    'events without text': event({ type: 'ping', padding: WORDS }),
    'one event': `data: ${WORDS}`,
  },
  openai: {
    text: event({ choices: [{ delta: { content: WORDS } }] }),
    "a tool's input": event({
      choices: [
        { delta: { tool_calls: [{ index: 0, id: 'a', function: { name: 'b', arguments: WORDS } }] } },
      ],
    }),
    'one event': `data: ${WORDS}`,
  },
};

describe('a server that never ends its reply', () => {
  for (const [provider, streams] of Object.entries(STREAMS)) {
    for (const [what, piece] of Object.entries(streams)) {
      it(`is stopped at a stated size: ${provider}, ${what}`, async () => {
        let closed;
        const server = http.createServer((_, response) => {
          closed = once(response, 'close');
          const endless = new Readable({ read: () => endless.push(piece) });
          endless.pipe(response.writeHead(200, { 'content-type': 'text/event-stream' }));
        });
        await once(server.listen(0, '127.0.0.1'), 'listening');
        try {
          const client = await loadServer({
            provider,
            baseUrl: `http://127.0.0.1:${server.address().port}`,
            key: KEY,
          });
          const { outcome } = await client.stream(prompt(), () => undefined, new AbortController().signal);
          assert.equal(outcome.failure.kind, 'endless');
          assert.match(outcome.failure.detail, /^It passed [\d,]+ (MB|characters)/);
          await closed;
        } finally {
          server.close().closeAllConnections();
        }
      });
    }
  }
});
