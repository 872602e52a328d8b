/** One scripted piece of work that passes through every state of the panel. */
import { PanelUser } from '../support/journey.mjs';

export const FILES = {
  'src/import.ts': `import { readFile } from 'node:fs/promises';
import type { Order } from './order';

export async function importOrders(file: string): Promise<Order[]> {
  const text = await readFile(file, 'utf8');
  const [header, ...lines] = text.split('\\n');
  const columns = header.split(',');

  return lines.map((line) => {
    const cells = line.split(',');
    const cell = (name: string) => cells[columns.indexOf(name)];
    return { id: cell('id'), total: Number(cell('total')) };
  });
}
`,
  'orders.csv': `id,customer,total\n${Array.from({ length: 240 }, (_, row) => `${7000 + row},"Hill, Stone and Daughters of Inverness",${row}.50\n`).join('')}`,
  'src/order.ts': 'export interface Order {\n  id: string;\n  total: number;\n}\n',
};

const ANSWER = `Excel starts the file with a byte order mark, so the first column is not named \`id\`. Strip it at \`src/import.ts:6\`, and split on either line ending:

\`\`\`ts
const [header, ...lines] = text
  .replace(/^\\uFEFF/, '')
  .split(/\\r?\\n/)
  .filter(Boolean);
\`\`\`

| Saved by | Before | After |
|---|---|---|
| Excel | no ids | correct |
| Numbers | an empty last row | correct |`;

const BRIEF = `Goal: import orders from CSV files, with no dependencies.

Done: the byte order mark and CRLF are handled in src/import.ts.

Open: quoted cells that hold commas.`;

/** Gives each state's name while the window shows it. */
export async function* states({ editor, api, folder }) {
  let window = await editor.openWindow({ folder });
  await window.openChat();
  await window.panel.getByRole('button', { name: 'Connect', exact: true }).waitFor();
  yield { name: 'first-run', window };

  await window.close();
  window = await editor.openWindow({
    folder,
    settings: { 'cairn.baseUrl': api.url, 'typescript.validate.enable': false },
  });
  await window.page.keyboard.press('ControlOrMeta+P');
  await window.page.keyboard.type('import.ts');
  await window.pick('import.ts');
  await window.openChat();
  const user = new PanelUser(window, api);
  const shown = (name) => ({ name, window });

  const reading = { thinking: false, tools: [{ name: 'read_file', input: { path: 'src/import.ts' } }] };
  await user.say('Orders from an Excel CSV come in with no id. Why? No new dependencies, please.', reading, {
    text: ANSWER,
    thinking: false,
  });
  yield shown('tools');

  await window.command('Cairn: Add File to Chat');
  await user.panel
    .getByRole('button', { name: /src\/import\.ts/ })
    .last()
    .waitFor();
  await user.box.fill('What about quoted cells?');
  yield shown('attachments');

  const thinking = api.gate('thinking', 60);
  api.script({
    thinking: 'A quoted cell may hold commas, so splitting on each comma is wrong. A small scanner will do.',
    text: 'They need a scanner.',
    gate: thinking,
  });
  await user.box.press('Enter');
  await user.panel.getByText('Thinking…').click();
  await user.log.evaluate((log) => log.scrollTo({ top: log.scrollHeight }));
  yield shown('thinking');
  thinking.release();
  await user.rested();

  const streaming = api.gate('text', 190);
  api.script({ text: ANSWER, gate: streaming }, { status: 402, message: 'Your credit balance is too low.' });
  await user.type('Show me the fix again');
  await user.replies.last().getByText('Strip it at').waitFor();
  yield shown('streaming');

  await user.type('Then add a test for it');
  await user.type('And what should happen when a total is not a number?');
  await user.panel.getByText('2 waiting').waitFor();
  yield shown('queue');

  streaming.release();
  await user.alert.waitFor();
  yield shown('failure');

  api.script(
    `Cover each way of saving the file.\n\n${ANSWER}`,
    'Reject the row, and name its line in the error.',
  );
  await user.button('Retry').click();
  await user.log.getByText('Reject the row').waitFor();
  await user.rested();
  await window.command('Cairn: Trim Context Now');
  await user.log.getByText('at your request').waitFor();
  await user.button('Not now').click();
  yield shown('trim');

  await window.command('Cairn: Show Context');
  await user.button('Raw JSON').waitFor();
  yield shown('preview');
  await user.box.press('Escape');

  await user.say(
    'Does orders.csv import now?',
    { thinking: false, tools: [{ name: 'read_file', input: { path: 'orders.csv' } }] },
    { thinking: false, text: 'All 240 rows get their id. The quoted customer names still split in two.' },
  );
  await window.command('Cairn: Mark Milestone');
  await window.answerInput('Mark Milestone', 'Excel files import');
  await user.card.waitFor();
  yield shown('card');

  api.script(BRIEF);
  await user.button('Restart with handoff').click();
  await user.panel.getByText('The new conversation begins').waitFor();
  yield shown('handoff');

  await user.button('Cancel').click();
  await user.startAfresh();
  await user.say('Keep totals as whole cents, because the bank rejects rounding errors.', {
    thinking: false,
    text: 'Agreed. `total` becomes an integer number of cents.\n<cairn>title: Totals in cents</cairn>',
  });
  await user.startAfresh();
  await user.button('Pick up').waitFor();
  yield shown('pick-up');

  api.script(
    { thinking: false, tools: [{ name: 'recall', input: { query: 'totals cents' } }] },
    {
      thinking: false,
      text: 'You chose to keep totals as **whole cents**, because the bank rejects rounding errors. So `total` at `src/import.ts:12` has to be an integer.',
    },
  );
  await user.type('What did we decide about totals, and why?');
  await user.button('Allow').waitFor();
  yield shown('permission');

  await user.requestAfter(() => user.button('Allow').click());
  yield shown('recalled');
}
