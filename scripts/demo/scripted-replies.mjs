// What the demo's server says. No model is involved, and every reply begins by saying so.

const NOTICE = '*This reply is scripted. Run **Cairn: Connect** to talk to a real model.*';

const SCRIPT = [
  [
    "`walk.mjs` uses Naismith's rule, which ignores descent. This version adds time for it:",
    '',
    '```js',
    'export function minutesFor({ km, ascent = 0, descent = 0 }) {',
    '  const hours = km / 5 + ascent / 600 + descent / 1800;',
    '  return Math.round(60 * hours);',
    '}',
    '```',
    '',
    'Say "edit the file" to get that as a change that you can apply.',
  ],
  [
    'Some things to try:',
    '',
    '| Do this | Cairn then |',
    '| --- | --- |',
    '| Say "edit the file" | proposes a change, to apply and test |',
    '| Press **+** and ask "What did we decide, and why?" | asks to search this conversation |',
    '| Run **Cairn: Show Context** | shows what the model is sent |',
    '| Say "it works" | names what is done |',
    '| Commit a change | offers a fresh start |',
    '| Run **Cairn: Export History** | saves Markdown or JSON |',
  ],
  [
    'Each request carries the conversation as separate messages, so the count below grows.',
    '',
    '1. **Pin** a message to keep it when the context is trimmed.',
    '2. **Leave out** a message to stop sending it.',
    '3. Run **Cairn: Restart with Handoff** to carry the gist into a new conversation.',
  ],
];

const BRIEF = [
  '## Goal at the start',
  'Try Cairn on the sample project',
  '',
  'This brief is scripted. A real model writes it from the conversation.',
  '',
  '## Open',
  '- Ask "What did we decide, and why?"',
].join('\n');

const EDIT = {
  path: 'walk.mjs',
  old_text:
    'export function minutesFor({ km, ascent = 0 }) {\n  return Math.round(60 * (km / KM_PER_HOUR + ascent / ASCENT_PER_HOUR));',
  new_text:
    'export function minutesFor({ km, ascent = 0, descent = 0 }) {\n  return Math.round(60 * (km / KM_PER_HOUR + ascent / ASCENT_PER_HOUR + descent / 1800));',
};

/** Gives a text, or one call of a tool. */
export function scriptedReply(messages) {
  const last = messages.at(-1)?.content;
  const blocks = Array.isArray(last) ? last : [{ text: last }];
  const result = blocks.find((block) => block?.type === 'tool_result');
  if (result) return { text: [NOTICE, afterCall(messages.at(-2), result)].join('\n\n') };

  const said = String(blocks.at(-1)?.text ?? '');
  if (said.includes('Write a handoff brief')) return { text: BRIEF };
  if (/\b(?:did (?:we|I)|remind me|earlier)\b/i.test(said))
    return { call: { name: 'recall', input: { query: `${said} | decided because | descent` } } };
  if (/\bedit\b/i.test(said)) return { call: { name: 'propose_edit', input: EDIT } };

  const turn = messages.filter((message) => message?.role === 'assistant').length;
  const count = `This request held ${messages.length} ${messages.length === 1 ? 'message' : 'messages'}.`;
  return {
    text: [
      NOTICE,
      SCRIPT[turn === 0 ? 0 : 1 + ((turn - 1) % (SCRIPT.length - 1))].join('\n'),
      count,
      ...tagsFor(turn, said),
    ].join('\n\n'),
  };
}

function afterCall(reply, { content, is_error: isError }) {
  const isEdit = reply?.content?.at?.(-1)?.name === 'propose_edit';
  if (isEdit && !isError)
    return 'This change adds time for descent. Apply it, and run the tests:\n\n```sh\nnpm test\n```';
  if (isEdit) return 'The one edit in this script does not fit `walk.mjs`, which may have it already.';
  const text = Array.isArray(content) ? content.map((block) => block.text).join('\n') : String(content);
  // A passage may hold half of a code block.
  const quoted = text.replaceAll('`', '').replace(/^/gm, '> ');
  return `A real model would answer from this, which Cairn gave it:\n\n${quoted}`;
}

function tagsFor(turn, said) {
  if (turn === 0) return ['<cairn>title: A scripted tour of Cairn</cairn>'];
  return /\b(?:it|that) work(?:s|ed)\b/i.test(said) ? ['<cairn>done: the walk has its time</cairn>'] : [];
}
