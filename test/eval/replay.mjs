/** `npm run eval:replay -- CHECKOUT`: replays the streams that vercel/ai recorded from real services, and checks the next request. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { main } from '../../scripts/lib/main.mjs';
import { parseJson } from '../../src/providers/shared/json.ts';
import { loadServer } from '../support/load-server.mjs';
import { prompt } from '../support/providers.mjs';
import { refusal, startService } from '../support/stand-in/service.mjs';

const joined = (values) => values.filter((value) => typeof value === 'string').join('');

/** What a recording holds, read without Cairn's code. `opaque` must be in the next request. */
const APIS = {
  'Messages API': {
    recognises: ({ type }) => type === 'message_start',
    isLast: ({ type }) => type === 'message_stop',
    read: (events) => ({
      text: joined(
        events.flatMap(({ delta, content_block: block }) => [
          block?.type === 'text' && block.text,
          delta?.text,
        ]),
      ),
      calls: events
        .flatMap(({ content_block: block, message }) => [block, ...(message?.content ?? [])])
        .flatMap((block) => (block?.type === 'tool_use' ? block.name : [])),
      opaque: events.flatMap(({ delta }) => delta?.signature || []),
    }),
  },
  'chat completions': {
    recognises: ({ choices }) => !!choices,
    isLast: () => false,
    read(events) {
      const deltas = events.flatMap(({ choices }) => choices?.[0]?.delta ?? []);
      const calls = deltas.flatMap((delta) => delta.tool_calls ?? []);
      const reasoning = joined(deltas.map((delta) => delta.reasoning_content ?? delta.reasoning));
      return {
        text: joined(
          deltas.flatMap(({ content }) =>
            Array.isArray(content) ? content.map(({ text }) => text) : content,
          ),
        ),
        calls: calls.flatMap((call) => call.function?.name || []),
        opaque: [
          calls.length > 0 && reasoning,
          ...calls.map((call) => call.extra_content?.google?.thought_signature),
        ].filter(Boolean),
      };
    },
  },
  'Responses API': {
    recognises: ({ type }) => type?.startsWith('response.'),
    isLast: ({ type }) => ['response.completed', 'response.incomplete', 'response.failed'].includes(type),
    read(events) {
      const items = events.flatMap(({ type, item }) => (type === 'response.output_item.done' ? item : []));
      const streamed = joined(
        events.map(({ type, delta }) => type === 'response.output_text.delta' && delta),
      );
      return {
        text:
          streamed ||
          joined(
            items.flatMap(({ type, content }) => (type === 'message' ? content.map(({ text }) => text) : [])),
          ),
        calls: items.flatMap(({ type, name }) => (type === 'function_call' ? name : [])),
        opaque: items.flatMap((item) => [item.encrypted_content, item.phase]).filter(Boolean),
      };
    },
  },
};

await main(async ([checkout]) => {
  if (!checkout) throw new Error('Usage: npm run eval:replay -- PATH_OF_A_VERCEL_AI_CHECKOUT');
  const packages = path.join(checkout, 'packages');
  const files = fs
    .readdirSync(packages, { recursive: true })
    .filter((name) => name.endsWith('.chunks.txt') && !name.includes('node_modules'));
  let failed = 0;
  for (const [name, api] of Object.entries(APIS)) {
    const counts = { passed: 0, failed: 0, 'with something to send back': 0 };
    for (const file of files) {
      const events = fs
        .readFileSync(path.join(packages, file), 'utf8')
        .split('\n')
        .map(parseJson)
        .filter(Boolean);
      if (!events[0] || !api.recognises(events[0])) continue;
      // A file may hold several replies.
      const first = events.slice(0, events.findIndex(api.isLast) + 1 || undefined);
      const problem = await replay(name, first).catch((error) => error);
      if (problem) console.log(`${file}: ${problem.message.split('\n')[0]}`);
      counts[problem ? 'failed' : 'passed']++;
      if (api.read(first).opaque.length > 0) counts['with something to send back']++;
    }
    console.log(name, counts);
    failed += counts.failed;
  }
  return failed > 0 ? 1 : 0;
});

async function replay(name, events) {
  const service = await startService((_, { url }) =>
    name === 'Responses API' && !url.endsWith('/responses') ? refusal('Use /v1/responses.') : events,
  );
  try {
    const access =
      name === 'Messages API'
        ? { provider: 'anthropic', baseUrl: service.url }
        : { provider: 'openai', baseUrl: `${service.url}/v1` };
    const server = await loadServer(access);
    const ask = (fields) => server.stream(prompt(fields), () => undefined, new AbortController().signal);
    const { outcome, blocks } = await ask();
    const isCut = name !== 'chat completions' && !events.some(APIS[name].isLast);
    if (isCut || events.some(({ type }) => type === 'error' || type === 'response.failed'))
      return assert.equal(outcome.kind, 'failed');
    const { text, calls, opaque } = APIS[name].read(events);
    const made = blocks.filter(({ type }) => type === 'tool_use');
    assert.equal(outcome.kind, 'done', 'The reply did not end.');
    assert.equal(joined(blocks.map((block) => block.text)), text, 'The text differs.');
    assert.deepEqual(
      made.map((call) => call.name),
      calls,
      'The calls differ.',
    );
    const results = made.map(({ id }) => ({ type: 'tool_result', call: id, text: 'Done.', isError: false }));
    const next = { role: 'user', content: results.length > 0 ? results : [{ type: 'text', text: 'Go on.' }] };
    await ask({ messages: [...prompt().messages, { role: 'assistant', content: blocks }, next] });
    const sent = JSON.stringify(service.requests.at(-1).body);
    for (const value of opaque)
      assert.ok(sent.includes(JSON.stringify(value).slice(1, -1)), 'Something did not go back.');
  } finally {
    await service.close();
  }
}
