/** Seeded conversations with planted facts. The filler has identifiers, numbers, advice and opinions too. */
const EXCHANGES = 60;

const SLOTS = {
  thing: `parser, scheduler, sidebar, queue, router, cache, worker, form, index, tokenizer, dialog, pool, socket,
    linter, bundle, tooltip, cursor, stream, buffer, reducer, fixture, template, hook, proxy, crawler, widget`,
  act: `split, inline, memoise, batch, debounce, mock, profile, flatten, rename, wrap, simplify, reorder, paginate,
    compress, validate, throttle, extract, document`,
  trait: 'slow, noisy, brittle, verbose, tangled, flaky, heavy, awkward, repetitive, opaque, fragile, clumsy',
  topic: `closures, generics, recursion, immutability, backpressure, inheritance, hashing, currying, polling,
    sharding, hoisting, reflection, coroutines, serialisation`,
  tool: 'React, Django, Redis, Webpack, Rust, Docker, Kotlin, GraphQL, Jest, Nginx',
};

const USER_FILLER = [
  'How would I {act} the {thing} when it gets {trait}?',
  'Can you explain {topic} again?',
  'The {thing} looks a bit {trait} to me.',
  'I was reading about {topic} in {tool} last night.',
  'What does {name} do on line {number}?',
  'Show me how to {act} a {thing}.',
  'Thanks, that makes sense.',
  'I never really understood {topic}.',
  'Should we {act} the {thing}, or is that overkill?',
  'I ran it again and the {thing} printed {number} lines.',
  'A friend says {tool} is always {trait}.',
  'Now {act} the {thing} as well.',
];

const ASSISTANT_FILLER = [
  'A {trait} {thing} is usually a sign that the {thing} does too much.',
  'You could {act} the {thing} first, and then {act} the {thing} if it stays {trait}.',
  'In {tool}, {topic} and {topic} solve related problems in different ways.',
  'The function {name} walks the {thing} and hands each item to the {thing}.',
  'It is important to {act} a {thing} before you {act} it.',
  'For example, a {thing} with {number} entries makes {topic} easy to see.',
  'You should not {act} the {thing} merely because it feels {trait}.',
  'Think of {topic} as a way to keep the {thing} apart from the {thing}.',
  'Have a look at {path}, where the {thing} meets the {thing}.',
  'Many teams prefer {topic}, although it can make a {thing} {trait}.',
  'When the {thing} is {trait}, the {thing} has to wait for it.',
  'That keeps the {thing} small, and the {thing} is easier to follow.',
  'Let me know if you would like to {act} the {thing} too.',
];

/** A linear congruential generator, with the constants of Numerical Recipes. */
export function randomSource(seed) {
  let state = Math.imul(seed, 2654435761) >>> 0;
  const below = (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
  return { below, pick: (list) => list[below(list.length)] };
}

const CHOICES = Object.fromEntries(Object.entries(SLOTS).map(([slot, list]) => [slot, list.split(/,\s+/)]));

function fill(slot, random) {
  if (slot === 'number') return String(10 + random.below(490));
  if (slot === 'path') return `src/${fill('thing', random)}/${fill('act', random)}.ts`;
  if (slot === 'name')
    return fill('act', random) + fill('thing', random).replace(/^./, (c) => c.toUpperCase());
  return random.pick(CHOICES[slot]);
}

/** Pairs of a message and its reply, with nothing planted. */
export function fillerChat(seed, exchanges = EXCHANGES) {
  const random = randomSource(seed);
  const message = (templates, sentences) =>
    Array.from({ length: sentences }, () =>
      random.pick(templates).replace(/\{(\w+)\}/g, (_, slot) => fill(slot, random)),
    ).join(' ');
  return Array.from({ length: exchanges }, () => [
    message(USER_FILLER, 1 + random.below(5)),
    message(ASSISTANT_FILLER, 4 + random.below(10)),
  ]);
}

/** A fenced block of this many lines. */
export function codeBlock(lines, random) {
  const line = () => `const ${fill('name', random)} = ${fill('name', random)}(${fill('number', random)});`;
  return ['```ts', ...Array.from({ length: lines }, line), '```'].join('\n');
}

/** Ends every other reply with code, and the last with enough to fill most of a quarter of the whole. */
export function withCodeReplies({ pairs, wanted }, seed) {
  const random = randomSource(seed);
  const linesAt = (index) => (index === pairs.length - 1 ? 200 + random.below(150) : (index % 2) * 150);
  const reply = (text, index) => (linesAt(index) ? `${text}\n\n${codeBlock(linesAt(index), random)}` : text);
  return { pairs: pairs.map(([question, answer], index) => [question, reply(answer, index)]), wanted };
}

/** Puts each fact between two sentences, or at either end, of any message of its speaker. */
export function plant(chat, facts, seed) {
  const random = randomSource(seed);
  const messages = chat.map((pair) => pair.map((text) => text.split(/(?<=[.?!]) (?=[A-Z])/)));
  for (const { speaker, text } of facts) {
    const sentences = random.pick(messages)[speaker === 'user' ? 0 : 1];
    sentences.splice(random.below(sentences.length + 1), 0, /[.?!]$/.test(text) ? text : `${text}.`);
  }
  return { pairs: messages.map((pair) => pair.map((sentences) => sentences.join(' '))), wanted: facts };
}
