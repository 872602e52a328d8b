/** POST /v1/messages without the HTTP: checks a request, then makes the message that answers it. */
import { markersOf } from './cache.mjs';
import { checkImages } from './images.mjs';
import { blockTokens, digestOf, isThinking, readPrompt } from './prompt.mjs';
import { demand, Refusal } from './refusal.mjs';
import { draftBlocks } from './reply.mjs';
import { checkMessages, checkModelOptions, checkTools } from './rules.mjs';
import { checkShape, COUNT_REQUEST, MESSAGE_REQUEST } from './shape.mjs';
import { advance, checkOpenRound, checkSignatures, isFromOtherModel, sign } from './signatures.mjs';

const MAX_REQUEST_BYTES = 32 * 1024 * 1024;

export class MessagesEndpoint {
  #settings;
  #cache;
  /** Tool calls that followed thinking, by id. */
  #owed = new Map();

  constructor(settings) {
    this.#settings = settings;
    this.#cache = settings.dialect.createCache();
  }

  count(body, bytes) {
    return this.#read(COUNT_REQUEST, body, bytes).prompt.tokens;
  }

  /** Throws a `Refusal`, or returns what `answer` needs. */
  accept(body, bytes) {
    const { dialect, refusesCache, now } = this.#settings;
    const { model, prompt } = this.#read(MESSAGE_REQUEST, body, bytes);
    const markers = markersOf(body, prompt);
    demand(!refusesCache || markers.length === 0, 'cache_control: Extra inputs are not permitted');
    if (prompt.tokens > model.window) dialect.overflow(prompt.tokens, model.window);
    const place = dialect.isAnthropic ? checkSignatures(prompt) : undefined;
    checkOpenRound(prompt, model, this.#owed);
    return { body, model, prompt, markers, place, startedAt: now() };
  }

  answer(accepted, reply) {
    // Having been told that a signature is bad, a client can only go on without its thinking.
    if (/signature|different conversation/.test(reply.message ?? '')) this.#owed.clear();
    if (reply.status || reply.redirect || reply.raw !== undefined) return { reply };

    const { body, model, startedAt } = accepted;
    const { dialect, tokensPerByte } = this.#settings;
    const content = draftBlocks(reply, body, model);
    if (dialect.isAnthropic) this.#sign(content, accepted);
    const output = content.reduce((sum, block) => sum + blockTokens(block, tokensPerByte), 0);
    const input = this.#cache.use(accepted, startedAt);
    const usage = { ...input, output_tokens: Math.max(1, Math.ceil(output)), ...reply.usage };
    const message = {
      id: `msg_${digestOf('reply', { content })}`,
      type: 'message',
      role: 'assistant',
      model: model.id,
      content,
      stop_reason: stopReason(reply, content),
      stop_sequence: null,
      stop_details: reply.stopDetails ?? null,
      usage: reply.usage === null ? undefined : usage,
    };
    return { reply, message, isStreamed: body.stream === true };
  }

  #read(schema, body, bytes) {
    const { dialect, models, tokensPerByte } = this.#settings;
    if (bytes > MAX_REQUEST_BYTES)
      throw new Refusal('Request exceeds the maximum allowed number of bytes.', 413);
    checkShape(schema, body);
    const model = dialect.findModel(models, body.model);
    checkModelOptions(body, model);
    checkMessages(body, model);
    const seen = model.ignoresTools ? { ...body, tools: [] } : body;
    const prompt = readPrompt(seen, tokensPerByte, (block) => !isFromOtherModel(block, model));
    dialect.checkSupport?.(body, prompt, model);
    checkTools(body, model);
    checkImages(prompt, model);
    return { model, prompt };
  }

  #sign(content, { model, place: start }) {
    let place = start;
    for (const block of content) {
      if (block.type === 'thinking') block.signature = sign(model, place, block.thinking);
      if (block.type === 'redacted_thinking') block.data = sign(model, place, '');
      if (block.type === 'tool_use' && content.some(isThinking)) {
        this.#owed.set(block.id, { model: model.id, prefix: place.prefix });
      }
      place = advance(place, { block, digest: digestOf('assistant', block) });
    }
  }
}

function stopReason(reply, content) {
  const callsTools = content.some((block) => block.type === 'tool_use');
  if (reply.stop !== undefined && reply.stop !== 'tool_use') return reply.stop;
  return callsTools ? 'tool_use' : 'end_turn';
}
