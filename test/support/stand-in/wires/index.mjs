/**
 * The protocols that the stand-in speaks. A wire checks a request as its provider would and translates it into
 * a Messages request, which `request.body` then holds; `request.wireBody` is what arrived. `framer` gives a
 * function that turns each event of one reply into the provider's bytes.
 */
import { demand, Refusal } from '../refusal.mjs';
import { bedrock } from './bedrock.mjs';
import { openai } from './openai.mjs';

const messages = {
  route: /^\/v1\/messages$/,
  toMessages: (body) => body,
  framer: () => (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`,
};

const vertex = {
  ...messages,
  route: /^\/v1\/projects\/[^/]+\/locations\/[^/]+\/publishers\/anthropic\/models\/([^/]+):streamRawPredict$/,
  checkAccess({ headers }, _bytes, { key }) {
    if (headers.authorization !== `Bearer ${key}`)
      throw new Refusal('Request had invalid authentication credentials.', 401);
  },
  toMessages({ anthropic_version: version, ...body }, { url }) {
    demand(version, 'anthropic_version: Field required');
    demand(!('model' in body), 'model: Extra inputs are not permitted');
    return { model: decodeURIComponent(vertex.route.exec(url)[1]), ...body };
  },
  errorBody: ({ message }, code) => [{ error: { code, message } }],
};

const foundry = {
  ...messages,
  route: /^\/anthropic\/v1\/messages$/,
  checkAccess({ headers }, _bytes, { key, entraToken }) {
    if (headers['x-api-key'] !== key && !(entraToken && headers.authorization === `Bearer ${entraToken}`))
      throw new Refusal('Access denied due to invalid subscription key or wrong API endpoint.', 401);
    demand(headers['anthropic-version'], 'anthropic-version: header is required');
  },
};

export const WIRES = { messages, openai, bedrock, vertex, foundry };
