// Each state that the panel can be in, as a function that brings a Panel there.
import { exchange, METER, reply, streaming } from './views.mjs';

const ANSWER = `## Parsing the header

The fault is in \`src/csv.ts:42\`: a quoted comma splits the field. See [RFC 4180](https://example.com/rfc4180).

\`\`\`ts
// Commas inside quotes belong to the field.
export function split(line: string, limit = 100): string[] {
\treturn line.match(/("[^"]*"|[^,]+)/g) ?? ['none'];
}
\`\`\`

1. Read the **header** with \`split\`.
2. Check each row.

| Input | Fields |
|---|--:|
| \`a,"b,c"\` | 2 |

> Empty fields need their own test.`;

const CHIPS = [
  { name: 'src/importers/csv/parse-header.ts:10-24', kind: 'text', tokens: 1240, remark: 'cut' },
  { name: 'shot.png', kind: 'image', tokens: 820 },
];

const TOOLS = [
  { kind: 'thinking', text: 'The user wants the importer. I should search first.' },
  {
    kind: 'tool',
    name: 'search_workspace',
    subject: 'split(',
    result: 'src/csv.ts:42: split(line)',
    isError: false,
  },
  {
    kind: 'tool',
    name: 'read_file',
    subject: 'src/csv.ts',
    file: { path: 'src/csv.ts', line: 1 },
    result: '1\timport fs from "fs";',
    isError: false,
  },
  { kind: 'tool', name: 'read_file', subject: '.env', result: 'This file may hold secrets.', isError: true },
  { kind: 'text', text: 'The importer splits on every comma.' },
  { kind: 'tool', name: 'list_files', subject: 'test/**', isError: false },
];

const PREVIEW = {
  model: 'claude-sonnet-5-6',
  tokens: 4210,
  budget: 150000,
  remarks: ['Earlier turns were trimmed.'],
  sent: [
    { label: 'System prompt', tokens: 310, text: 'You are Claude, in a side panel of VS Code.' },
    { label: 'Turn 4: You', tokens: 3900, text: 'Why does the import fail?' },
  ],
  notSent: [{ label: 'Turn 2', reason: 'Left out by you' }],
};

export const CARD = {
  reason: 'Committed: Add CSV import',
  why: 'A piece of work is done, so this is a good moment to start afresh. Nothing is lost: this conversation stays in your history.',
  saving: 'Each message sends 41,000 tokens now, about 1,500 after',
  turnOffLabel: 'Turn off for commits',
};

const chat = [exchange(1, 'Why does the import fail on quoted fields?', ANSWER)];

export const STATES = {
  'first run': (panel) =>
    panel.open({ connection: { connected: false, model: 'claude-sonnet-5-6', server: '' } }),

  async reply(panel) {
    await panel.open({ list: chat });
    await panel.page.locator('.hljs-keyword').first().waitFor();
  },

  async 'thinking and tools'(panel) {
    await panel.open({ list: [exchange(1, 'Find the importer.', streaming(TOOLS))], busy: true });
    await panel.page.locator('.steps summary').first().click();
    await panel.page.getByText('Thinking', { exact: true }).click();
    await panel.page.getByText('search_workspace').click();
  },

  async attachments(panel) {
    await panel.open({
      list: [exchange(1, 'What is wrong here?', 'The header is skipped.', { attachments: CHIPS })],
      attachments: CHIPS,
    });
    await panel.box.fill('And in @sr');
    const mentions = Array.from({ length: 14 }, (_, n) => ({ value: `src/part-${n}.ts`, detail: 'file' }));
    await panel.tell({ type: 'completions', query: 'sr', mentions });
  },

  'failure and queue': (panel) =>
    panel.open({
      list: [
        exchange(
          1,
          'Go on.',
          reply('The next step is', { state: 'failed', remark: 'The reply was cut off.' }),
        ),
      ],
      alert: {
        text: 'The server is overloaded. Your message is kept.',
        buttons: [
          { action: 'retry', label: 'Retry' },
          { action: 'selectModel', label: 'Select Model' },
        ],
      },
      notices: [
        {
          id: 'n1',
          severity: 'warning',
          text: 'The disk is full, so this is not saved.',
          buttons: [{ action: 'export', label: 'Export' }],
          dismissible: true,
        },
      ],
      activity: 'Waiting for another window.',
      queue: [
        { id: 'q1', text: 'Also add tests for every one of the empty fields.', attachments: [] },
        { id: 'q2', text: 'And this.', attachments: CHIPS },
      ],
      paused: true,
    }),

  async trim(panel) {
    await panel.open({
      list: [
        {
          kind: 'document',
          id: 'd1',
          icon: 'project',
          title: 'AGENTS.md',
          text: 'Use tabs.',
          unfolded: false,
          deletable: false,
        },
        exchange(1, 'No dependencies, please.', 'Agreed.', { pinned: true }),
        exchange(2, 'Write the reader.', 'Here it is.', { applied: 'src/csv.ts', isFolded: true }),
        exchange(3, 'And the writer?', reply('Later.', { pinned: true })),
        { kind: 'marker', id: 'm1', icon: 'trim', text: 'Trimmed from 152,000 to 118,000 tokens' },
        exchange(4, 'Try it in Perl.', 'As you wish.', { leftOut: 'by-user' }),
        exchange(
          5,
          'Document it.',
          reply('The importer', { canContinue: true, remark: 'Reached the output limit.' }),
          {
            applied: 'README.md',
          },
        ),
      ],
      trimmedThrough: 3,
      meter: {
        ...METER,
        tokens: 118000,
        estimated: true,
        cacheShare: 0.94,
        costs: { reply: { dollars: 0.04, tokens: 0 }, conversation: { dollars: 1.27, tokens: 0 } },
      },
      monthCost: { dollars: 18.4, tokens: 52_000 },
    });
    await panel.button('Usage details').click();
  },

  card: (panel) =>
    panel.open({
      list: [...chat, { kind: 'marker', id: 'm1', icon: 'commit', text: 'Add CSV import' }],
      card: CARD,
    }),

  recap: (panel) =>
    panel.open({
      list: chat,
      card: {
        reason: 'You were away for 3 days',
        recap: {
          first: ['A CSV importer'],
          events: ['Committed: Quoted fields'],
          latest: ['Empty fields'],
          cost: 'About $0.12',
        },
      },
    }),

  async 'sources, proposed changes and offers'(panel) {
    const sources = [
      { from: 'c0', title: 'Plan the importer for the bank', date: '2026-03-09', turn: 3, id: 'x' },
    ];
    const recall = {
      kind: 'tool',
      name: 'recall',
      subject: 'delimiter',
      result: 'A semicolon.',
      isError: false,
      sources,
    };
    const changes = ['proposed', 'applied', 'discarded', 'undone'].map((state) => ({
      edits: [state],
      path: `src/importers/csv/${state}-header.ts`,
      state,
      added: 12,
      removed: 3,
      isNew: false,
    }));
    changes.push({ ...changes[0], edits: ['refused'], refusal: 'The old text is in the file twice.' });
    const answer = reply('', { parts: [recall, { kind: 'text', text: 'It splits on semicolons now.' }] });
    await panel.open({
      list: [exchange(1, 'Use the delimiter that we chose.', answer, { changes })],
      activeFile: CHIPS[0],
      failedCommand: 'npm test -- --grep "quoted fields"',
    });
    await panel.box.fill('/');
  },

  async history(panel) {
    const row = {
      title: ['Plan the ', 'importer', ' for the bank'],
      facts: '12 messages · aider',
      starred: false,
    };
    const rows = [
      { ...row, id: 'a', day: 'Today', starred: true, milestones: 'Add CSV import' },
      {
        ...row,
        id: 'b',
        day: 'Today',
        continuesTrail: true,
        excerpt: ['The ', 'importer', ' splits on commas.'],
      },
    ];
    const outcome = { text: 'Deleted 1 conversation.', canUndo: true };
    await panel.open({ list: chat });
    await panel.tell({ type: 'focus', target: 'history' });
    await panel.tell({
      type: 'history',
      history: { query: '', rows, hasMore: true, summary: '2 conversations', busy: false, outcome },
    });
    await panel.page.getByRole('checkbox').last().check({ force: true });
  },

  async handoff(panel) {
    await panel.open({
      list: chat,
      handoff: { writing: false, remarks: ['Cairn wrote this without the model.'] },
    });
    await panel.tell({
      type: 'handoff-text',
      text: 'Goal: a CSV importer.\n\nOpen: empty fields.',
      append: false,
    });
  },

  async 'context preview'(panel) {
    await panel.open({ list: chat });
    await panel.tell({ type: 'preview', preview: PREVIEW });
    await panel.page.getByText('System prompt').click();
  },

  async 'asking for earlier conversations'(panel) {
    await panel.open({ list: chat, permission: { server: 'api.anthropic.com' }, back: 'Session store' });
  },

  async 'offering a note and a related conversation'(panel) {
    await panel.open({
      list: chat,
      noteOffer: { text: 'Dates are month-first.', replaces: 'Dates must be day-first.' },
      related: { title: 'Importing orders from CSV', day: 'Yesterday' },
    });
  },

  async 'pending changes and a running command'(panel) {
    const row = (path, more) => ({
      edits: [path],
      path,
      state: 'proposed',
      added: 1,
      removed: 1,
      isNew: false,
      ...more,
    });
    const changes = [
      row('src/csv.ts', { lines: ['-const limit = 100;', '+const limit = 1000;'] }),
      row('src/import/rows.ts', { renamedFrom: 'src/rows.ts' }),
      row('src/old.ts', { isDeleted: true }),
    ];
    await panel.open({
      list: [exchange(1, 'Fix it.', 'Then run:\n\n```sh\nnpm start\n```', { changes })],
      canRun: true,
      failingTests: 'npm test',
      running: [{ id: 1, command: 'npm start -- --port 4100 --watch' }],
    });
  },

  async "a message's menu"(panel) {
    await panel.open({ list: chat });
    await panel.press('More actions', panel.replies.last());
  },

  async find(panel) {
    const link = { label: 'Open the earlier conversation', conversation: 'c0' };
    const brief = { title: 'Handoff', text: 'Goal: a CSV importer.', unfolded: true, deletable: true, link };
    await panel.open({ list: [{ kind: 'document', id: 'd1', icon: 'handoff', ...brief }, ...chat] });
    await panel.tell({ type: 'found', query: 'field', id: 'e1', index: 6, total: 6 });
  },
};
