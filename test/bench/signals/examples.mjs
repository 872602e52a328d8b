/** Model-written, model-labelled chats. A user turn is its text, or its text and a label. */

const CHATS = [
  [
    'Write a CSV importer with no dependencies.',
    'Can it stream the file instead of reading it whole?',
    'Sounds good, go ahead.',
    'Rows with a quoted comma are split in the wrong place.',
    ['Still splits wrong on the quoted rows.', 'failure_again'],
    ['That fixed it. Now the header is misaligned.', 'confirmed'],
    'Pad it to the widest cell.',
    ['looks right now, thanks', 'confirmed'],
    'Add tests that fail when a row is dropped.',
    'Does that work on Windows line endings?',
    'Thanks.',
  ],
  [
    'My script dies:\n```\nFile "/srv/app/load.py", line 12\nKeyError: \'user_id\'\n```',
    ['```\nFile "/srv/app/load.py", line 19\nKeyError: \'user_id\'\n```', 'failure_again'],
    ['File "/tmp/load2.py", line 23\nKeyError: \'user_id\'', 'stuck'],
    ['same thing', 'stuck'],
    'Here is the first line of the file: `user id,name`',
    ['ah, it was the space. works now!', 'confirmed'],
  ],
  [
    "Build fails with error TS2307: Cannot find module './config'",
    "Now it is error TS2339: Property 'port' does not exist on type 'Config'",
    "Still failing: error TS2322: Type 'string' is not assignable to type 'number'",
    ['ok it compiles now', 'confirmed'],
    'Explain how the loader works.',
  ],
  [
    'The modal does not close when I press Escape.',
    ["that didn't work", 'failure_again'],
    ['nope, modal still stays open', 'stuck'],
    'Could the listener be on the wrong element?',
    ['It works, but only after I click inside it first.', 'partial'],
    ['Perfect, the modal closes properly now.', 'confirmed'],
  ],
  [
    'Plan a move from REST to gRPC for the billing service.',
    'That works for me. Start with the schema.',
    'Use the same error codes as the REST API.',
    'We still need the old endpoint for a month.',
    'If it still fails after three retries, log it and go on.',
    'Make sure that all tests pass.',
    'The health check prints "it works". Change that to JSON.',
    'I still do not understand deadlines. Explain them again.',
  ],
  [
    'docker compose up hangs at the database step',
    ['no change', 'failure_again'],
    ['It just sits there like before.', 'stuck'],
    ['ugh, STILL hanging', 'stuck'],
    ['Removing the old volume did the trick.', 'confirmed'],
  ],
  [
    'Mein CSV-Parser trennt Felder in Anführungszeichen falsch.',
    ['Jetzt klappt es, danke!', 'confirmed'],
    ['Ganz anderes Thema: Wie schreibe ich ein Release-Skript?', 'topic'],
  ],
];

export const EXAMPLES = CHATS.map((messages) => ({
  turns: messages.flatMap((message) => {
    const [text, ...labels] = [message].flat();
    return [
      { role: 'user', text, labels },
      { role: 'assistant', text: 'Try this.' },
    ];
  }),
}));
