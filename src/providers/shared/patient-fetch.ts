/**
 * A POST with no time limit, for a server on this machine. `fetch` gives up after five silent minutes, and a
 * model on a CPU can take longer than that to read a prompt.
 */
import http from 'node:http';
import { Readable } from 'node:stream';

const WITHOUT_BODY = [204, 205, 304];

export async function patientFetch(
  address: string,
  { headers, body, signal }: RequestInit,
): Promise<Response> {
  const options = {
    method: 'POST',
    headers: Object.fromEntries(new Headers(headers)),
    signal: signal ?? undefined,
  };
  const incoming = await new Promise<http.IncomingMessage>((resolve, reject) => {
    http.request(address, options, resolve).on('error', reject).end(body);
  });
  const status = incoming.statusCode ?? 0;
  const fields = Object.entries(incoming.headersDistinct).map(([name, values = []]) => [
    name,
    values.join(', '),
  ]);
  const content = WITHOUT_BODY.includes(status) ? null : streamOf(incoming);
  return new Response(content, { status, headers: fields });
}

/** A socket that breaks discards what has not been read yet, so everything is read as it arrives. */
function streamOf(incoming: Readable): ReadableStream<Uint8Array> {
  const arrived = new Readable({ read: () => undefined });
  let fault: Error | undefined;
  incoming
    .on('data', (chunk) => arrived.push(chunk))
    .on('error', (error) => (fault = error))
    .on('close', () => arrived.push(null));
  const chunks = arrived[Symbol.asyncIterator]() as AsyncIterator<Uint8Array>;
  return new ReadableStream(
    {
      async pull(controller) {
        const next = await chunks.next();
        if (!next.done) controller.enqueue(next.value);
        else if (fault) controller.error(fault);
        else controller.close();
      },
      cancel: () => void incoming.destroy(),
    },
    { highWaterMark: 0 },
  );
}
