/** The prompt cache: four markers, a look-back of 20 positions, a minimum size and a time to live. */
import { hash, isThinking } from './prompt.mjs';
import { demand } from './refusal.mjs';

const MAX_MARKERS = 4;
const LOOK_BACK = 20;
const LIFETIME_MS = { '5m': 5 * 60_000, '1h': 60 * 60_000 };

/** The request's markers as `{ index, ttl }`, in order. Refuses a set that the API would. */
export function markersOf(body, { parts }) {
  const markers = parts.flatMap(({ block }, index) =>
    block.cache_control ? [{ index, ttl: block.cache_control.ttl ?? '5m' }] : [],
  );
  if (body.cache_control) {
    const index = parts.findLastIndex(({ block }) => !isThinking(block));
    const ttl = body.cache_control.ttl ?? '5m';
    const last = markers.at(-1);
    demand(
      last?.index !== index || last.ttl === ttl,
      "cache_control: the last block's ttl differs from this one",
    );
    markers.push({ index, ttl });
  }
  demand(
    markers.length <= MAX_MARKERS,
    `A maximum of ${MAX_MARKERS} blocks with cache_control may be provided. Found ${markers.length}.`,
  );
  demand(
    markers.every(({ ttl }, index) => ttl === '5m' || markers[index - 1]?.ttl !== '5m'),
    "a ttl='1h' cache_control block must not come after a ttl='5m' one",
  );
  return markers;
}

export class PromptCache {
  #entries = new Map();

  /** Reads and writes for one request, and returns the input side of its usage. */
  use({ body, model, prompt, markers }, now) {
    const keys = prefixKeys(body, prompt);
    const hit = Math.max(-1, ...markers.map(({ index }) => this.#lookBack(keys, index, now)));
    const read = prompt.parts[hit]?.tokens ?? 0;
    const written = { '5m': 0, '1h': 0 };
    let cached = read;
    if (hit >= 0) this.#entries.get(keys[hit]).usedAt = now;
    for (const { index, ttl } of markers) {
      const { tokens } = prompt.parts[index];
      if (tokens < model.minCacheTokens) continue;
      this.#entries.set(keys[index], { ttl, usedAt: now });
      written[ttl] += Math.max(0, tokens - cached);
      cached = Math.max(cached, tokens);
    }
    return {
      input_tokens: prompt.tokens - cached,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: cached - read,
      cache_creation: { ephemeral_5m_input_tokens: written['5m'], ephemeral_1h_input_tokens: written['1h'] },
    };
  }

  #lookBack(keys, marker, now) {
    for (let index = marker; index >= 0 && index > marker - LOOK_BACK; index--) {
      const entry = this.#entries.get(keys[index]);
      if (entry && now - entry.usedAt < LIFETIME_MS[entry.ttl]) return index;
    }
    return -1;
  }
}

/** llama.cpp pays no heed to markers, and reuses what a prompt shares with the one before it. */
export class LastPromptCache {
  #digests = [];

  use({ prompt: { parts, tokens } }) {
    const firstNew = parts.findIndex(({ digest }, index) => digest !== this.#digests[index]);
    this.#digests = parts.map(({ digest }) => digest);
    // The last token is always read afresh.
    const read = firstNew < 0 ? tokens - 1 : (parts[firstNew - 1]?.tokens ?? 0);
    return { input_tokens: tokens - read, cache_read_input_tokens: read };
  }
}

/** One key for each prefix. Some options spoil the cached messages and leave tools and system alone. */
function prefixKeys(body, { parts }) {
  const hasImages = parts.some(({ block }) => block.type === 'image');
  const options = JSON.stringify([
    body.thinking?.type,
    body.output_config?.effort,
    body.tool_choice?.type,
    hasImages,
  ]);
  let key = body.model;
  return parts.map(({ role, digest }) => {
    key = hash(key, digest, role === 'tools' || role === 'setup' ? '' : options);
    return key;
  });
}
