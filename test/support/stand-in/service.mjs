/** An OpenAI-compatible service on loopback, which enforces one rule as that service's docs or errors state it. */
import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';

export const chunk = (delta, reason = null) => ({ choices: [{ index: 0, delta, finish_reason: reason }] });
export const said = (content) => [chunk({ content }, 'stop')];
export const refusal = (message, status = 400, more = {}) => ({
  status,
  body: { error: { message, ...more } },
});

/** `answer(body, request)` gives the events of a stream, or a `refusal`. */
export async function startService(answer, models = ['model']) {
  const requests = [];
  const server = http.createServer(async (request, response) => {
    const reply = (status, body) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    if (request.url.endsWith('/v1/models'))
      return reply(200, { data: models.map((id) => ({ id, context_length: 128_000 })) });
    if (!/completions$|responses$|messages$/.test(request.url)) return reply(404, {});
    const body = await json(request);
    const answered = answer(body, request);
    requests.push({ url: request.url, body, status: answered.status ?? 200 });
    if (answered.status) return reply(answered.status, answered.body);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(answered.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => (server.closeAllConnections(), once(server.close(), 'close'));
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close };
}
