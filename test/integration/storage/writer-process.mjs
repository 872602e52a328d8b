/** A window in a process of its own. It prints a JSON line for each thing that the store confirmed. */
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { createStore } from '../../../src/storage/store.ts';
import { FakeMemento } from '../../support/memento.mjs';

const { root, workspace, id, turns, padding = 0, keepHold = false } = JSON.parse(process.argv[2]);
const report = (fields) => fs.writeSync(1, `${JSON.stringify(fields)}\n`);

const store = createStore({ root, workspace, memento: new FakeMemento() });
const shown = await store.open(id, { persist: () => true, onChange: () => {} });

async function append(fields) {
  const entry = { id: randomUUID(), at: Date.now(), ...fields };
  await shown.append([entry]);
  report({ id: entry.id, type: entry.type, saving: shown.saving });
  return entry.id;
}

// If the test dies, its end of the pipe closes.
process.stdin.on('end', () => process.exit()).resume();

for (let turn = 0; turn < turns; turn++) {
  const text = `${process.pid}:${turn}${' '.repeat(padding)}`;
  const attachments = turn % 4 === 3 ? [{ kind: 'text', name: 'log', text: text.padEnd(20_000, '.') }] : [];
  const message = await append({ type: 'message', text, attachments });
  let release;
  while (!(release = await shown.lockForReply())) await sleep(10);
  await append({ type: 'sent', message, date: '', applied: [] });
  const reply = await append({ type: 'reply', message, model: 'm', prefix: '', bytes: 0 });
  for (const word of ['one ', 'two'])
    await append({ type: 'fragment', message, reply, kind: 'text', text: word });
  if (keepHold) await new Promise(() => {});
  const blocks = [{ type: 'text', text: 'one two' }];
  await append({ type: 'reply-end', message, reply, outcome: { kind: 'done', stop: 'end_turn' }, blocks });
  await release();
}
process.exit();
