/**
 * Thinking signatures. Each records the model, all content before its block, the thinking block
 * before it and its own text. They need no state, so they outlive a stand-in as real ones do.
 */
import { hash, isThinking } from './prompt.mjs';
import { demand } from './refusal.mjs';

const OTHER_CONVERSATION = 'The block is bound to a different conversation.';

/** Where a conversation stands: `prefix` covers all but thinking, `previous` names the last thinking. */
const START = { prefix: '', previous: '' };

function signatureOf(block) {
  return block.type === 'thinking' ? block.signature : block.data;
}

export function sign(model, { prefix, previous }, text) {
  const claims = Buffer.from(JSON.stringify([model.id, prefix, previous])).toString('base64url');
  return `${claims}.${hash(claims, text)}`;
}

/** Undefined unless the stand-in signed this very block. */
function claimsOf(block) {
  const [claims, seal] = signatureOf(block).split('.');
  if (seal !== hash(claims, block.thinking ?? '')) return undefined;
  const [model, prefix, previous] = JSON.parse(Buffer.from(claims, 'base64url').toString());
  return { model, prefix, previous };
}

/** The API drops such a block without a word. */
export function isFromOtherModel(block, model) {
  return isThinking(block) && (claimsOf(block)?.model ?? model.id) !== model.id;
}

export function advance(place, { block, digest }) {
  return isThinking(block)
    ? { ...place, previous: hash(signatureOf(block)) }
    : { ...place, prefix: hash(place.prefix, digest) };
}

/** Returns the place at which the reply begins. */
export function checkSignatures(prompt) {
  let place = START;
  for (const part of prompt.parts) {
    if (isThinking(part.block)) {
      const invalid = `${part.path}: Invalid \`signature\` in \`thinking\` block.`;
      const claims = claimsOf(part.block);
      demand(claims, invalid);
      const isFirstSent = place.previous === '';
      const follows = claims.prefix === place.prefix && (isFirstSent || claims.previous === place.previous);
      demand(follows, `${invalid} ${OTHER_CONVERSATION}`);
    }
    place = advance(place, part);
  }
  return place;
}

/**
 * While a tool round is open, each call must come back with the thinking that led to it. `owed` maps
 * the id of such a call to its model and its prefix. After an edit of the past, or a change of
 * model, that thinking could not be valid, and is not asked for.
 */
export function checkOpenRound(prompt, model, owed) {
  const isUserText = ({ role, block }) => role === 'user' && block.type !== 'tool_result';
  const roundStart = prompt.parts.findLastIndex(isUserText);
  if (!prompt.parts.slice(roundStart + 1).some(({ block }) => owed.has(block.id))) return;
  let place = START;
  let hasThought = false;
  prompt.parts.forEach((part, index) => {
    hasThought = part.role === 'assistant' && (hasThought || isThinking(part.block));
    const call = index > roundStart && owed.get(part.block.id);
    if (call && call.model === model.id && call.prefix === place.prefix) {
      demand(
        hasThought,
        `${part.path}: an assistant turn in an open tool round must start with its thinking block`,
      );
    }
    place = advance(place, part);
  });
}
