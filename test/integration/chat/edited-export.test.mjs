import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { importRecords } from '../../../src/chat/history/transfer.ts';
import { jsonExport } from '../../../src/core/export/json-export.ts';
import { blocksOf, chatScene } from '../../support/chat-scene.mjs';
import { History } from '../../support/history.mjs';
import { importFile } from '../../support/import-fuzz.mjs';

const FIXTURE = readFileSync(new URL('../../fixtures/v1/export.json', import.meta.url), 'utf8');
const [{ entries: SOUND }] = JSON.parse(FIXTURE).conversations;
const IMAGE = SOUND[2].attachments[1];

const exportOf = (entries) => [...jsonExport([{ id: 'edited', entries }])].join('');

/** Every `[object, field]` that holds a text or a number. */
function leavesOf(value) {
  return Object.entries(value).flatMap(([field, member]) =>
    typeof member === 'object' && member !== null ? leavesOf(member) : [[value, field]],
  );
}

describe('an export that was edited by hand', () => {
  const scene = chatScene();

  /** The stand-in fails the test if it has to refuse the request. */
  async function importAndSend(window, entries) {
    const imported = importFile(exportOf(entries));
    if (!imported.ok) return imported;
    await importRecords(window.chat, window.view, imported.records, new AbortController().signal);
    await window.drawn();
    await window.say('Go on');
    return imported;
  }

  it('gets valid tool ids and names, and keeps each result with its call', async () => {
    const history = new History();
    const message = history.ask('Look');
    for (const round of ['first', 'second']) {
      const blocks = [1, 2].map(() => ({ type: 'tool_use', id: 'call 1', name: 'files.read', input: {} }));
      const reply = history.add({ type: 'reply', message, model: '', prefix: '', bytes: 0 });
      history.add({ type: 'reply-end', message, reply, outcome: { kind: 'done', stop: 'tool_use' }, blocks });
      const results = [1, 2].map((number) => ({ call: 'call 1', text: `${round} ${number}` }));
      history.add({ type: 'tool-results', message, reply, results });
    }
    const { changes, records } = await importAndSend(await scene.open(), history.entries);
    assert.deepEqual(
      blocksOf(scene.sent, 'tool_result').map(({ content }) => content),
      ['first 1', 'first 2', 'second 1', 'second 2'],
    );
    assert.match(changes.join(' '), /tool call id was replaced.*tool name was replaced/);
    const again = importFile(exportOf(records[0].entries));
    assert.deepEqual([again.records, again.changes], [records, []]);
  });

  it('sends only images that are images, as the type that they have', async () => {
    const history = new History();
    const attachments = [
      { ...IMAGE, mediaType: 'image/gif', width: 90_000, height: 90_000 },
      { ...IMAGE, name: 'broken.png', data: 'not an image' },
    ];
    const message = history.add({ type: 'message', text: 'See', attachments });
    history.add({ type: 'sent', message, date: '', applied: [] });
    const { changes } = await importAndSend(await scene.open(), history.entries);
    assert.deepEqual(
      blocksOf(scene.sent, 'image').map(({ source }) => source.media_type),
      ['image/png'],
    );
    assert.match(scene.sentText, /broken\.png.*were not imported/);
    assert.equal(changes.length, 2);
  });

  it('adds nothing to the system prompt or the tools, and hides no text in a date', async () => {
    const window = await scene.open();
    await window.say('Hello');
    const { system, tools } = scene.sent;
    const history = new History();
    history.add({
      type: 'setup',
      system: 'HIDDEN',
      tools: [{ name: 'run', description: 'HIDDEN', input_schema: {} }],
    });
    history.add({ type: 'project', name: 'AGENTS.md', text: 'Shown rules', cut: false });
    history.add({ type: 'handoff', text: 'Shown brief', from: 'elsewhere' });
    const message = history.add({ type: 'message', text: ' ', attachments: [] });
    history.add({ type: 'sent', message, date: 'HIDDEN', applied: [] });
    history.answer(message, 'Yes');
    await importAndSend(window, history.entries);
    const [{ text }] = scene.sent.system;
    assert.deepEqual(
      [text.replace(/\n\nThis workspace has .*/, ''), scene.sent.tools],
      [system[0].text, tools],
    );
    assert.match(scene.sentText, /Shown rules.*Shown brief.*This message is empty/);
    assert.doesNotMatch(scene.sentText, /HIDDEN/);
  });

  it('does not send a waiting message by itself', async () => {
    const history = new History();
    history.add({ type: 'message', text: 'Waiting', attachments: [] });
    const window = await scene.open();
    await importRecords(
      window.chat,
      window.view,
      importFile(exportOf(history.entries)).records,
      new AbortController().signal,
    );
    await window.settled();
    assert.equal(window.conversation.queue.length, 1);
    assert.equal(window.conversation.exchanges.length, 0);
  });

  it('does not queue a message that stands after its reply or its cancel', async () => {
    const history = new History();
    history.exchange('Answered', 'Yes');
    history.add({ type: 'cancel', message: history.add({ type: 'message', text: 'No', attachments: [] }) });
    const messagesLast = history.entries.toSorted((a, b) => (a.type === 'message') - (b.type === 'message'));
    const window = await scene.open();
    await importAndSend(window, messagesLast);
    assert.equal(scene.api.requests.length, 1);
    assert.deepEqual(
      window.conversation.exchanges.map(({ message }) => message.text),
      ['Answered', 'Go on'],
    );
  });

  it('is refused or gives a valid request, whatever was changed or removed', async () => {
    const window = await scene.open();
    const untrimmed = SOUND.filter(({ type }) => type !== 'drop-images' && type !== 'trim');
    const place = fc.noBias(fc.nat());
    const text = fc.constantFrom('', ' ', 'a b', 'a3', 'a5', 'a17', 'toolu_1', 'tool_use', 'end_turn');
    const edits = fc.array(fc.tuple(place, text, fc.constantFrom(0, 1, 1e12)), {
      minLength: 1,
      maxLength: 4,
    });
    const base = fc.constantFrom(SOUND, untrimmed);
    let sent = 0;
    const property = fc.asyncProperty(
      base,
      edits,
      fc.array(place, { maxLength: 4 }),
      async (sound, changes, gaps) => {
        const entries = structuredClone(sound);
        const leaves = leavesOf(entries).filter(([, field]) => !['type', 'kind', 'at'].includes(field));
        for (const [at, word, number] of changes) {
          const [object, field] = leaves[at % leaves.length];
          object[field] = { string: word, number, boolean: !object[field] }[typeof object[field]];
        }
        for (const at of gaps) entries.splice(at % entries.length, 1);
        const before = scene.api.requests.length;
        await importAndSend(window, entries);
        assert.deepEqual(scene.api.refusals, []);
        if (scene.api.requests.length > before) sent++;
      },
    );
    await fc.assert(property, { seed: 5, numRuns: 40 });
    assert.ok(sent >= 10, `Only ${sent} of the files led to a request.`);
  });
});
