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
    'Send another message while a reply streams, and it waits in the queue.',
  ],
  [
    'Some things to try:',
    '',
    '| Do this | Cairn then |',
    '| --- | --- |',
    '| Run **Developer: Reload Window** | shows this conversation again |',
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

export function scriptedReply(messages) {
  const turn = messages.filter((message) => message?.role === 'assistant').length;
  const count = `This request held ${messages.length} ${messages.length === 1 ? 'message' : 'messages'}.`;
  return [NOTICE, SCRIPT[turn % SCRIPT.length].join('\n'), count, ...tagsFor(turn, messages.at(-1))].join(
    '\n\n',
  );
}

function tagsFor(turn, message) {
  if (turn === 0) return ['<cairn>title: A scripted tour of Cairn</cairn>'];
  const said = Array.isArray(message?.content) ? message.content.at(-1)?.text : message?.content;
  return /\b(?:it|that) work(?:s|ed)\b/i.test(said) ? ['<cairn>done: the walk has its time</cairn>'] : [];
}
